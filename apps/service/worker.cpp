#include "worker.hpp"

#include <fmt/format.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <set>

#include "check_settings.hpp"
#include "disk.hpp"
#include "queue.hpp"

namespace bitdose::service {
namespace {

constexpr int most_starts = 8;  ///< of a check that may itself be what ends the process
constexpr Milliseconds full_disk_pause_ms = 5000;

std::string technique_of(const Json& report) {
    std::set<std::string> techniques;
    for (const Json& beam : report.at("beams"))
        techniques.insert(beam.value("energy", "").ends_with("MeV") ? "Electrons" : beam.value("technique", ""));
    return fmt::format("{}", fmt::join(techniques, " + "));
}

/// Without the plan's own maximum, so that plans can be charted together.
std::string criteria_of(const Json& gamma) {
    std::string criteria = gamma["criteria"];
    const std::size_t end = criteria.find(" Gy");
    const std::size_t start = criteria.rfind(" of ", end);
    return end == std::string::npos || start == std::string::npos ? criteria : criteria.erase(start, end + 3 - start);
}

/// The first is that of the high dose.
Json mean_dose_percent_of(const Json& report) {
    for (const Json& check : report.at("checks")) {
        if (check["kind"] == "mean_dose") return check["value"];
    }
    return {};
}

/// A check writes report.json last. After a power failure, the files before it may still be cut short.
bool has_whole_report(const Path& folder) {
    try {
        cli::create(bitdose_dose_read, text_of(folder / "dose.dcm").c_str());
        return Json::accept(read_file(folder / "report.json")) &&
               Json::accept(read_file(folder / "dose.record.json")) &&
               read_file(folder / "report.pdf").rfind("%%EOF") != std::string::npos &&
               read_file(folder / "report.html").rfind("</html>") != std::string::npos;
    } catch (const std::exception&) {
        return false;
    }
}

}  // namespace

void Worker::work(const std::stop_token& stop) {
    // A fault of the disk passes. Any other would come again, and hold up the queue.
    const auto guarding = [&](const Json& check, const auto& step) {
        try {
            step();
        } catch (const StorageFailure&) {
            throw;
        } catch (const std::exception& failure) {
            refuse(check["id"], failure.what());
        }
    };
    for (const Json& check : store_.database.rows("SELECT id, starts FROM checks WHERE state = 'running'"))
        guarding(check, [&] { settle_interrupted(check); });
    while (!stop.stop_requested()) {
        const Json check = claim_next();
        if (check.is_null()) return;
        guarding(check, [&] { run(check, stop); });
#ifdef __GLIBC__
        malloc_trim(0);  // the pages between the blocks that stay
#endif
    }
}

void Worker::settle_interrupted(const Json& check) {
    const Id id = check["id"];
    if (has_whole_report(store_.check_folder(id))) return record_report(id);
    if (check["starts"] >= most_starts)
        return refuse(id, fmt::format("the service ended during this check {} times", most_starts));
    store_.database.run("UPDATE checks SET state = 'queued' WHERE id = ?", id);
}

/// One that was interrupted comes after all others, and one that a user is waiting for before them.
Json Worker::claim_next() {
    Database& database = store_.database;
    Transaction transaction(database);
    Json check = database.row(
        "SELECT * FROM checks WHERE state = 'queued' AND not_before_ms <= ? "
        "ORDER BY starts, requested_by IS NULL, id LIMIT 1",
        now_ms());
    if (check.is_null()) return check;
    database.run("UPDATE checks SET state = 'running', starts = starts + 1, message = '' WHERE id = ?", check["id"]);
    cancellation_ = std::stop_source();
    progress_percent_ = 0;
    transaction.commit();
    return check;
}

void Worker::run(const Json& check, const std::stop_token& stop) {
    const Id id = check["id"];
    const auto put_off = [&](const std::string& cause) {
        if (check["message"].get<std::string>().empty())
            note(fmt::format("check {} is put off, since its files cannot be written", id));
        put_back(id, "its files cannot be written: " + cause, full_disk_pause_ms);
    };
    try {
        compute(check, stop);
    } catch (const std::filesystem::filesystem_error& error) {
        if (error.code() != std::errc::no_such_file_or_directory) return put_off(error.code().message());
        refuse(id, "one of its files is no longer in the data folder");
    } catch (const cli::CallFailed& failure) {
        const std::string message = without_path(failure.what(), store_.input_folder(id));
        const std::string of_output = without_path(message, store_.check_folder(id));
        if (failure.status == BITDOSE_CANCELLED)
            return stop.stop_requested() ? put_back(id, "", 0) : refuse(id, "it was cancelled");
        message.starts_with(text_of(store_.check_folder(id))) ? put_off(of_output) : refuse(id, of_output);
    }
}

void Worker::compute(const Json& check, const std::stop_token& stop) {
    const Id id = check["id"];
    const Path folder = store_.check_folder(id);
    std::filesystem::remove_all(folder);
    make_folder(folder);
    store_.link_inputs(id);

    const auto canceller = cli::create(bitdose_canceller_create);
    const auto cancel_calls = [&] { bitdose_canceller_cancel(canceller.get()); };
    const std::stop_callback by_service(stop, cancel_calls);
    const std::stop_callback by_user(cancellation_.get_token(), cancel_calls);
    bitdose_canceller_watch(canceller.get());

    const auto qa = qa_with_settings(options_, check["settings"]);
    const Path input = store_.input_folder(id);
    if (check["kind"] == "sum") cli::call(bitdose_qa_set, qa.get(), "plan", "sum");
    if (check["kind"] == "delivery") cli::call(bitdose_qa_set, qa.get(), "log", text_of(input / "logs").c_str());
    cli::call(bitdose_qa_read, qa.get(), text_of(input).c_str(), nullptr, text_of(folder).c_str());
    if (waits_for_logs(check, qa.get())) return;

    auto run_options = cli::initial(bitdose_run_options_init);
    run_options.audit_share = options_.audit_share;
    run_options.use_every_device = options_.uses_every_device ? 1 : 0;
    run_options.progress_payload = &progress_percent_;
    run_options.progress = [](const bitdose_progress* progress, void* percent) {
        *static_cast<std::atomic<double>*>(percent) =
            100.0 * progress->histories_done /
            std::max({progress->histories_planned, progress->histories_done, std::uint64_t{1}});
    };
    cli::call(bitdose_qa_run, qa.get(), engine_, &run_options);
    record_report(id);
}

/// Half a fraction would fail, so the logs of its other beams are given time to come.
bool Worker::waits_for_logs(const Json& check, const bitdose_qa* qa) {
    std::vector<std::string> missing;
    for (std::uint32_t index = 0; const char* beam = bitdose_qa_undelivered_beam(qa, index); ++index)
        missing.push_back(std::string("the log of ") + beam);
    if (missing.empty() || !check["requested_by"].is_null()) return false;
    Database& database = store_.database;
    Transaction transaction(database);
    const Milliseconds last_ms = database.row(
        "SELECT max(stored_ms) AS ms FROM inputs JOIN objects ON id = object WHERE check_id = ?", check["id"])["ms"];
    const Milliseconds until_ms = last_ms + milliseconds_of(options_.log_wait_s);
    if (now_ms() >= until_ms) return false;
    database.run("UPDATE checks SET state = 'waiting', missing = ?, not_before_ms = ? WHERE id = ?", missing, until_ms,
                 check["id"]);
    database.run("DELETE FROM checks WHERE id = ? AND replaced_by IS NOT NULL", check["id"]);
    database.run("UPDATE subjects SET due_ms = min(coalesce(due_ms, ?1), ?1) WHERE id = ?2", until_ms,
                 check["subject"]);
    transaction.commit();
    return true;
}

void Worker::record_report(Id check) {
    const Path folder = store_.check_folder(check);
    for (const Path& file : std::filesystem::directory_iterator(folder)) sync_to_disk(file);
    sync_to_disk(folder);
    const std::string text = read_file(folder / "report.json");
    Json report = Json::parse(text);
    const Json gamma = report["gamma"].is_null() ? Json::object() : report["gamma"];
    store_.database.run(
        "UPDATE checks SET state = 'done', finished_ms = ?, technique = ?, verdict = ?, level = ?, gamma_criteria = ?, "
        "gamma_percent = ?, mean_dose_percent = ?, report_sha256 = ?, pdf_sha256 = ? WHERE id = ?",
        now_ms(), technique_of(report), report["verdict"], report["level"],
        gamma.empty() ? Json() : Json(criteria_of(gamma)), gamma.value("pass_percent", Json()),
        mean_dose_percent_of(report), sha256(text), sha256(read_file(folder / "report.pdf")), check);
    note(fmt::format("check {}: {}", check, report["verdict"].get<std::string>()));
}

void Worker::refuse(Id check, const std::string& message) {
    store_.database.run("UPDATE checks SET state = 'refused', message = ?, finished_ms = ? WHERE id = ?", message,
                        now_ms(), check);
    note(fmt::format("check {}: refused; the page says why", check));
}

void Worker::put_back(Id check, const std::string& message, Milliseconds delay_ms) {
    store_.database.run(
        "UPDATE checks SET state = 'queued', starts = starts - 1, message = ?, not_before_ms = ? WHERE id = ?", message,
        now_ms() + delay_ms, check);
}

void Worker::cancel(Id check) {
    Transaction transaction(store_.database);
    const Json state = check_row(store_.database, check)["state"];
    if (state != "queued" && state != "running") throw Refusal("the check is neither queued nor running", 409);
    state == "queued" ? refuse(check, "it was cancelled") : static_cast<void>(cancellation_.request_stop());
    transaction.commit();
}

}  // namespace bitdose::service
