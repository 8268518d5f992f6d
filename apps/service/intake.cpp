#include "intake.hpp"

#include <semaphore>
#include <set>

#include "log_files.hpp"
#include "loose_logs.hpp"

namespace bitdose::service {
namespace {

constexpr Milliseconds gathering_delay_ms = 200;  ///< so that the slices of a CT share the work
constexpr int most_listed_refusals = 200;

/// Of files that are in memory at once.
std::counting_semaphore<> free_readers(4);

/// A damaged one has the kind "none", with its `damage`.
Json dicom_facts_of(const Path& path) {
    try {
        const auto read = cli::create(bitdose_file_facts_read, text_of(path).c_str());
        return Json::parse(bitdose_file_facts_text(read.get()));
    } catch (const cli::CallFailed& failure) {
        return {{"kind", "none"}, {"damage", fault_in_file(failure, path)}};
    }
}

Json facts_of(Store& store, const Path& path, const std::string& name) {
    free_readers.acquire();
    const std::unique_ptr<std::counting_semaphore<>, void (*)(std::counting_semaphore<>*)> turn(
        &free_readers, [](std::counting_semaphore<>* readers) { readers->release(); });
    Json facts = dicom_facts_of(path);
    if (facts["kind"] == "none" || facts["kind"] == "other") add_log_facts(facts, store, path, name);
    if (facts["kind"] == "none") throw Refusal(facts.value("damage", "is neither DICOM nor a delivery log"));
    if (facts["uid"].get<std::string>().empty()) throw Refusal(facts.value("damage", "has no SOPInstanceUID"));
    return facts;
}

/// Later than any before it, so that the last of two versions is known. Only within a transaction.
Milliseconds next_arrival_ms() {
    static Milliseconds last_ms = 0;
    return last_ms = std::max(now_ms(), last_ms + 1);
}

std::set<std::string> linked_uids(const Json& facts) {
    std::set<std::string> uids = facts.value("plans", facts.value("frames", std::set<std::string>()));
    if (facts["kind"] == "ct") uids.insert(facts["frame"].get<std::string>());
    return uids;
}

/// A crash before the commit leaves a file under the next id, which the next object replaces.
Id add_object(Store& store, const Path& file, const Json& facts, Milliseconds time_ms) {
    Database& database = store.database;
    const Id id = database.row(
        "INSERT INTO objects (hash, kind, uid, series, patient_id, patient_name, facts, stored_ms, seen_ms) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?8, ?8) RETURNING id",
        facts["hash"], facts["kind"], facts["uid"], facts["series"], facts["patient_id"], facts["patient_name"],
        facts["kind"] == "ct" ? Json::object() : facts, time_ms)["id"];
    for (const std::string& uid : linked_uids(facts)) database.run("INSERT INTO links VALUES (?, ?)", uid, id);
    const Path place = store.object_path(id);
    make_folder(place.parent_path());
    std::filesystem::rename(file, place);
    sync_to_disk(place.parent_path());
    return id;
}

void tell_subjects(Database& database, const Json& facts, bool is_news) {
    std::set<std::string> uids = linked_uids(facts);
    uids.insert({facts["uid"].get<std::string>(), facts["series"].get<std::string>()});
    uids.erase("");
    database.run(
        "UPDATE subjects SET due_ms = min(coalesce(due_ms, ?1), ?1) "
        "WHERE id IN (SELECT subject FROM needs WHERE uid IN (SELECT value FROM json_each(?2))) "
        "AND (?3 OR id IN (SELECT subject FROM checks WHERE state = 'waiting'))",
        now_ms() + gathering_delay_ms, uids, is_news);
    if (facts["kind"] == "plan") open_subject(database, "plan", Json::array({facts["uid"]}), facts["patient_id"]);
    if (facts.value("summation_type", "") == "MULTI_PLAN" && !facts["plans"].empty())
        open_subject(database, "sum", linked_uids(facts), facts["patient_id"]);
}

void store_object(Store& store, const Path& file, const Json& facts, const Arrival& arrival) {
    Database& database = store.database;
    sync_to_disk(file);
    Transaction transaction(database);
    const Json last =
        database.row("SELECT hash, stored_ms FROM objects WHERE uid = ? AND patient_id = ? ORDER BY stored_ms DESC",
                     facts["uid"], facts["patient_id"]);
    const bool is_news = last.is_null() || last["hash"] != facts["hash"];
    // The clock may have been put back.
    const Milliseconds time_ms =
        std::max(next_arrival_ms(), last.is_null() ? 0 : last["stored_ms"].get<Milliseconds>() + 1);
    const Json copy =
        database.row("UPDATE objects SET seen_ms = ?1, stored_ms = iif(?2, ?1, stored_ms) WHERE hash = ?3 RETURNING id",
                     time_ms, is_news, facts["hash"]);
    const Id id = copy.is_null() ? add_object(store, file, facts, time_ms) : copy["id"].get<Id>();
    tell_subjects(database, facts, is_news);
    note_log_arrival(database, id, facts, arrival.plan);
    database.run("DELETE FROM refusals WHERE name = ?", arrival.name);
    transaction.commit();
}

void list_refusal(Database& database, const std::string& name, const char* reason) {
    Transaction transaction(database);
    const Id row =
        database.row("REPLACE INTO refusals VALUES (?, ?, ?) RETURNING rowid", name, reason, now_ms())["rowid"];
    database.run("DELETE FROM refusals WHERE rowid <= ?", row - most_listed_refusals);
    transaction.commit();
}

}  // namespace

std::string take_in(Store& store, IncomingFile& file, const Arrival& arrival) {
    try {
        file.close();
        const Json facts = facts_of(store, file.path(), arrival.name);
        store_object(store, file.path(), facts, arrival);
        // Its sender is told, but a damaged treatment record is kept too, to be listed beside its plan.
        if (facts.contains("damage")) throw Refusal(facts["damage"].get<std::string>());
        return facts["kind"];
    } catch (const Refusal& refusal) {
        list_refusal(store.database, arrival.name, refusal.what());
        throw;
    }
}

void open_subject(Database& database, const char* kind, const Json& plans, const Json& patient_id) {
    database.run(
        "INSERT INTO subjects (kind, plans, patient_id, due_ms) VALUES (?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET due_ms = excluded.due_ms",
        kind, plans, patient_id, now_ms());
}

}  // namespace bitdose::service
