#include "log_matching.hpp"

#include <algorithm>
#include <cstdlib>
#include <variant>

#include "log_files.hpp"
#include "loose_logs.hpp"

namespace bitdose::service {
namespace {

constexpr int most_plans_tried = 500;  ///< for a log that names neither its plan nor its patient
constexpr Milliseconds retry_time_ms = 7 * day_ms;

/// What can be read of a log and its companion.
struct LogContents {
    cli::Handle<bitdose_log> log;  ///< null if it cannot be read
    std::string fault;
    std::string plan_uid;
    std::string stem;
    bool names_patient = false;
};

/// Its files get names that pair them, in `folder`.
void read_in_folder(LogContents& contents, Store& store, const Json& log, const Path& folder) {
    const std::map<std::string, Json> files = named_log_files(store.database, {log});
    Path path;
    for (const auto& [name, file] : files) {
        if (!std::filesystem::exists(store.object_path(file["id"])))
            throw Refusal("its file is no longer in the data folder");
        store.link_object(file["id"], folder / name);
        if (file["id"] == log["id"]) path = folder / name;
        const Json told = log_facts_of(folder / name, file["facts"]["name"]);
        if (contents.plan_uid.empty()) contents.plan_uid = told.value("plan_uid", "");
        contents.stem = told.value("stem", "");
        contents.names_patient = told.value("names_patient", false);
    }
    if (log["kind"] == "companion") throw Refusal("its log has not come");
    if (log["facts"]["bank"] == "A" && files.size() == 1) throw Refusal("bank B's file has not come");
    try {
        contents.log = cli::create(bitdose_log_read, text_of(path).c_str());
        contents.plan_uid = bitdose_log_plan_uid(contents.log.get());
    } catch (const cli::CallFailed& failure) {
        throw Refusal(without_path(failure.what(), path));
    }
}

LogContents read_log(Store& store, const Json& log) {
    const Path folder = store.scratch() / "log";
    std::filesystem::remove_all(folder);
    LogContents contents;
    try {
        read_in_folder(contents, store, log, folder);
    } catch (const Refusal& refusal) {
        contents.fault = refusal.what();
    }
    std::filesystem::remove_all(folder);
    return contents;
}

/// Why the log is not of this plan; or empty.
std::string mismatch_of(Store& store, const bitdose_log* log, const Json& plan) {
    try {
        const auto read = cli::create(bitdose_plan_read, text_of(store.object_path(plan["id"])).c_str(), nullptr);
        cli::call(bitdose_log_match, log, read.get());
        return {};
    } catch (const cli::CallFailed& failure) {
        return failure.what();
    }
}

struct Candidates {
    std::vector<Json> plans;   ///< the last version of each, the latest first
    bool are_guesses = false;  ///< nothing tells the log's plan or patient, so they are just the recent ones
};

/// The plan that a log was given to or names, or else those of its patient, whose ID may stand in its name between
/// underscores.
Candidates candidate_plans(Database& database, const Json& log, const LogContents& contents) {
    const auto plans_where = [&](bool has_id_in_name) {
        return database.rows(
            "SELECT id, uid, patient_id, patient_name, facts, max(stored_ms) FROM objects WHERE kind = 'plan' "
            "AND (?1 IS NULL OR id = ?1) AND (?1 IS NOT NULL OR ?2 IN ('', uid)) AND ?3 IN ('', patient_id) "
            "AND (NOT ?4 OR patient_id != '' AND instr(?5, '_' || patient_id || '_')) "
            "GROUP BY uid, patient_id ORDER BY max(stored_ms) DESC LIMIT ?6",
            log["plan"], contents.plan_uid, log["patient_id"], has_id_in_name, '_' + contents.stem + '_',
            most_plans_tried);
    };
    std::vector<Json> plans = plans_where(true);
    const bool has_only_its_name =
        log["plan"].is_null() && contents.plan_uid.empty() && log["patient_id"].get<std::string>().empty();
    if (!plans.empty() || (has_only_its_name && contents.names_patient)) return {std::move(plans)};
    return {plans_where(false), has_only_its_name};
}

bool is_rejected(Database& database, const Json& plan) {
    const Json last = database.row(
        "SELECT decision FROM subjects JOIN checks ON subject = subjects.id "
        "WHERE plans = ? AND subjects.patient_id = ? AND subjects.kind = 'plan' ORDER BY checks.id DESC LIMIT 1",
        Json::array({plan["uid"]}), plan["patient_id"]);
    return !last.is_null() && last["decision"] == "rejected";
}

/// A log's plan, or why it has none.
using Placing = std::variant<HoldUp, Json>;

/// Of one patient's plans that a log fits, such as revisions with the same fields. A rejected one is not to be given,
/// so the delivery is held against the other.
Placing choose_among(Database& database, const std::vector<Json>& fitting) {
    if (fitting.size() == 1) return fitting.front();
    std::vector<Json> standing = fitting;
    std::erase_if(standing, [&](const Json& plan) { return is_rejected(database, plan); });
    if (standing.size() == 1) return standing.front();
    return HoldUp{
        .reason = "it names no plan, and fits several of this patient's", .plans = fitting, .fits_several = true};
}

Placing place_log(Store& store, const Json& log, const LogContents& contents, const std::stop_token& stop) {
    const auto [plans, are_guesses] = candidate_plans(store.database, log, contents);
    if (!contents.log && are_guesses) return HoldUp{.reason = contents.fault, .is_nobodys = true};
    if (!contents.log) return HoldUp{.reason = contents.fault, .plans = plans};
    if (plans.empty()) return HoldUp{"its plan has not come"};
    std::vector<Json> fitting;
    std::string mismatch = log["reason"];
    for (const Json& plan : plans) {
        if (stop.stop_requested() || plan["id"] <= log["last_tried_plan"]) continue;
        mismatch = mismatch_of(store, contents.log.get(), plan);
        if (!mismatch.empty()) continue;
        fitting.push_back(plan);
        if (plan["patient_id"] != fitting.front()["patient_id"])
            return HoldUp{.reason = "it fits plans of several patients; upload it on its plan's page",
                          .fits_several = true};
    }
    if (!fitting.empty()) return choose_among(store.database, fitting);
    if (plans.size() > 1) return HoldUp{"it fits none of the plans"};
    const bool knows_its_plan = !contents.plan_uid.empty() || !log["plan"].is_null();
    return HoldUp{.reason = mismatch, .plans = knows_its_plan ? plans : std::vector<Json>()};
}

}  // namespace

void match_loose_logs(Store& store, const Options& options, const std::stop_token& stop) {
    Database& database = store.database;
    const Milliseconds quiet_ms = milliseconds_of(options.quiet_s);
    const Json newest = database.row("SELECT id, stored_ms FROM objects WHERE kind = 'plan' ORDER BY id DESC LIMIT 1");
    // Another plan that a log fits as well may be about to come.
    if (!newest.is_null() && std::abs(now_ms() - newest["stored_ms"].get<Milliseconds>()) < quiet_ms) return;
    const Id last_plan = newest.is_null() ? 0 : newest["id"].get<Id>();
    const Milliseconds quiet_since_ms = now_ms() - quiet_ms;
    for (const Json& log : database.rows(
             "SELECT * FROM loose_logs CROSS JOIN objects ON id = object WHERE last_tried_plan < ? AND seen_ms <= ? "
             "AND (last_tried_plan < 0 OR seen_ms > ?) ORDER BY id",
             last_plan, quiet_since_ms, now_ms() - retry_time_ms)) {
        const LogContents contents = read_log(store, log);
        if (contents.log && bitdose_log_gives_dose(contents.log.get()) == 0) {
            pass_over(database, log);
            continue;
        }
        const Placing placing = place_log(store, log, contents, stop);
        if (stop.stop_requested()) return;
        if (const Json* plan = std::get_if<Json>(&placing)) {
            give_to_plan(database, log, *plan);
        } else {
            keep_loose(database, log, std::get<HoldUp>(placing), last_plan, quiet_since_ms);
        }
    }
}

}  // namespace bitdose::service
