// What the user typed.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "messages.hpp"

namespace bitdose::cli {

struct Arguments;

/// What a subcommand does. It throws CallFailed for what it cannot do.
using Action = std::function<ExitStatus(const Arguments&)>;

/// With swap; 0 where it is not known.
std::uint64_t installed_memory_mib();

struct DeviceChoice {
    std::string devices = "all";
    std::string cpu_target;
    std::uint32_t threads = 0;
    std::uint32_t work_group = 0;
    std::uint64_t device_memory_mib = 0;
    std::uint64_t host_memory_mib = installed_memory_mib();
    bool every_device = false;
    double audit_share = 0;
};

struct Part {
    std::uint32_t number = 1;
    std::uint32_t count = 1;
};

/// A flag that stands in for a key of the job.
struct SettingFlag {
    std::string flag;
    std::string key;
    std::string value;
};

struct Arguments {
    std::string command;
    Action action;
    std::string input;  ///< the job or the record
    std::vector<std::string> part_files;
    std::string out;
    std::vector<SettingFlag> settings;
    DeviceChoice choice;
    std::string checkpoint;
    std::optional<Part> part;
};

/// Throws CallFailed if `out` is one of `inputs`, by any name.
void refuse_input_as_output(const std::string& out, const std::vector<std::string>& inputs);

/// Nothing once it has printed the help or the version. Throws CallFailed for wrong arguments.
std::optional<Arguments> parse_arguments(const std::string& program, int count, char** words);

}  // namespace bitdose::cli
