#include "arguments.hpp"

#include <charconv>
#include <filesystem>

#ifdef __linux__
#include <sys/sysinfo.h>
#endif

#include "calls.hpp"
#include "commands.hpp"
#include "flags.hpp"

namespace bitdose::cli {
namespace {

Part parse_part(const std::string& text) {
    const auto whole = [](std::string_view digits) {
        std::uint32_t value = 0;
        const auto* const end = digits.data() + digits.size();
        return std::from_chars(digits.data(), end, value).ptr == end ? value : 0;
    };
    const std::size_t slash = text.find('/');
    const Part part{whole(text.substr(0, slash)), slash == std::string::npos ? 0 : whole(text.substr(slash + 1))};
    if (part.number < 1 || part.number > part.count) {
        throw CLI::ValidationError("--part", "expected K/N with K from 1 to N, not " + text);
    }
    return part;
}

void add_run(CLI::App& app, Arguments& arguments) {
    CLI::App& run = add_command(app, arguments, "run", "Compute the dose of a job", run_job);
    run.add_option("job", arguments.input, "The job's JSON file")->required();
    run.add_option("-o,--out", arguments.out,
                   "NAME.mha, NAME.dcm, NAME.3ddose, or NAME.npz for a dose for each channel; with --part, any name")
        ->required();
    add_setting_flag(run, arguments, "--histories", "histories", "N", "Such as 1e7; with --uncertainty, a ceiling");
    add_setting_flag(run, arguments, "--seed", "seed", "N", "Of the random numbers");
    auto* const target =
        add_setting_flag(run, arguments, "--uncertainty", "uncertainty_percent", "PERCENT", "Stop at this uncertainty");
    add_setting_flag(run, arguments, "--variance-reduction", "variance_reduction", "on|off", "On by default");
    add_setting_flag(run, arguments, "--channels", "channels", "KIND",
                     "Score by source, beam, control_point or beamlet");
    run.add_option("--checkpoint", arguments.checkpoint, "Keep the run's state there, and resume from it")
        ->type_name("FILE");
    const auto keep_part = [&](const std::string& text) { arguments.part = parse_part(text); };
    run.add_option_function<std::string>("--part", keep_part, "Write the exact sums of one part, for merge")
        ->type_name("K/N")
        ->excludes(target);
    add_device_flags(run, arguments.choice);
}

void add_other_commands(CLI::App& app, Arguments& arguments) {
    add_device_flags(add_command(app, arguments, "devices", "List the devices", list_devices), arguments.choice);
    add_device_flags(add_command(app, arguments, "selftest", "Give each device a known-answer job", test_devices),
                     arguments.choice);

    CLI::App& verify = add_command(app, arguments, "verify", "Compute a recorded dose again", verify_record);
    verify.add_option("record", arguments.input, "NAME.record.json")->required();
    add_device_flags(verify, arguments.choice);

    CLI::App& merge = add_command(app, arguments, "merge", "Join the parts of a run into its dose", merge_parts);
    merge.add_option("parts", arguments.part_files, "The files from run --part, in any order")->required();
    merge.add_option("-o,--out", arguments.out, "NAME.mha, NAME.dcm, NAME.3ddose or NAME.npz")->required();
}

}  // namespace

std::uint64_t installed_memory_mib() {
#ifdef __linux__
    if (struct sysinfo system{}; ::sysinfo(&system) == 0)
        return (std::uint64_t{system.totalram} + system.totalswap) * system.mem_unit >> 20U;
#endif
    return 0;
}

void refuse_input_as_output(const std::string& out, const std::vector<std::string>& inputs) {
    const auto path = [](const std::string& utf8) {
        return std::filesystem::path(std::u8string(utf8.begin(), utf8.end()));
    };
    for (const std::string& input : inputs) {
        if (std::error_code ignored; std::filesystem::equivalent(path(out), path(input), ignored)) {
            throw CallFailed(BITDOSE_BAD_INPUT, out + ": is an input, so it is not replaced; choose another name");
        }
    }
}

std::string with_flags(std::string line, const FlagsOfSettings& flags) {
    for (const auto& [setting, flag] : flags) {
        const std::string words = "the setting \"" + setting + '"';
        for (std::size_t at = 0; (at = line.find(words, at)) != std::string::npos;)
            line.replace(at, words.size(), flag);
    }
    return line;
}

void naming_flags(const FlagsOfSettings& flags, const std::function<void()>& work) {
    try {
        work();
    } catch (const CallFailed& failure) {
        std::string message = failure.what();
        for (const auto& [setting, flag] : flags) {
            if (std::string named = failure.renamed(setting, flag); named != failure.what()) message = std::move(named);
        }
        throw CallFailed(failure.status, with_flags(message, flags));
    }
}

CLI::App& add_command(CLI::App& app, Arguments& arguments, const char* name, const char* purpose, Action action) {
    return *app.add_subcommand(name, purpose)->callback([&arguments, name, action = std::move(action)] {
        arguments.command = name;
        arguments.action = action;
    });
}

void add_device_flags(CLI::App& app, DeviceChoice& choice) {
    const std::string group = "Devices (none of these changes the dose)";
    app.add_option("--devices", choice.devices, "all, or a list of cpu, opencl, ids and parts of names")->group(group);
    app.add_option("--threads", choice.threads, "CPU threads; by default, one for each core")->group(group);
    app.add_option("--cpu-target", choice.cpu_target, "scalar, avx2, avx512 or neon")->group(group);
    app.add_option("--work-group", choice.work_group, "The size of OpenCL work-groups")->group(group);
    app.add_option("--device-memory", choice.device_memory_mib, "The most to use on each OpenCL device")
        ->type_name("MIB")
        ->check(CLI::Range(std::int64_t{0}, std::int64_t{1} << 40).description(""))
        ->group(group);
    if (app.get_name() == "devices" || app.get_name() == "selftest") return;
    app.add_option("--host-memory", choice.host_memory_mib,
                   "Refuse a run that may need more; what is installed by default")
        ->type_name("MIB")
        ->group(group);
    app.add_flag("--every-device", choice.every_device, "Give each device work, even if that is slower")->group(group);
    app.add_option("--audit", choice.audit_share, "Compute this share of the work again on a second device")
        ->type_name("SHARE")
        ->check(CLI::Range(0.0, 1.0).description(""))
        ->group(group);
}

CLI::Option* add_setting_flag(CLI::App& app, Arguments& arguments, const char* flag, const char* key, const char* type,
                              const char* purpose) {
    const auto keep = [&arguments, flag, key, type](std::string value) {
        if (std::string_view(type) == "PERCENT" && value.ends_with('%')) value.pop_back();
        arguments.settings.push_back({flag, key, value});
    };
    return app.add_option_function<std::string>(flag, keep, purpose)->type_name(type);
}

std::optional<Arguments> parse_arguments(const std::string& program, int count, char** words) {
    Arguments arguments;
    CLI::App app("Monte Carlo radiation dose, equal to the bit on any device", program);
    app.set_version_flag("--version", std::string("bitdose ") + bitdose_version() + ", physics version " +
                                          std::to_string(bitdose_physics_version()));
    app.footer("Exit status: 0 done, 1 a check failed, 2 bad input, 3 any other error.");
    app.require_subcommand(1);
    app.allow_windows_style_options(false);  // a path may begin with a slash there too
    add_run(app, arguments);
    add_qa_command(app, arguments);
#ifdef BITDOSE_HAS_SERVICE
    add_serve_command(app, arguments);
#endif
    add_commission_command(app, arguments);
    add_machine_command(app, arguments);
    add_compare_command(app, arguments);
    add_convert_command(app, arguments);
    add_plot_command(app, arguments);
    add_other_commands(app, arguments);
    try {
        app.parse(count, words);
    } catch (const CLI::Success& done) {
        app.exit(done);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        if (app.get_subcommands().empty()) throw CallFailed(BITDOSE_BAD_INPUT, "expected a subcommand\n" + app.help());
        throw CallFailed(BITDOSE_BAD_INPUT, error.what() + (" (see " + program + " --help)"));
    }
    if (app.get_subcommands().front()->get_option_no_throw("--host-memory") != nullptr)
        bitdose_limit_grid_memory(arguments.choice.host_memory_mib);
    return arguments;
}

}  // namespace bitdose::cli
