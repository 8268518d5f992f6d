// Compiled kernels on disk. The cache only saves time: whatever goes wrong with it, the kernels are compiled afresh.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitdose::devices::opencl {

class CachedBinary {
public:
    /// No folder means the user's cache folder, and an empty one no cache. The key is all that the binary depends on.
    CachedBinary(const std::optional<std::string>& folder, std::string_view key);

    /// Asking a driver for a binary can cost as much as compiling it again.
    [[nodiscard]] bool has_file() const { return !path_.empty(); }

    /// Empty where the file is absent or damaged.
    [[nodiscard]] std::vector<unsigned char> load() const;

    /// Replaces the file atomically.
    void store(const std::vector<unsigned char>& binary) const;

private:
    std::filesystem::path path_;
};

}  // namespace bitdose::devices::opencl
