// The two ways to state how two doses differ. A weight is the planning system's dose over bitdose's, and an excess is
// bitdose's dose over the planning system's, less 1, in percent.
#pragma once

#include <algorithm>

#include "clinic/qa/findings.hpp"

namespace bitdose::clinic {

inline constexpr double least_weight = 0.1;  ///< below it, the planning system's dose lacks the beam
inline constexpr double most_weight = 100;

inline Estimate excess_percent_of(const Estimate& weight) {
    const double held = std::max(weight.value, least_weight);
    return {100 * (1 / held - 1), 100 * weight.sigma / (held * held)};
}

inline Estimate weight_for_excess(const Estimate& percent) {
    const double weight = 100 / std::max(100 + percent.value, 100 / most_weight);
    return {weight, weight * weight * percent.sigma / 100};
}

}  // namespace bitdose::clinic
