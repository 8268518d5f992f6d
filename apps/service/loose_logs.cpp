#include "loose_logs.hpp"

#include <limits>

#include "intake.hpp"
#include "log_files.hpp"

namespace bitdose::service {
namespace {

/// As the last plan that a log was tried with.
constexpr Id all_later_plans = std::numeric_limits<Id>::max();

void remove_listings(Database& database, const Json& object) {
    database.run("DELETE FROM checks WHERE kind = 'log' AND id IN (SELECT check_id FROM inputs WHERE object = ?)",
                 object);
}

/// False if it was not loose.
bool remove_loose(Database& database, const Json& object) {
    remove_listings(database, object);
    return !database.row("DELETE FROM loose_logs WHERE object = ? RETURNING 1", object).is_null();
}

void try_again(Database& database, const Json& object) {
    remove_listings(database, object);
    database.run("UPDATE loose_logs SET last_tried_plan = -1 WHERE object = ?", object);
}

/// `plan` may be null.
void list_beside(Database& database, const Json& log, const Json& plan, const std::string& reason) {
    const auto text_at = [&](const char* pointer) {
        return plan.is_null() ? "" : plan.value(Json::json_pointer(pointer), "");
    };
    const Json subject = database.row(
        "INSERT INTO subjects (kind, plans, patient_id) VALUES ('log', ?, ?) ON CONFLICT DO UPDATE SET kind = kind "
        "RETURNING id",
        plan.is_null() ? Json::array() : Json::array({plan["uid"]}), text_at("/patient_id"));
    database.run("DELETE FROM checks WHERE subject = ? AND id IN (SELECT check_id FROM inputs WHERE object = ?)",
                 subject["id"], log["id"]);
    const Json check = database.row(
        "INSERT INTO checks (subject, kind, state, message, created_ms, patient_id, patient_name, plan_label, machine) "
        "VALUES (?, 'log', 'refused', ?, ?, ?, ?, ?, ?) RETURNING id",
        subject["id"], log["facts"]["name"].get<std::string>() + ": " + reason, now_ms(), text_at("/patient_id"),
        text_at("/patient_name"), text_at("/facts/label"), text_at("/facts/machine"));
    for (const auto& [name, file] : named_log_files(database, {log}))
        database.run("INSERT INTO inputs VALUES (?, ?, ?)", check["id"], "logs/" + name, file["id"]);
}

/// The log's object, with the last version of the plan; or null.
Json claim_of(Database& database, Id check) {
    return database.row(
        "SELECT object, objects.id AS plan FROM checks JOIN inputs ON check_id = checks.id JOIN loose_logs USING "
        "(object) "
        "JOIN subjects ON subjects.id = subject JOIN objects ON uid = json_extract(plans, '$[0]') "
        "AND objects.patient_id = subjects.patient_id AND objects.kind = 'plan' "
        "WHERE checks.id = ? AND last_tried_plan = ? ORDER BY stored_ms DESC",
        check, all_later_plans);
}

}  // namespace

void note_log_arrival(Database& database, Id object, const Json& facts, const Json& plan) {
    if (facts["kind"] != "log" && facts["kind"] != "companion") return;
    for (const Json& settled :
         database.rows("SELECT id FROM objects WHERE uid = ? OR series = ? AND kind = 'companion'", facts["uid"],
                       facts["series"]))
        remove_loose(database, settled["id"]);
    if (facts["kind"] == "companion") {
        const std::vector<Json> logs =
            database.rows("SELECT id FROM objects WHERE series = ? AND kind = 'log'", facts["series"]);
        for (const Json& log : logs) try_again(database, log["id"]);
        if (!logs.empty()) return;
    }
    if (database.row("SELECT 1 FROM links WHERE object = ?", object).is_null())
        database.run("INSERT INTO loose_logs (object, plan) VALUES (?, ?)", object, plan);
}

void keep_loose(Database& database, const Json& log, const HoldUp& hold_up, Id last_plan, Milliseconds quiet_since_ms) {
    Transaction transaction(database);
    const Json kept = database.row(
        "UPDATE loose_logs SET last_tried_plan = ?, reason = ? WHERE object = ? AND NOT EXISTS "
        "(SELECT 1 FROM objects WHERE series = ? AND seen_ms > ?) RETURNING 1",
        hold_up.fits_several ? all_later_plans : last_plan, hold_up.reason, log["id"], log["series"], quiet_since_ms);
    if (kept.is_null()) return;
    if (hold_up.is_nobodys && log["last_tried_plan"] < 0) list_beside(database, log, {}, hold_up.reason);
    for (const Json& plan : hold_up.plans) {
        if (plan["id"] > log["last_tried_plan"]) list_beside(database, log, plan, hold_up.reason);
    }
    transaction.commit();
}

void give_to_plan(Database& database, const Json& log, const Json& plan) {
    Transaction transaction(database);
    if (!remove_loose(database, log["id"])) return;
    database.run("INSERT INTO links VALUES (?, ?)", plan["uid"], log["id"]);
    database.run("UPDATE objects SET patient_id = ?, patient_name = ? WHERE id = ?", plan["patient_id"],
                 plan["patient_name"], log["id"]);
    open_subject(database, "delivery", Json::array({plan["uid"]}), plan["patient_id"]);
    transaction.commit();
}

void pass_over(Database& database, const Json& log) {
    Transaction transaction(database);
    remove_loose(database, log["id"]);
    transaction.commit();
}

bool can_be_claimed(Database& database, Id check) { return !claim_of(database, check).is_null(); }

void claim_log(Database& database, Id check) {
    Transaction transaction(database);
    const Json claim = claim_of(database, check);
    if (claim.is_null()) throw Refusal("the check lists no log that fits several plans", 409);
    try_again(database, claim["object"]);
    database.run("UPDATE loose_logs SET plan = ?, reason = '' WHERE object = ?", claim["plan"], claim["object"]);
    transaction.commit();
}

}  // namespace bitdose::service
