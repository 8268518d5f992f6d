#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "file_system.hpp"

namespace bitdose::service {

void sync_to_disk(const Path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const bool is_synced = descriptor >= 0 && (::fsync(descriptor) == 0 || errno == EINVAL);
    const int code = errno;
    if (descriptor >= 0) ::close(descriptor);
    if (!is_synced) throw StorageFailure("a file cannot be synced: " + std::generic_category().message(code));
}

void keep_to_owner(const Path& path) {
    using std::filesystem::perms;
    std::error_code ignored;
    std::filesystem::permissions(path, perms::group_all | perms::others_all, std::filesystem::perm_options::remove,
                                 ignored);
}

bool is_link(const std::filesystem::directory_entry& entry) {
    std::error_code ignored;
    return entry.is_symlink(ignored);
}

Path real_path(const Path& folder) { return std::filesystem::canonical(folder); }

bool is_network_path(const Path& /*path*/) { return false; }

}  // namespace bitdose::service
#endif
