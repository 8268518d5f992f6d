#include "queue.hpp"

#include <algorithm>
#include <utility>

#include "check_settings.hpp"
#include "gathering.hpp"

namespace bitdose::service {
namespace {

/// No reference tells whether a new plan or dose under an old UID will be followed by the other.
constexpr double quiet_times_of_a_revision = 10;

Json last_check_of(Database& database, const Json& subject) {
    return database.row("SELECT * FROM checks WHERE subject = ? ORDER BY id DESC LIMIT 1", subject["id"]);
}

std::string hash_of_inputs(const Gathered& found) { return sha256(Json(found.inputs).dump()); }

/// A delivery is computed on the patient as its plan's check was, unless it has settings of its own.
Json with_inherited_settings(Database& database, Json subject) {
    if (subject["kind"] != "delivery" || !subject["settings"].empty()) return subject;
    const Json plan = database.row("SELECT settings FROM subjects WHERE plans = ? AND patient_id = ? AND kind = 'plan'",
                                   subject["plans"], subject["patient_id"]);
    if (!plan.is_null()) subject["settings"] = plan["settings"];
    return subject;
}

/// The subject's last check if that has no report and is not running; or else a new one.
Id open_check(Database& database, const Json& subject) {
    const Json last = last_check_of(database, subject);
    if (!last.is_null() && last["state"] != "done" && last["state"] != "running") return last["id"];
    const Id check = database.row(
        "INSERT INTO checks (subject, kind, patient_id, state, created_ms) VALUES (?, ?, ?, 'waiting', ?) "
        "RETURNING id",
        subject["id"], subject["kind"], subject["patient_id"], now_ms())["id"];
    database.run("UPDATE checks SET replaced_by = ?1 WHERE subject = ?2 AND id < ?1", check, subject["id"]);
    return check;
}

void give_inputs(Database& database, Id check, const Gathered& found) {
    database.run(
        "DELETE FROM inputs WHERE check_id = ? AND (name, object) NOT IN (SELECT key, value FROM json_each(?))", check,
        found.inputs);
    database.run("INSERT OR IGNORE INTO inputs SELECT ?, key, value FROM json_each(?)", check, found.inputs);
    database.run(
        "UPDATE checks SET patient_name = ?, plan_label = ?, machine = ?, message = '', starts = 0, not_before_ms = 0, "
        "finished_ms = NULL WHERE id = ?",
        found.patient_name, found.plan_label, found.machine, check);
}

void update_subject(Database& database, const Options& options, const Json& subject) {
    const Gathered found = gather(database, subject, Patience::waits);
    database.run("DELETE FROM needs WHERE subject = ?", subject["id"]);
    database.run("INSERT OR IGNORE INTO needs SELECT value, ? FROM json_each(?)", subject["id"], found.needs);
    database.run("UPDATE subjects SET due_ms = NULL WHERE id = ?", subject["id"]);

    const Json last = last_check_of(database, subject);
    const std::string hash = hash_of_inputs(found);
    if (!last.is_null() && last["state"] != "waiting" && last["inputs_hash"] == hash) return;
    const bool has_been_run =
        !database.rows("SELECT 1 FROM checks WHERE subject = ? AND state != 'waiting'", subject["id"]).empty();
    if (found.is_only_in_a_sum && !has_been_run)
        return database.run("DELETE FROM checks WHERE subject = ?", subject["id"]);
    const double quiet_s =
        options.quiet_s * (has_been_run && subject["kind"] != "delivery" ? quiet_times_of_a_revision : 1);
    const Milliseconds start_ms =
        found.last_arrival_ms + milliseconds_of(std::max(quiet_s, found.hoped_for.empty() ? 0 : options.dose_wait_s));
    const bool is_ready = found.missing.empty() && now_ms() >= start_ms;
    std::vector<std::string> lacking = found.missing;
    if (!is_ready) lacking.insert(lacking.end(), found.hoped_for.begin(), found.hoped_for.end());
    const Id check = open_check(database, subject);
    give_inputs(database, check, found);
    database.run(
        "UPDATE checks SET state = ?, missing = ?, inputs_hash = ?, settings = ?, not_before_ms = ?, "
        "requested_by = NULL WHERE id = ?",
        is_ready ? "queued" : "waiting", lacking, hash, subject["settings"], found.missing.empty() ? start_ms : 0,
        check);
    if (found.missing.empty() && !is_ready)
        database.run("UPDATE subjects SET due_ms = ? WHERE id = ?", start_ms, subject["id"]);
}

/// What has changed of a plan's settings holds for its delivery too, which is checked again.
void pass_on_to_delivery(Database& database, const Options& options, const Json& plan, const Json& earlier_settings) {
    Json delivery = database.row("SELECT * FROM subjects WHERE plans = ? AND patient_id = ? AND kind = 'delivery'",
                                 plan["plans"], plan["patient_id"]);
    if (delivery.is_null() || plan["settings"] == earlier_settings) return;
    if (Json& own = delivery["settings"]; !own.empty()) {
        for (const auto& [key, value] : earlier_settings.items()) {
            if (!plan["settings"].contains(key)) own.erase(key);
        }
        for (const auto& [key, value] : plan["settings"].items()) {
            if (earlier_settings.value(key, Json()) != value) own[key] = value;
        }
        database.run("UPDATE subjects SET settings = ? WHERE id = ?", own, delivery["id"]);
    }
    database.run("UPDATE checks SET state = 'waiting' WHERE id = ?", open_check(database, delivery));
    update_subject(database, options, with_inherited_settings(database, delivery));
}

}  // namespace

void update_due_subjects(Database& database, const Options& options, const std::stop_token& stop) {
    for (const Json& due : database.rows("SELECT id FROM subjects WHERE due_ms <= ? ORDER BY due_ms", now_ms())) {
        if (stop.stop_requested()) return;
        try {
            Transaction transaction(database);
            const Json subject = database.row("SELECT * FROM subjects WHERE id = ?", due["id"]);
            if (!subject.is_null()) update_subject(database, options, with_inherited_settings(database, subject));
            transaction.commit();
        } catch (const std::exception&) {
            database.run("UPDATE subjects SET due_ms = ? WHERE id = ?", now_ms(), due["id"]);  // after all others
            throw;
        }
    }
}

Id check_again(Database& database, const Options& options, Id check, const Json& settings, const std::string& login) {
    check_user_settings(options, settings);
    Transaction transaction(database);
    const Json row = check_row(database, check);
    if (row["kind"] == "log") throw Refusal("a log that is in no delivery cannot be checked", 409);
    Json subject = database.row("SELECT * FROM subjects WHERE id = ?", row["subject"]);
    const Json earlier_settings = std::exchange(subject["settings"], lasting_settings(settings));
    database.run("UPDATE subjects SET settings = ?, due_ms = ? WHERE id = ?", subject["settings"], now_ms(),
                 subject["id"]);
    subject = with_inherited_settings(database, std::move(subject));
    Json all_settings = subject["settings"];
    all_settings.update(settings);
    const Id next = open_check(database, subject);
    give_inputs(database, next, gather(database, subject, Patience::takes_what_there_is));
    // By this hash, the subject's next update tells that nothing has come since.
    const std::string hash = hash_of_inputs(gather(database, subject, Patience::waits));
    database.run(
        "UPDATE checks SET state = 'queued', missing = '[]', inputs_hash = ?, settings = ?, requested_by = ? "
        "WHERE id = ?",
        hash, all_settings, login, next);
    if (row["kind"] == "plan") pass_on_to_delivery(database, options, subject, earlier_settings);
    transaction.commit();
    return next;
}

Json check_row(Database& database, Id check) {
    Json row = database.row("SELECT * FROM checks WHERE id = ?", check);
    if (row.is_null()) throw Refusal("there is no such check", 404);
    return row;
}

}  // namespace bitdose::service
