#include "worklist.hpp"

#include <sstream>

#include "loose_logs.hpp"
#include "queue.hpp"

namespace bitdose::service {
namespace {

constexpr std::size_t most_search_words = 8;
constexpr Milliseconds long_wait_ms = 3'600'000;
constexpr int most_unplaced = 200;

Json search_words(const std::string& text) {
    Json words = Json::array();
    std::istringstream stream(folded(text));
    for (std::string word; words.size() < most_search_words && stream >> word;) {
        if (word.ends_with(',')) word.pop_back();  // the page shows a name as "Family, Given"
        words.push_back(word);
    }
    return words;
}

}  // namespace

Json public_check(Json row) {
    for (const char* key : {"subject", "inputs_hash", "starts"}) row.erase(key);
    return row;
}

Json worklist(Database& database, const WorklistQuery& query) {
    const std::string view = query.view.empty() ? "all" : query.view;
    const Json found =
        database.row(R"(
        WITH found AS MATERIALIZED (
            SELECT id, replaced_by IS NULL AND state IN ('waiting', 'queued', 'running') AS is_open,
                replaced_by IS NULL AND state = 'done' AND decision IS NULL AS is_unsigned,
                replaced_by IS NULL AND decision IS NULL AND
                    (state = 'refused' OR verdict != 'pass' OR state = 'waiting' AND created_ms < ?5) AS is_troubled,
                decision IS NOT NULL AS is_signed
            FROM checks WHERE ?1 = '[]' OR NOT EXISTS (SELECT 1 FROM json_each(?1) WHERE NOT
                instr(folded(patient_name || ' ' || patient_id || ' ' || plan_label || ' ' || machine), value)))
        SELECT json_object('all', count(*), 'open', count(*) FILTER (WHERE is_open),
                'unsigned', count(*) FILTER (WHERE is_unsigned), 'attention', count(*) FILTER (WHERE is_troubled),
                'signed', count(*) FILTER (WHERE is_signed)) AS counts,
            (SELECT json_group_array(id) FROM (SELECT id FROM found WHERE CASE ?2 WHEN 'open' THEN is_open
                WHEN 'unsigned' THEN is_unsigned WHEN 'attention' THEN is_troubled WHEN 'signed' THEN is_signed
                ELSE 1 END ORDER BY id DESC LIMIT ?3 OFFSET ?4)) AS ids
        FROM found)",
                     search_words(query.words), view, query.limit, query.offset, now_ms() - long_wait_ms);
    const Json counts = Json::parse(found["counts"].get<std::string>());
    if (!counts.contains(view)) throw Refusal("view: expected all, open, unsigned, attention or signed");
    Json list{{"counts", counts}, {"total", counts[view]}, {"checks", Json::array()}};
    for (Json& row : database.rows("SELECT * FROM checks WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC",
                                   found["ids"]))
        list["checks"].push_back(public_check(std::move(row)));
    return list;
}

Json check_details(Database& database, Id check) {
    const Json row = check_row(database, check);
    Json details = public_check(row);
    details["related"] = database.rows(
        "SELECT checks.id, checks.kind, state, message, verdict, level, decision, created_ms, replaced_by "
        "FROM subjects AS own JOIN subjects USING (plans, patient_id) JOIN checks ON subject = subjects.id "
        "WHERE own.id = ? ORDER BY checks.id DESC",
        row["subject"]);
    details["logs"] = database.rows(
        "SELECT substr(name, 6) AS name, json_extract(facts, '$.name') AS received_as FROM inputs "
        "JOIN objects ON id = object WHERE check_id = ? AND name LIKE 'logs/%' ORDER BY id",
        check);
    details["can_be_claimed"] = can_be_claimed(database, check);
    return details;
}

Json unplaced(Database& database) {
    return {{"objects",
             database.rows(
                 "SELECT patient_name, patient_id, kind, count(*) AS count, max(seen_ms) AS time_ms FROM objects "
                 "INDEXED BY unused_objects WHERE uses = 0 AND kind IN ('ct', 'structures', 'dose') AND NOT EXISTS "
                 "(SELECT 1 FROM objects AS version WHERE version.uid = objects.uid "
                 " AND version.patient_id = objects.patient_id AND version.uses > 0) "
                 "GROUP BY patient_id, patient_name, kind ORDER BY time_ms DESC LIMIT ?",
                 most_unplaced)},
            {"logs",
             database.rows("SELECT json_extract(facts, '$.name') AS name, reason, seen_ms AS time_ms FROM loose_logs "
                           "CROSS JOIN objects ON id = object UNION ALL "
                           "SELECT json_extract(facts, '$.name'), 'its log has not come', seen_ms FROM objects "
                           "WHERE uses = 0 AND kind = 'companion' AND id NOT IN (SELECT object FROM loose_logs) "
                           "AND NOT EXISTS "
                           "(SELECT 1 FROM objects AS log WHERE log.series = objects.series AND log.kind = 'log') "
                           "ORDER BY time_ms DESC LIMIT ?",
                           most_unplaced)},
            {"refused", database.rows("SELECT * FROM refusals ORDER BY rowid DESC")}};
}

}  // namespace bitdose::service
