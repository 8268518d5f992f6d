// report.json. docs/physicist/report.md describes its keys.
#pragma once

#include <string>

#include "clinic/qa/findings.hpp"

namespace bitdose::clinic {

inline constexpr std::uint64_t qa_report_version = 1;

std::string qa_report_json(const Findings& findings);

}  // namespace bitdose::clinic
