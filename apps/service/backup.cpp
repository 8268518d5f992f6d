#include "command.hpp"
#include "disk.hpp"
#include "service.hpp"
#include "store.hpp"

namespace bitdose::service {
namespace {

void copy_to_disk(const Path& from, const Path& to) {
    make_folder(to.parent_path());
    std::filesystem::copy_file(from, to);
    sync_to_disk(to);
    sync_to_disk(to.parent_path());
}

/// The database as it is at one moment, and then the files that it lists, none of which ever changes.
void copy_store(Store& live, const Path& target) {
    live.database.run("VACUUM INTO ?", text_of(target / database_name));
    sync_to_disk(target / database_name);
    Store copy(target);
    for (Json row = {{"id", 0}};
         !(row = copy.database.row("SELECT id FROM objects WHERE id > ? ORDER BY id LIMIT 1", row["id"])).is_null();)
        copy_to_disk(live.object_path(row["id"]), copy.object_path(row["id"]));
    for (const Json& check : copy.database.rows("SELECT id FROM checks WHERE state = 'done'")) {
        const Id id = check["id"];
        for (const auto& entry : std::filesystem::directory_iterator(live.check_folder(id))) {
            if (entry.is_regular_file()) copy_to_disk(entry.path(), copy.check_folder(id) / entry.path().filename());
        }
        copy.link_inputs(id);
        if (live.database.row("SELECT 1 FROM checks WHERE id = ?", id).is_null())
            throw StorageFailure("a case was removed meanwhile");
    }
}

}  // namespace

void back_up(const std::string& data_folder, const std::string& target_folder) {
    namespace fs = std::filesystem;
    as_command([&] {
        if (!fs::exists(path_of(data_folder) / database_name))
            throw Refusal(data_folder + ": is not a service's data folder");
        const Path target = own_folder(path_of(target_folder));
        if (fs::exists(target) && !fs::is_empty(target))
            throw Refusal(target_folder + ": is not empty; choose a new folder");
        const Path draft = Path(target) += ".unfinished";
        if (fs::exists(draft)) throw Refusal(text_of(draft) + ": is left from a backup that was cut off; remove it");
        Store live(path_of(data_folder));
        for (int tries_left = 3;; --tries_left) {
            try {
                make_folder(draft);
                copy_store(live, draft);
                break;
            } catch (const std::exception&) {  // as when a case is removed meanwhile
                fs::remove_all(draft);
                if (tries_left == 1) throw;
            }
        }
        fs::remove(target);
        fs::rename(draft, target);
        sync_to_disk(target.parent_path());
    });
}

}  // namespace bitdose::service
