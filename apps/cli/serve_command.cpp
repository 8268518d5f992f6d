#include <stop_token>

#include "../service/service.hpp"
#include "computation.hpp"
#include "flags.hpp"

namespace bitdose::cli {
namespace {

struct ServeFlags {
    service::Options options;
    std::string backup_folder;
};

ExitStatus run_service(const Arguments& arguments, const ServeFlags& flags) {
    service::Options options = flags.options;
    if (!flags.backup_folder.empty()) {
        service::back_up(options.data_folder, flags.backup_folder);
        return done;
    }
    if (options.machines.empty()) throw CallFailed(BITDOSE_BAD_INPUT, "--machine is required (see bitdose --help)");
    FlagsOfSettings flags_by_key{{"machine", "--machine"}};
    for (const SettingFlag& given : arguments.settings) {
        options.settings.emplace_back(given.key, given.value);
        flags_by_key[given.key] = given.flag;
    }
    options.settings.emplace_back("threads", std::to_string(arguments.choice.threads));
    options.audit_share = arguments.choice.audit_share;
    options.uses_every_device = arguments.choice.every_device;

    Engine engine;
    const auto open = [&] { return (engine = open_engine(arguments.choice, say_log_line)).get(); };
    std::stop_source stop;
    end_by_interrupt();
    naming_flags(flags_by_key, [&] {
        run_until_interrupted([&] { service::serve(options, open, stop.get_token()); }, [&] { stop.request_stop(); });
    });
    return done;
}

void add_network_flags(CLI::App& serve, service::Options& options) {
    const char* const group = "The network";
    serve.add_option("--dicom-port", options.dicom_port, "11112 by default; 0 for any that is free")->group(group);
    serve.add_option("--http-port", options.http_port, "8080 by default; 0 for any that is free")->group(group);
    serve.add_option("--ae-title", options.ae_title, "BITDOSE by default")->group(group);
    serve.add_option("--listen", options.address, "127.0.0.1 by default. Others need TLS and a --sender")
        ->type_name("ADDRESS")
        ->group(group);
    serve.add_option("--sender", options.senders, "Who may send DICOM. May be repeated")
        ->type_name("[TITLE@]ADDRESS[/BITS]")
        ->group(group);
    serve.add_option("--tls-certificate", options.tls_certificate, "The page's, with its chain, as PEM")
        ->type_name("FILE")
        ->group(group);
    serve.add_option("--tls-key", options.tls_key, "Its key, as PEM")->type_name("FILE")->group(group);
}

void add_checking_flags(CLI::App& serve, Arguments& arguments, service::Options& options) {
    const char* const group = "The checks";
    add_setting_flag(serve, arguments, "--settings", "settings", "FILE", "The clinic's settings, as for qa")
        ->group(group);
    add_setting_flag(serve, arguments, "--uncertainty", "uncertainty_percent", "PERCENT", "Stop at this; 1 by default")
        ->group(group);
    add_setting_flag(serve, arguments, "--histories", "histories", "N", "In its place; with --uncertainty, a ceiling")
        ->group(group);
    serve.add_option("--quiet-time", options.quiet_s, "A check starts once none of its files has come for so long; 3")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 86400.0).description(""))
        ->group(group);
    serve.add_option("--dose-wait", options.dose_wait_s, "How long a plan that has no dose waits for one; 60")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 1e9).description(""))
        ->group(group);
    serve.add_option("--log-wait", options.log_wait_s, "How long a fraction waits for its other beams' logs; 1800")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 86400.0).description(""))
        ->group(group);
}

}  // namespace

void add_serve_command(CLI::App& app, Arguments& arguments) {
    const auto flags = std::make_shared<ServeFlags>();
    service::Options& options = flags->options;
    CLI::App& serve = add_command(app, arguments, "serve", "Receive plans and logs, check them, and list them to sign",
                                  [flags](const Arguments& given) { return run_service(given, *flags); });
    serve.add_option("--data", options.data_folder, "The folder for all that it keeps")->type_name("DIR")->required();
    serve.add_option("--machine", options.machines, "A machine file, or a generic model. May be repeated");
    serve.add_option("--watch", options.watched_folders, "A folder to read, besides DIR/inbox. May be repeated")
        ->type_name("FOLDER");
    serve.add_option("--keep-days", options.keep_days, "Remove cases after so long; never by default")->type_name("N");
    serve.add_flag("--invite", options.invites_administrator, "Write a link that makes an administrator's login");
    serve.add_option("--backup", flags->backup_folder, "Only copy DIR there, even while a service runs on it")
        ->type_name("FOLDER");
    add_network_flags(serve, options);
    add_checking_flags(serve, arguments, options);
    add_device_flags(serve, arguments.choice);
}

}  // namespace bitdose::cli
