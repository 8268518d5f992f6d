#ifdef _WIN32
// These come in this order.
#include <windows.h>
//
#include <sddl.h>

#include <memory>

#include "file_system.hpp"

namespace bitdose::service {
namespace {

using OpenFile = std::unique_ptr<void, decltype(&CloseHandle)>;
using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

/// A file or a folder, without hindering anyone else. Null on failure.
OpenFile open_shared(const Path& path, DWORD access) {
    HANDLE file = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    return {file == INVALID_HANDLE_VALUE ? nullptr : file, CloseHandle};
}

void require_access_list(bool has_succeeded) {
    if (!has_succeeded) throw StorageFailure("Windows makes no access list for the service's files");
}

std::wstring own_user_id() {
    union {
        TOKEN_USER token;
        BYTE room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user{};
    DWORD size = 0;
    wchar_t* text = nullptr;
    require_access_list(GetTokenInformation(GetCurrentProcessToken(), TokenUser, &user, sizeof user, &size) != 0 &&
                        ConvertSidToStringSidW(user.token.User.Sid, &text) != 0);
    const LocalMemory owner(text, LocalFree);
    return text;
}

}  // namespace

void sync_to_disk(const Path& path) {
    const OpenFile file = open_shared(path, GENERIC_WRITE);
    if (file && FlushFileBuffers(file.get()) != 0) return;
    const DWORD code = GetLastError();
    // Not every file system flushes a folder, and few users may open C:\ for writing.
    const bool is_impossible =
        code == ERROR_ACCESS_DENIED || code == ERROR_INVALID_FUNCTION || code == ERROR_NOT_SUPPORTED;
    if (is_impossible && std::filesystem::is_directory(path)) return;
    throw StorageFailure("a file cannot be synced: " + std::system_category().message(static_cast<int>(code)));
}

void keep_to_owner(const Path& path) {
    // In SDDL: nothing inherited; all rights, passed on within a folder, for the user, the system and administrators.
    const std::wstring text = L"D:P(A;OICI;FA;;;" + own_user_id() + L")(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)";
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    require_access_list(
        ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1, &descriptor, nullptr) != 0);
    const LocalMemory owner(descriptor, LocalFree);
    SetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, descriptor);
}

/// MinGW's library knows no links. Other reparse points, as of a deduplicated file, are files like any other.
bool is_link(const std::filesystem::directory_entry& entry) {
    WIN32_FIND_DATAW found{};
    HANDLE search = FindFirstFileW(entry.path().c_str(), &found);
    if (search == INVALID_HANDLE_VALUE) return false;
    FindClose(search);
    return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(found.dwReserved0);
}

Path real_path(const Path& folder) {
    constexpr DWORD most_letters = 32768;
    std::wstring name(most_letters, L'\0');
    const OpenFile opened = open_shared(folder, 0);
    name.resize(opened ? GetFinalPathNameByHandleW(opened.get(), name.data(), most_letters, VOLUME_NAME_DOS) : 0);
    if (name.starts_with(LR"(\\?\UNC\)")) return name.erase(2, 6);
    if (name.starts_with(LR"(\\?\)")) return name.erase(0, 4);
    return is_network_path(folder) ? folder : std::filesystem::canonical(folder);  // not every driver tells the name
}

bool is_network_path(const Path& path) { return path.native().find_first_not_of(L"/\\") == 2; }

}  // namespace bitdose::service
#endif
