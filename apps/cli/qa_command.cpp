#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <map>

#include "computation.hpp"
#include "flags.hpp"
#include "qa_verdict.hpp"

namespace bitdose::cli {
namespace {

struct QaFlags {
    std::vector<std::string> machines;
    bool checks_all = false;
    double gamma_percent = NAN;  ///< then as the settings say
    double gamma_mm = 0;
    FlagsOfSettings by_key{
        {"histories", "--histories"}, {"uncertainty_percent", "--uncertainty"}, {"overrides", "--override"}};
};

Handle<bitdose_qa> check_with_settings(const Arguments& arguments, const QaFlags& flags) {
    std::vector<SettingFlag> keys = arguments.settings;
    for (const std::string& machine : flags.machines) keys.push_back({"--machine", "machine", machine});
    keys.push_back({"--threads", "threads", std::to_string(arguments.choice.threads)});
    if (!std::isnan(flags.gamma_percent) || flags.gamma_mm != 0) {
        keys.push_back({"--gamma", "gamma_percent", fmt::format("{}", flags.gamma_percent)});
        keys.push_back({"--gamma", "gamma_mm", fmt::format("{}", flags.gamma_mm)});
    }
    Handle<bitdose_qa> qa = create(bitdose_qa_create);
    for (const SettingFlag& given : keys) {
        try {
            call(bitdose_qa_set, qa.get(), given.key.c_str(), given.value.c_str());
        } catch (const CallFailed& failure) {
            throw_renamed(failure, given.key, given.flag);
        }
    }
    return qa;
}

/// Reads the folder's one case into `qa`. Of a folder of many, it gives the list.
Handle<bitdose_qa_list> read_cases(bitdose_qa* qa, const Arguments& arguments, const QaFlags& flags) {
    const char* const folder = arguments.input.c_str();
    if (flags.checks_all) return create(bitdose_qa_list_read, qa, folder, arguments.out.c_str());
    try {
        call(bitdose_qa_read, qa, folder, nullptr, arguments.out.c_str());
        return {};
    } catch (const CallFailed& failure) {
        bitdose_qa_list* found = nullptr;
        if (failure.status == BITDOSE_BAD_INPUT)
            bitdose_qa_list_read(&found, qa, folder, arguments.out.c_str(), nullptr);
        Handle<bitdose_qa_list> list(found);
        if (bitdose_qa_list_is_of_many(found) == 0) throw;
        return list;
    }
}

/// Returns how many have been said.
std::uint32_t say_qa_warnings(const bitdose_qa* qa, const QaFlags& flags, std::uint32_t first) {
    for (; const char* warning = bitdose_qa_warning(qa, first); ++first)
        say("warning: " + with_flags(warning, flags.by_key));
    return first;
}

bitdose_run_options run_options_of(const DeviceChoice& choice) {
    auto options = initial(bitdose_run_options_init);
    options.audit_share = choice.audit_share;
    options.use_every_device = choice.every_device ? 1 : 0;
    options.progress = [](const bitdose_progress* progress, void* /*payload*/) { show_progress(*progress); };
    return options;
}

void run_case(bitdose_qa* qa, bitdose_engine* engine, const DeviceChoice& choice) {
    const bitdose_run_options options = run_options_of(choice);
    run_until_interrupted([&] { call(bitdose_qa_run, qa, engine, &options); }, [&] { bitdose_qa_cancel(qa); });
}

ExitStatus status_of(const bitdose_qa_outcome& outcome) {
    if (outcome.status != BITDOSE_OK) return outcome.status == BITDOSE_BAD_INPUT ? bad_input : other_error;
    return outcome.verdict == BITDOSE_QA_FAIL || *outcome.reason != '\0' ? check_failed : done;
}

/// Gives the worst status.
ExitStatus check_all(bitdose_qa_list* list, bitdose_engine* engine, const Arguments& arguments, const QaFlags& flags) {
    const bitdose_run_options options = run_options_of(arguments.choice);
    const std::uint32_t count = bitdose_qa_list_count(list);
    std::uint32_t passed = 0;
    ExitStatus worst = done;
    for (std::uint32_t index = 0; index < count; ++index) {
        auto outcome = initial(bitdose_qa_outcome_init);
        call(bitdose_qa_list_run, &outcome, list, index, engine, &options);
        const ExitStatus status = status_of(outcome);
        worst = std::max(worst, status);
        passed += outcome.verdict == BITDOSE_QA_PASS ? 1 : 0;
        clear_progress();
        fmt::print("{:<12} {}{}{}\n",
                   status == bad_input     ? "refused"
                   : status == other_error ? "error"
                                           : verdict_in_words(outcome.verdict),
                   outcome.name, *outcome.reason == '\0' ? "" : ": ", with_flags(outcome.reason, flags.by_key));
        std::fflush(stdout);
    }
    say(fmt::format("summary      {}{}summary.csv", arguments.out, arguments.out.ends_with('/') ? "" : "/"));
    fmt::print("passed       {} of {}\n", passed, count);
    return worst;
}

ExitStatus check_plan(const Arguments& arguments, const QaFlags& flags) {
    auto opening = std::async(std::launch::async, [&] { return open_engine(arguments.choice, say_log_line); });
    Handle<bitdose_qa> qa;
    Handle<bitdose_qa_list> list;
    const ExitStatus status = exit_status_of([&] {
        qa = check_with_settings(arguments, flags);
        naming_flags(flags.by_key, [&] { list = read_cases(qa.get(), arguments, flags); });
        return done;
    });
    if (status != done) {
        // A driver may take a minute to compile, and cannot be stopped.
        if (opening.wait_for(std::chrono::seconds(1)) != std::future_status::ready) std::_Exit(status);
        return status;
    }
    if (list) return check_all(list.get(), opening.get().get(), arguments, flags);
    const std::uint32_t warning_count = say_qa_warnings(qa.get(), flags, 0);
    const Engine engine = opening.get();
    run_case(qa.get(), engine.get(), arguments.choice);
    say_qa_warnings(qa.get(), flags, warning_count);
    return print_verdict(qa.get(), flags.by_key, arguments.out);
}

class QaKeyFlags {
public:
    QaKeyFlags(CLI::App& app, Arguments& arguments, QaFlags& flags, const char* group)
        : app_(app), arguments_(arguments), flags_(flags), group_(group) {}

