// Judges what one fraction gave of one beam.
#pragma once

#include <string>
#include <vector>

#include "clinic/domain/qa_settings.hpp"
#include "clinic/qa/delivery/machine_errors.hpp"

namespace bitdose::clinic {

struct PassCheck {
    enum class Of : std::uint8_t {
        fractions,
        session,
        monitor_units,
        pace,
        bank,
        leaf,
        jaw,
        gantry,
        collimator,
        couch,
        wedge
    };

    Of of = Of::monitor_units;
    VerdictCheck check;
    std::string sentence;   ///< that names the fault, were it one
    std::int32_t part = 0;  ///< tells apart those of one kind that are each reported, such as a beam's two banks

    /// In tolerances.
    [[nodiscard]] double gravity() const { return std::abs(check.value) / check.tolerance; }
};

/// `place` is such as "beam 2 in fraction 3".
std::vector<PassCheck> checks_of_pass(const BeamPass& pass, const PlannedPath& path, const BeamErrors& errors,
                                      LogFormat format, const std::string& place, const QaLimits& limits);

VerdictCheck delivery_check(std::string name, double value, const Limits& limits, const char* unit,
                            VerdictCheck::Bound bound);

}  // namespace bitdose::clinic
