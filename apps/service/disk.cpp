#include "disk.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace bitdose::service {
namespace {

constexpr std::uintmax_t most_reserve_bytes = 256U << 20U;

}  // namespace

std::string read_file(const Path& path) {
    std::string bytes(std::filesystem::file_size(path), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
        throw StorageFailure("a file cannot be read");
    return bytes;
}

Path own_folder(const Path& given) {
    const Path full = is_network_path(given) ? given : std::filesystem::absolute(given);
    if (is_network_path(full))
        throw Refusal("/" + text_of(full) + ": the service keeps no files under a network path; name a drive");
    const Path folder = std::filesystem::weakly_canonical(full);
    return folder.has_filename() ? folder : folder.parent_path();
}

// NOLINTNEXTLINE(misc-no-recursion): the root ends it
void make_folder(const Path& folder) {
    if (std::filesystem::is_directory(folder)) return;
    if (folder.has_relative_path()) make_folder(folder.parent_path());  // else its drive is absent
    std::filesystem::create_directory(folder);
    keep_to_owner(folder);
    sync_to_disk(folder.parent_path());
}

IncomingFile::IncomingFile(const Path& folder)
    : path_(folder / ("incoming-" + random_token())), stream_(path_, std::ios::binary) {}

IncomingFile::~IncomingFile() {
    stream_.close();
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

void IncomingFile::write(std::string_view bytes) {
    byte_count_ += bytes.size();
    if (byte_count_ <= max_object_bytes) stream_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
}

void IncomingFile::close() {
    stream_.close();
    if (byte_count_ > max_object_bytes)
        throw Refusal(fmt::format("is larger than the limit of {} MiB", max_object_bytes >> 20U), 413);
    if (!stream_) throw StorageFailure("a file cannot be written; is the disk full?");
    // Even the removal of old cases needs room, for the database's journal.
    const std::filesystem::space_info space = std::filesystem::space(path_);
    if (space.available < std::min(most_reserve_bytes, space.capacity / 20))
        throw StorageFailure("the disk is nearly full");
}

}  // namespace bitdose::service
