// Two doses on the report's grid, made ready for the checks.
#pragma once

#include <string>

#include "clinic/qa/anatomy.hpp"

namespace bitdose::clinic {

/// A view: it must not outlive what it refers to.
struct Comparison {
    const QaLimits& limits;
    const DoseGrid& planned;
    const VoxelRoles& roles;
    double most_gy;                  ///< the planned maximum
    const DoseGrid& quiet_computed;  ///< denoised, as is the next
    DoseGrid quiet_planned;
    DoseGrid blurred_computed;  ///< how far a figure of the quiet dose moves with this is its allowance for size

    [[nodiscard]] double threshold_gy() const { return most_gy * limits.gamma.threshold_percent / 100; }
};

/// Of a difference either way, with an allowance that widens both limits.
inline VerdictCheck difference_check(VerdictCheck::Kind kind, std::string name, const Estimate& percent,
                                     const Limits& limits, double allowance = 0) {
    allowance = std::floor(10 * std::abs(allowance)) / 10;  // so that the limits can be printed as they are
    return {.kind = kind,
            .name = std::move(name),
            .value = percent.value,
            .tolerance = limits.tolerance + allowance,
            .action_limit = limits.action + allowance,
            .sigma = percent.sigma};
}

}  // namespace bitdose::clinic
