// Writes the record of a run. docs/programmer/command-line.md describes its keys.
#pragma once

#include <string>
#include <vector>

#include "clinic/calculate/calculation.hpp"

namespace bitdose::clinic {

inline constexpr std::string_view record_format = "bitdose record";
inline constexpr std::uint64_t record_format_version = 1;

struct OutputFile {
    std::string name;
    std::string hash;
};

/// For a record that will lie at `path`, beside `outputs`. They hold the dose of `channel`, if there is one.
std::string record_text(const Path& path, const Calculation& calculation, const bitdose_result* result,
                        const std::vector<OutputFile>& outputs, std::optional<std::size_t> channel = {});

}  // namespace bitdose::clinic
