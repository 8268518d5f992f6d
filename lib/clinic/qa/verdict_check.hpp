// One condition of a plan's verdict.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

namespace bitdose::clinic {

/// As in AAPM TG-218: beyond its tolerance a difference is to be looked into, and beyond its action limit acted on.
enum class Level : std::uint8_t { within_tolerance, out_of_tolerance, action };

inline const char* name_of(Level level) {
    return level == Level::within_tolerance   ? "within tolerance"
           : level == Level::out_of_tolerance ? "out of tolerance"
                                              : "action";
}

struct VerdictCheck {
    enum class Kind : std::uint8_t {
        gamma,
        mean_dose,    ///< of the high dose, a target or the low dose, in percent of itself
        target_dose,  ///< D95 or D2, likewise
        organ_dose,   ///< the mean or D2, in percent of the planned maximum
        structure_gamma,
        region,
        scale,
        beam,  ///< by the fit, or by the system's dose of that beam
        point,
        cause,
        goal,
        delivery  ///< of the machine by its logs, which has no noise
    };
    /// What the limits bound: the value's size either way, its least or its most.
    enum class Bound : std::int8_t { at_least = -1, within = 0, at_most = 1 };

    Kind kind = Kind::gamma;
    std::string name;  ///< such as "Gamma 3%/2 mm" or "Mean dose in PTV"
    double value = 0;  ///< a share of gamma's points, a goal's figure, or bitdose's excess over the system
    double tolerance = 0;
    double action_limit = 0;
    double sigma = 0;  ///< of the value, from noise alone
    Bound bound = Bound::within;
    std::string unit = "%";                  ///< or "mm", "°", "Gy", "cm³" or "h"
    std::optional<std::size_t> structure{};  ///< its index in the findings
    std::optional<std::size_t> beam{};       ///< likewise

    /// How far the value lies beyond a limit; negative within it.
    [[nodiscard]] double excess_over(double limit) const {
        return bound == Bound::at_least ? limit - value : (bound == Bound::within ? std::abs(value) : value) - limit;
    }
    [[nodiscard]] bool passes() const { return excess_over(tolerance) <= 0; }
    [[nodiscard]] Level level() const {
        return passes()                         ? Level::within_tolerance
               : excess_over(action_limit) <= 0 ? Level::out_of_tolerance
                                                : Level::action;
    }

    /// For those who read every check in percent: one in another unit is in percent of its tolerance.
    [[nodiscard]] double in_percent(double figure) const {
        return unit == "%" || tolerance == 0 ? figure : 100 * figure / tolerance;
    }
};

inline const char* name_of(VerdictCheck::Kind kind) {
    constexpr std::array names{"gamma", "mean_dose", "target_dose", "organ_dose", "structure_gamma", "region", "scale",
                               "beam",  "point",     "cause",       "goal",       "delivery"};
    return names.at(static_cast<std::size_t>(kind));
}

}  // namespace bitdose::clinic
