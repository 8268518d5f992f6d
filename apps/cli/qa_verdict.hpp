// Printing how a plan's check ended.
#pragma once

#include "calls.hpp"
#include "flags.hpp"

namespace bitdose::cli {

const char* verdict_in_words(std::int32_t verdict);

/// With its checks, its diagnosis and its reasons. `out` is the report's folder.
ExitStatus print_verdict(const bitdose_qa* qa, const FlagsOfSettings& flags, const std::string& out);

}  // namespace bitdose::cli