    void value(const char* flag, const char* key, const char* type, const char* purpose) {
        add_setting_flag(app_, arguments_, flag, key, type, purpose)->group(group_);
        flags_.by_key[key] = flag;
    }

    /// Sets the key once for each of the flag's values.
    CLI::Option* repeated(const char* flag, const char* key, const char* type, const char* purpose) {
        const auto keep = [&keys = arguments_.settings, flag, key](const std::vector<std::string>& values) {
            for (const std::string& one : values) keys.push_back({flag, key, one});
        };
        return app_.add_option_function<std::vector<std::string>>(flag, keep, purpose)->type_name(type)->group(group_);
    }

    void toggle(const char* flag, const char* key, const char* setting, const char* purpose) {
        const auto keep = [&keys = arguments_.settings, flag, key, setting] { keys.push_back({flag, key, setting}); };
        app_.add_flag_callback(flag, keep, purpose)->group(group_);
    }

private:
    CLI::App& app_;
    Arguments& arguments_;
    QaFlags& flags_;
    const char* group_;
};

void add_case_flags(CLI::App& qa, Arguments& arguments, QaFlags& flags) {
    QaKeyFlags add(qa, arguments, flags, "What is checked");
    const auto keep_plans = [&keys = arguments.settings](const std::vector<std::string>& names) {
        for (const std::string& name : names)
            keys.push_back({"--plan", &name == names.data() ? "plan" : "added_plan", name});
    };
    qa.add_option_function<std::vector<std::string>>("--plan", keep_plans,
                                                     "Its file or label, of several. Repeat it for their sum; or: sum")
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->group("What is checked");
    flags.by_key["plan"] = "--plan";
    qa.add_flag("--all", flags.checks_all,
                "Each plan in the folder, with a summary table; the default for several patients")
        ->group("What is checked");
    add.value("--dose", "dose", "FILE", "The RTDOSE to compare with, or none");
    add.repeated("--log", "log", "FILE", "Delivery logs, or folders of them: check what was delivered");
    add.value("--fraction-group", "fraction_group", "N|all", "Where the plan has several");
    add.value("--beams", "beams", "N,N", "Only these, by their numbers");
    add.value("--fractions", "fractions", "N", "In the place of the plan's number");
    add.value("--phantom", "phantom", "SIZE", "Water in the CT's place: water (300 mm), 200 or 300x200x400");
    add.value("--ssd", "ssd_mm", "MM", "Of that water, on the first beam's axis");
}

void add_clinic_flags(CLI::App& qa, Arguments& arguments, QaFlags& flags) {
    const char* const group = "The clinic's settings";
    QaKeyFlags add(qa, arguments, flags, group);
    add.value("--settings", "settings", "FILE", "A JSON file of them; flags take the place of its keys");
    add.value("--dose-to", "dose_to", "medium|water", "Medium by default");
    add.value("--density-curve", "density_curve", "FILE", "Mass density by CT number; Schneider's by default");
    add.value("--metal", "metal", "NAME", "What lies at the top of the CT's scale, such as titanium or steel");
    add.value("--body", "body", "NAME", "The body outline, or none; the EXTERNAL structure by default");
    add.repeated("--override", "override", "NAME=DENSITY",
                 "A structure's g/cm3; or ct, stated or none. May be repeated")
        ->allow_extra_args(false);
    add.toggle("--no-couch", "couch", "false", "Do not add the machine's couch where the structures have none");
    add.value("--couch-gap", "couch_gap_mm", "MM", "Between that couch and the patient; 0 by default");
    add.value("--voxel", "voxel_mm", "MM", "For the transport; those of the planned dose by default");
    add_gamma_flag(qa, flags.gamma_percent, flags.gamma_mm);
    qa.get_option("--gamma")->group(group);
    add.toggle("--local", "gamma_local", "true", "Gamma's percentage is of each point's own dose");
    add.value("--threshold", "threshold_percent", "PERCENT", "Gamma leaves out points below it; 10 by default");
    add.value("--pass-rate", "pass_percent", "PERCENT", "Of the points; 95 by default");
    add.value("--mean-limit", "mean_dose_percent", "PERCENT", "For mean doses; 3 by default");
    add.value("--beam-limit", "beam_dose_percent", "PERCENT", "For each beam; 5 by default");
    add.toggle("--no-point-doses", "point_doses", "false", "Neither show nor judge doses at points");
    add.toggle("--beam-doses", "beam_doses", "true", "Also write each beam's dose");
    add.toggle("--no-causes", "causes", "false", "Do not search for shifts, turns, leaves, jaws or energies");
    add.value("--paper", "paper", "a4|letter", "Of report.pdf; A4 by default");
}

}  // namespace

void add_qa_command(CLI::App& app, Arguments& arguments) {
    const auto flags = std::make_shared<QaFlags>();
    CLI::App& qa = add_command(app, arguments, "qa", "Compute a DICOM plan's dose, and judge the planning system's",
                               [flags](const Arguments& given) { return check_plan(given, *flags); });
    qa.add_option("folder", arguments.input, "With the CT, RTSTRUCT, RTPLAN and RTDOSE of one patient, or of many")
        ->required();
    qa.add_option("--machine", flags->machines,
                  "A machine file, or a generic model such as varian-millennium. Of several, the plan's is taken")
        ->type_name("[NAME=]MACHINE")
        ->allow_extra_args(false)
        ->required();
    qa.add_option("-o,--out", arguments.out, "The folder for dose.dcm and the report, as PDF, HTML and JSON")
        ->required();
    add_setting_flag(qa, arguments, "--uncertainty", "uncertainty_percent", "PERCENT", "Stop at this; 1 by default");
    add_setting_flag(qa, arguments, "--histories", "histories", "N", "In its place; with --uncertainty, a ceiling");
    add_setting_flag(qa, arguments, "--seed", "seed", "N", "Of the random numbers");
    add_case_flags(qa, arguments, *flags);
    add_clinic_flags(qa, arguments, *flags);
    add_device_flags(qa, arguments.choice);
}

}  // namespace bitdose::cli
