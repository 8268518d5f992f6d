#include "store.hpp"

#include <fmt/core.h>

#include "disk.hpp"
#include "embedded.hpp"

namespace bitdose::service {
namespace {

constexpr int schema_version = 1;
constexpr int application_id = 0x62746473;  ///< "btds", as in schema.sql

/// Only its owner may enter a new one, or an empty one.
Path private_folder(const Path& given) {
    namespace fs = std::filesystem;
    try {
        Path folder = own_folder(given);
        make_folder(folder);
        if (fs::is_empty(folder)) keep_to_owner(folder);
        return folder;
    } catch (const fs::filesystem_error& error) {
        throw Refusal(fmt::format("{}: the folder cannot be made: {}", text_of(given), error.code().message()));
    }
}

/// The service removes and replaces files under these names, so they must not be someone else's.
Path database_in(const Path& folder) {
    for (const char* name : {"checks", "objects", "scratch"}) {
        if (std::filesystem::exists(folder / name) && !std::filesystem::exists(folder / database_name))
            throw Refusal(
                fmt::format("{}: holds {} but no {}; choose another folder", text_of(folder), name, database_name));
    }
    return folder / database_name;
}

}  // namespace

Store::Store(const Path& folder) : folder_(private_folder(folder)), database(database_in(folder_)) {
    database.run_script("PRAGMA busy_timeout = 10000");
    const bool is_new = database.rows("SELECT 1 FROM sqlite_master").empty();
    if (!is_new && database.row("PRAGMA application_id")["application_id"] != application_id)
        throw Refusal(text_of(folder_ / database_name) + ": is not bitdose's database");
    if (const int version = database.row("PRAGMA user_version")["user_version"]; version > schema_version) {
        throw Refusal(fmt::format("{}: has version {}, and this release knows up to {}; use a later one",
                                  text_of(folder_ / database_name), version, schema_version));
    }
    database.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
        "PRAGMA temp_store = MEMORY");
    if (!is_new) return;
    Transaction transaction(database);
    database.run_script(std::string(embedded_file("schema.sql")));
    transaction.commit();
}

Path Store::object_path(Id object) const {
    return folder_ / "objects" / std::to_string(object / 1000) / std::to_string(object);
}

Path Store::check_folder(Id check) const { return folder_ / "checks" / std::to_string(check); }

void Store::link_object(Id object, const Path& to) const {
    std::filesystem::create_directories(to.parent_path());
    std::error_code error;
    std::filesystem::create_hard_link(object_path(object), to, error);
    if (error) std::filesystem::copy_file(object_path(object), to);
}

void Store::link_inputs(Id check) {
    for (const Json& input : database.rows("SELECT name, object FROM inputs WHERE check_id = ?", check))
        link_object(input["object"], input_folder(check) / input["name"].get<std::string>());
}

FolderLock::FolderLock(const Path& folder) : database_(folder / "lock") {
    try {
        database_.run_script("PRAGMA busy_timeout = 1000; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    } catch (const StorageFailure&) {
        throw Refusal(text_of(folder) + ": another service is running on this folder");
    }
}

}  // namespace bitdose::service
