#include "qa_verdict.hpp"

#include <fmt/core.h>

#include <cmath>

#include "rounding.hpp"

namespace bitdose::cli {
namespace {

const char* level_in_words(std::int32_t level) {
    return level == BITDOSE_LEVEL_ACTION             ? "action"
           : level == BITDOSE_LEVEL_OUT_OF_TOLERANCE ? "out of tolerance"
                                                     : "within tolerance";
}

std::string figures_of(const bitdose_qa_check& check) {
    const std::string_view kind = check.kind;
    const std::string_view unit = check.unit;
    if (kind.ends_with("gamma"))
        return fmt::format("{} of points, and {:g}% must pass", printed_pass_rate(check.value, check.tolerance, 1),
                           check.tolerance);
    if (check.bound == 0 && unit == "%")
        return fmt::format("{}, and the limit is {:g}%", printed_difference(check.value, check.tolerance),
                           check.tolerance);
    const std::string suffix = (unit == "%" || unit == "°" ? "" : " ") + std::string(unit);
    const double value = kind == "delivery" ? std::round(1000 * check.value) / 1000 + 0.0 : check.value;
    return fmt::format("{:.4g}{}, and the limit is {:g}{}", value, suffix, check.tolerance, suffix);
}

/// Structures have many checks, of which only the targets' means and the failures are printed.
void print_checks(const bitdose_qa* qa, std::uint32_t count) {
    std::uint32_t unprinted = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        auto check = initial(bitdose_qa_check_init);
        call(bitdose_qa_get_check, &check, qa, index);
        const std::string_view kind = check.kind;
        if (check.passes != 0 && (kind == "target_dose" || kind == "organ_dose" || kind == "structure_gamma")) {
            ++unprinted;
        } else {
            fmt::print("{:<12} {}: {}{}\n", check.passes != 0 ? "pass" : "FAIL", check.name, figures_of(check),
                       check.level == BITDOSE_LEVEL_ACTION ? "; beyond the action limit" : "");
        }
    }
    if (unprinted > 0) fmt::print("pass         {} more checks of structures\n", unprinted);
}

}  // namespace

const char* verdict_in_words(std::int32_t verdict) {
    return verdict == BITDOSE_QA_PASS ? "pass" : verdict == BITDOSE_QA_FAIL ? "FAIL" : "not compared";
}

ExitStatus print_verdict(const bitdose_qa* qa, const FlagsOfSettings& flags, const std::string& out) {
    auto summary = initial(bitdose_qa_summary_init);
    call(bitdose_qa_get_summary, &summary, qa);
    say(fmt::format("histories    {}, for {:.2f}%; {:.3g} s in all", summary.histories, summary.uncertainty_percent,
                    summary.elapsed_s));
    const std::string folder = out.ends_with('/') ? out : out + "/";
    say(fmt::format("report       {}report.html", folder));
    say(fmt::format("to sign      {}report.pdf", folder));
    print_checks(qa, summary.check_count);
    for (std::uint32_t index = 0; const char* line = bitdose_qa_not_checked(qa, index); ++index)
        fmt::print("not checked  {}\n", line);
    for (std::uint32_t index = 0; const char* line = bitdose_qa_diagnosis(qa, index); ++index)
        fmt::print("diagnosis    {}\n", line);
    for (std::uint32_t index = 0; const char* reason = bitdose_qa_reason(qa, index); ++index)
        fmt::print("no pass      {}\n", with_flags(reason, flags));
    if (summary.level != BITDOSE_LEVEL_NONE) fmt::print("level        {}\n", level_in_words(summary.level));
    fmt::print("verdict      {}\n", verdict_in_words(summary.verdict));
    return summary.verdict == BITDOSE_QA_FAIL || bitdose_qa_reason(qa, 0) != nullptr ? check_failed : done;
}

}  // namespace bitdose::cli
