#include "watched_folders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "intake.hpp"

namespace bitdose::service {
namespace {

namespace fs = std::filesystem;

constexpr Milliseconds inbox_time_ms = 600'000;  ///< in case its writer has only paused

bool lies_within(const Path& inner, const Path& outer) {
    const Path relative = inner.lexically_relative(outer);
    return !relative.empty() && *relative.begin() != "..";
}

/// Empty if the file is gone.
std::string stamp_of(const Path& file) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    const auto time = error ? fs::file_time_type() : fs::last_write_time(file, error);
    return error ? "" : fmt::format("{} {}", size, time.time_since_epoch().count());
}

/// The oldest first, so that the later of two versions counts. Links are not followed.
std::vector<Path> files_to_watch(const Path& folder) {
    std::vector<std::pair<fs::file_time_type, Path>> found;
    std::error_code error;
    std::error_code ignored;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        const std::string name = lower_case(text_of(entry->path().filename()));
        if (name.starts_with('.') || name.ends_with(".tmp") || name.ends_with(".part") || name == "dicomdir" ||
            is_link(*entry)) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(ignored)) {
            found.emplace_back(entry->last_write_time(ignored), entry->path());
        }
    }
    std::ranges::sort(found);
    std::vector<Path> files;
    files.reserve(found.size());
    for (auto& [time, file] : found) files.push_back(std::move(file));
    return files;
}

bool is_forbidden(const Path& folder) {
    std::error_code error;
    const fs::directory_iterator first(folder / ".", error);  // which needs the right to enter it, too
    return error == std::errc::permission_denied;
}

/// False if it cannot be read just now, as while another program holds it.
bool copy_into(IncomingFile& copy, const Path& file) {
    std::ifstream source(file, std::ios::binary);
    std::string block(1U << 16U, '\0');
    for (std::uint64_t count = 0; source && count <= max_object_bytes; count += block.size()) {
        source.read(block.data(), static_cast<std::streamsize>(block.size()));
        copy.write(std::string_view(block).substr(0, source.gcount()));
    }
    return source.eof() || source.good();
}

}  // namespace

WatchedFolders::WatchedFolders(Store& store, const Options& options)
    : store_(store), folders_{store.inbox()}, interval_ms_(milliseconds_of(options.quiet_s) / 3) {
    const Path data = real_path(store.folder());
    for (const std::string& given : options.watched_folders) {
        if (is_forbidden(path_of(given))) throw Refusal(given + ": the service's user may not read this folder");
        if (std::error_code ignored; !fs::is_directory(path_of(given), ignored))
            throw Refusal(given + ": is no folder");
        const Path folder = real_path(path_of(given));
        if (std::ranges::any_of(folders_, [&](const Path& known) { return real_path(known) == folder; })) continue;
        const bool is_own = lies_within(folder, data / "checks") || lies_within(folder, data / "objects") ||
                            lies_within(folder, real_path(store.scratch()));
        if (is_own || lies_within(data, folder))
            throw Refusal(given + ": holds the service's own files, so it cannot be watched");
        folders_.push_back(folder);
    }
}

void WatchedFolders::look(const std::stop_token& stop) {
    if (now_ms() < next_look_ms_) return;
    next_look_ms_ = now_ms() + interval_ms_;
    std::map<std::string, Seen> present;
    for (const Path& folder : folders_) look_in(folder, present, stop);
    seen_ = std::move(present);
    constexpr Milliseconds files_a_millisecond = 5;  // so that a large share is not looked through without pause
    next_look_ms_ = now_ms() + std::max(interval_ms_, static_cast<Milliseconds>(seen_.size()) / files_a_millisecond);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void WatchedFolders::look_in(const Path& folder, std::map<std::string, Seen>& present, const std::stop_token& stop) {
    for (const Path& file : files_to_watch(folder)) {
        if (stop.stop_requested()) return;
        const std::string stamp = stamp_of(file);
        Seen& seen = seen_[text_of(file)];
        if (seen.stamp != stamp) {
            const Json known =
                store_.database.row("SELECT stored_ms FROM watched_files WHERE path_sha256 = ? AND stamp = ?",
                                    sha256(text_of(file)), stamp);
            seen = {stamp, !known.is_null(), known.is_null() ? 0 : known["stored_ms"].get<Milliseconds>()};
        } else if (!seen.is_read) {
            try {
                read(folder, file, seen);
            } catch (const std::exception&) {
                failure_ = std::current_exception();
            }
        } else if (folder == store_.inbox() && seen.stored_ms > 0 && now_ms() > seen.stored_ms + inbox_time_ms) {
            remove_from_inbox(file);
            continue;
        }
        present[text_of(file)] = seen;
    }
}

void WatchedFolders::read(const Path& folder, const Path& file, Seen& seen) {
    IncomingFile copy(store_.scratch());
    if (!copy_into(copy, file) || stamp_of(file) != seen.stamp) return;
    try {
        take_in(store_, copy, {text_of(file.lexically_relative(folder))});
        seen.stored_ms = now_ms();
    } catch (const Refusal&) {
        seen.stored_ms = 0;  // the page lists it
    }
    store_.database.run("REPLACE INTO watched_files VALUES (?, ?, ?)", sha256(text_of(file)), seen.stamp,
                        seen.stored_ms);
    seen.is_read = true;
}

/// With the folders that it leaves empty, whose names may be a patient's.
void WatchedFolders::remove_from_inbox(const Path& file) {
    std::error_code error;
    if (!fs::remove(file, error)) return;
    for (Path folder = file.parent_path(); folder != store_.inbox() && fs::remove(folder, error);)
        folder = folder.parent_path();
    store_.database.run("DELETE FROM watched_files WHERE path_sha256 = ?", sha256(text_of(file)));
}

}  // namespace bitdose::service
