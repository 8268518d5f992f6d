#include "service.hpp"

#include <fmt/core.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <array>
#include <csignal>
#include <thread>
#include <utility>

#include "check_settings.hpp"
#include "command.hpp"
#include "dicom_receiver.hpp"
#include "disk.hpp"
#include "log_matching.hpp"
#include "queue.hpp"
#include "removal.hpp"
#include "watched_folders.hpp"
#include "web/site.hpp"
#include "worker.hpp"

namespace bitdose::service {
namespace {

constexpr Milliseconds poll_interval_ms = 100;
constexpr Milliseconds pause_after_failure_ms = 2000;
constexpr Milliseconds tidying_interval_ms = 3'600'000;

/// A thread that does `step` again and again. A failure is logged once, and the step is tried again.
std::jthread repeating(const char* task, Milliseconds interval_ms, std::function<void(const std::stop_token&)> step) {
    return std::jthread([task, interval_ms, step = std::move(step)](const std::stop_token& stop) {
        std::string failure;
        do {
            try {
                step(stop);
                failure.clear();
            } catch (const std::exception& error) {
                if (loggable(error) != std::exchange(failure, loggable(error)))
                    note(fmt::format("{}: {}", task, failure));
            }
        } while (sleep_for(failure.empty() ? interval_ms : pause_after_failure_ms, stop));
    });
}

void check_exposure(const Options& options) {
    if (options.tls_certificate.empty() != options.tls_key.empty())
        throw Refusal("--tls-certificate and --tls-key go together");
    if (is_loopback(parse_address(options.address)) || (!options.tls_key.empty() && !options.senders.empty())) return;
    throw Refusal(
        "--listen: beyond this computer, the page needs --tls-certificate and --tls-key, and DICOM needs a --sender");
}

void prepare_process() {
    if (sodium_init() < 0) throw std::runtime_error("the system gives no random numbers");
#ifdef __GLIBC__
    // Left to itself, glibc raises this bound, and then each thread's arena keeps tens of MiB of freed voxels.
    mallopt(M_MMAP_THRESHOLD, 1 << 18);
#endif
#ifndef _WIN32
    ::umask(S_IRWXG | S_IRWXO);
    std::signal(SIGPIPE, SIG_IGN);
#endif
}

/// The link is a password, so it is printed only for someone who is watching.
void invite_administrator(Accounts& accounts, const std::string& url) {
    const std::string link = accounts.invite_administrator(url);
    note(fmt::format("to make an administrator's login, open the link in {}", text_of(accounts.invitation_path())));
    if (::isatty(STDERR_FILENO) != 0) note("which is " + link);
}

}  // namespace

void serve(const Options& options, const std::function<bitdose_engine*()>& open_engine, const std::stop_token& stop) {
    as_command([&] {
        prepare_process();
        check_exposure(options);
        qa_with_settings(options, Json::object());
        Store store(path_of(options.data_folder));
        const FolderLock lock(store.folder());
        // Windows has no umask, and a folder that held other files has been left open to its other users.
        for (const char* ending : {"", "-wal", "-shm"})
            keep_to_owner(store.folder() / (database_name + std::string(ending)));
        std::filesystem::remove_all(store.scratch());
        make_folder(store.scratch());
        make_folder(store.inbox());
        WatchedFolders folders(store, options);
        Accounts accounts(store);
        Worker worker(store, options, open_engine());

        // The invitation is on disk before the page answers.
        Listener for_page(parse_address(options.address), options.http_port, "--http-port");
        DicomReceiver receiver(store, options);
        const std::string url =
            fmt::format("{}://{}:{}/", options.tls_key.empty() ? "http" : "https",
                        options.address == "0.0.0.0" ? "localhost" : options.address, for_page.port());
        if (options.invites_administrator || !accounts.has_administrator()) invite_administrator(accounts, url);
        Site site({store, options, accounts, worker, receiver.port(), for_page.port()});
        const HttpServer server(site, options, std::move(for_page));

        const std::array threads{
            repeating("receiving", poll_interval_ms, [&](const auto& end) { receiver.accept_senders(end); }),
            repeating("watching", poll_interval_ms, [&](const auto& end) { folders.look(end); }),
            repeating("matching logs", poll_interval_ms,
                      [&](const auto& end) { match_loose_logs(store, options, end); }),
            repeating("queueing", poll_interval_ms,
                      [&](const auto& end) { update_due_subjects(store.database, options, end); }),
            repeating("checking", poll_interval_ms, [&](const auto& end) { worker.work(end); }),
            repeating("removing", tidying_interval_ms, [&](const auto& /*end*/) {
                if (options.keep_days > 0) remove_older_than(store, options.keep_days * day_ms);
                empty_trash(store);
            })};
        note(fmt::format("DICOM: {} at {}, port {}; files: {}", options.ae_title, options.address, receiver.port(),
                         text_of(store.inbox())));
        note("the page is at " + url);
        while (sleep_for(tidying_interval_ms, stop)) {
        }
    });
    note("stopped");
}

}  // namespace bitdose::service
