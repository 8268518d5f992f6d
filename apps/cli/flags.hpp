// Declaring subcommands and their flags.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <map>

#include "arguments.hpp"

namespace bitdose::cli {

CLI::App& add_command(CLI::App& app, Arguments& arguments, const char* name, const char* purpose, Action action);
void add_device_flags(CLI::App& app, DeviceChoice& choice);

/// A flag that stands in for the job's `key`.
CLI::Option* add_setting_flag(CLI::App& app, Arguments& arguments, const char* flag, const char* key, const char* type,
                              const char* purpose);

/// The flag for each setting of a library's call.
using FlagsOfSettings = std::map<std::string, std::string>;

/// A library's advice speaks of 'the setting "key"'.
std::string with_flags(std::string line, const FlagsOfSettings& flags);

/// Runs `work`, and has its failure name flags.
void naming_flags(const FlagsOfSettings& flags, const std::function<void()>& work);

/// --gamma 3%/2mm
void add_gamma_flag(CLI::App& app, double& dose_percent, double& distance_mm);

void add_qa_command(CLI::App& app, Arguments& arguments);
void add_serve_command(CLI::App& app, Arguments& arguments);
void add_commission_command(CLI::App& app, Arguments& arguments);
void add_machine_command(CLI::App& app, Arguments& arguments);
void add_compare_command(CLI::App& app, Arguments& arguments);
void add_convert_command(CLI::App& app, Arguments& arguments);
void add_plot_command(CLI::App& app, Arguments& arguments);

}  // namespace bitdose::cli
