// Files that survive a power failure. Failures are StorageFailure or std::filesystem_error.
#pragma once

#include <fstream>

#include "basics.hpp"
#include "file_system.hpp"

namespace bitdose::service {

inline constexpr std::uint64_t max_object_bytes = std::uint64_t{512} << 20U;

std::string read_file(const Path& path);

/// The full path of a folder that the service is to keep files in. It need not exist. Throws Refusal.
Path own_folder(const Path& given);

/// With its parents, each synced and kept to its owner.
void make_folder(const Path& folder);

/// A file that is being received, under a random name. It vanishes unless it is moved.
class IncomingFile {
public:
    explicit IncomingFile(const Path& folder);
    ~IncomingFile();
    IncomingFile(const IncomingFile&) = delete;
    IncomingFile& operator=(const IncomingFile&) = delete;

    /// Never fails, so that a sender can be heard out. close() tells of a full disk, or of too many bytes.
    void write(std::string_view bytes);
    void close();

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
    std::ofstream stream_;
    std::uint64_t byte_count_ = 0;
};

}  // namespace bitdose::service
