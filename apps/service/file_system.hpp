// What the service needs of a file system beyond the standard library. It has a source for POSIX and one for Windows.
#pragma once

#include "basics.hpp"

namespace bitdose::service {

/// Waits until a file's bytes, or a folder's entries, are on the disk. Throws StorageFailure.
void sync_to_disk(const Path& path);

/// Shuts other users out of a file, or out of a folder and what is made in it later, where that can be done.
void keep_to_owner(const Path& path);

/// Windows's junctions count too.
bool is_link(const std::filesystem::directory_entry& entry);

/// The same for all the spellings of a folder that exists.
Path real_path(const Path& folder);

/// Whether it is named as \\server\share is on Windows.
bool is_network_path(const Path& path);

}  // namespace bitdose::service
