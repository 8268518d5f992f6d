#include "devices/opencl/kernel_cache.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>
#include <span>

#include "model/hash.hpp"

namespace bitdose::devices::opencl {
namespace {

namespace fs = std::filesystem;

fs::path user_cache_folder() {
#ifdef _WIN32
    const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");  // getenv would give a user's name in the ANSI code page
#else
    const char* folder = std::getenv("XDG_CACHE_HOME");
#endif
    if (folder != nullptr && *folder != 0) return fs::path(folder) / "bitdose";
    const char* home = std::getenv("HOME");
    return home != nullptr && *home != 0 ? fs::path(home) / ".cache" / "bitdose" : fs::path();
}

}  // namespace

CachedBinary::CachedBinary(const std::optional<std::string>& folder, std::string_view key) {
    const fs::path chosen = folder ? fs::path(std::u8string(folder->begin(), folder->end())) : user_cache_folder();
    if (!chosen.empty()) path_ = chosen / (model::hex_hash(key) + ".kernels");
}

// A file is its binary's hash on one line, then the binary.
std::vector<unsigned char> CachedBinary::load() const {
    std::ifstream file(path_, std::ios::binary);
    std::string hash;
    if (!std::getline(file, hash)) return {};
    std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
    if (hash != model::hex_hash(binary)) binary.clear();
    return binary;
}

void CachedBinary::store(const std::vector<unsigned char>& binary) const {
    if (path_.empty()) return;
    std::error_code ignored;
    if (fs::create_directories(path_.parent_path(), ignored))
        fs::permissions(path_.parent_path(), fs::perms::owner_all, ignored);
    const fs::path draft = fs::path(path_).replace_extension(std::to_string(std::random_device()()));
    std::ofstream file(draft, std::ios::binary);
    file << model::hex_hash(binary) << '\n';
    file.write(reinterpret_cast<const char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
    file.close();
    if (file) fs::rename(draft, path_, ignored);
    fs::remove(draft, ignored);
}

}  // namespace bitdose::devices::opencl
