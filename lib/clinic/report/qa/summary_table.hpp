// The table of many plans' checks, for a spreadsheet. docs/physicist/qa.md describes its columns.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clinic/qa/findings.hpp"

namespace bitdose::clinic {

struct SummaryRow {
    std::string name;
    std::string patient_id;
    std::string patient_name;
    std::string verdict = "not checked";  ///< or that of its report, "refused" or "error"
    std::string reason{};                 ///< why it did not pass
    std::string plan{};
    std::string machine{};
    std::string level{};
    std::optional<double> gamma_pass_percent{};
    std::optional<double> mean_dose_percent{};
    std::optional<double> uncertainty_percent{};
    std::string report{};  ///< from the table's folder
};

void add_findings(SummaryRow& row, const Findings& findings);

/// CSV by RFC 4180, in UTF-8 with the mark that tells a spreadsheet so.
std::string summary_csv(std::span<const SummaryRow> rows);

/// By its first headings, which no release changes.
bool is_summary_csv(std::string_view text);

}  // namespace bitdose::clinic
