#include "log_files.hpp"

#include <fmt/core.h>

#include "disk.hpp"

namespace bitdose::service {
namespace {

/// A file may come again because it has grown, or to mend a log of that time that is in no check. Otherwise another of
/// the same name is another delivery.
std::size_t repeat_of_name(Store& store, const std::string& uid_start, const std::string& bytes, bool has_time) {
    for (std::size_t repeat = 0;; ++repeat) {
        const Json earlier = store.database.row(
            "SELECT id, EXISTS (SELECT 1 FROM objects AS part JOIN loose_logs ON object = part.id "
            "WHERE part.series = objects.series) AS is_loose FROM objects WHERE uid = ? ORDER BY stored_ms DESC",
            fmt::format("{} {}", uid_start, repeat));
        if (earlier.is_null() || (has_time && earlier["is_loose"] == 1) ||
            bytes.starts_with(read_file(store.object_path(earlier["id"]))))
            return repeat;
    }
}

}  // namespace

Json log_facts_of(const Path& file, const std::string& name) {
    try {
        const auto read = cli::create(bitdose_log_facts_read, text_of(file).c_str(), name.c_str());
        return Json::parse(bitdose_file_facts_text(read.get()));
    } catch (const cli::CallFailed& failure) {
        throw Refusal(fault_in_file(failure, file));
    }
}

void add_log_facts(Json& facts, Store& store, const Path& file, const std::string& name) {
    const Json told = log_facts_of(file, name);
    if (told["kind"] == "none") return;
    const std::string ending = told["ending"];
    const std::string bank = told["bank"];
    const std::string time = told["time"];
    const std::string bytes = read_file(file);
    if (ending != ".dcm") {
        const std::string order = told["folder"].get<std::string>() + told["stem"].get<std::string>();
        const std::string pair = sha256(order);
        const std::size_t repeat = repeat_of_name(store, pair + bank + ending, bytes, !time.empty());
        const std::string uid = fmt::format("{}{}{} {}", pair, bank, ending, repeat);
        facts = {{"uid", uid},
                 {"series", fmt::format("{} {}", pair, repeat)},
                 {"hash", sha256(uid + sha256(bytes))},
                 {"patient_id", ""},
                 {"patient_name", ""},
                 {"order", order}};
    } else if (facts.contains("damage")) {
        facts.update({{"uid", told["uid"]},
                      {"series", told["uid"]},
                      {"hash", sha256(bytes)},
                      {"patient_id", told["patient_id"]},
                      {"patient_name", ""}});
    }
    facts.update({{"kind", told["kind"]},
                  {"name", name},
                  {"order", facts.value("order", "")},
                  {"times", time.empty() ? "" : '_' + time},
                  {"bank", bank},
                  {"ending", ending}});
}

std::map<std::string, Json> named_log_files(Database& database, const std::vector<Json>& logs) {
    std::map<Json, Json> in_order;
    for (const Json& log : logs) in_order[Json::array({log["facts"]["order"], log["uid"]})] = log;
    std::map<std::string, Json> named;
    for (int number = 0; const auto& [order, log] : in_order) {
        std::vector<Json> files = database.rows(
            "SELECT * FROM objects WHERE series = ? AND kind = 'companion' ORDER BY stored_ms", log["series"]);
        files.push_back(log);
        const std::string stem = fmt::format("log-{:04}{}", ++number, log["facts"]["times"].get<std::string>());
        for (const Json& file : files)
            named[file["facts"]["bank"].get<std::string>() + stem + file["facts"]["ending"].get<std::string>()] = file;
    }
    return named;
}

}  // namespace bitdose::service
