// Interpolation in the embedded tables, whose knots are even in ln E.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace bitdose::physics {

inline constexpr std::size_t element_count = 92;

/// The ends of the tables, as ln(E / MeV): 1 keV and 100 MeV.
inline constexpr double log_lowest_mev = -6.907755278982137;
inline constexpr double log_highest_mev = 4.605170185988092;

/// The row of an element in a table.
inline std::size_t row_of(int atomic_number) { return static_cast<std::size_t>(atomic_number - 1); }

/// Lagrange's cubic through the four knots nearest to x, of `count` at even steps from low to high. It is linear in
/// the values, so one serves every element of a medium. Outside the knots it gives the value at the nearer end.
class Cubic {
public:
    Cubic(double x, double low, double high, std::size_t count) {
        const int steps = static_cast<int>(count) - 1;
        const double position = std::clamp((x - low) / (high - low), 0.0, 1.0) * steps;
        const int first = std::clamp(static_cast<int>(position) - 1, 0, steps - 3);
        const double t = position - first;
        const double early = t * (t - 1);
        const double late = (t - 2) * (t - 3);
        constexpr double sixth = 1.0 / 6;
        weights_ = {(1 - t) * late * sixth, t * late * 0.5, early * (3 - t) * 0.5, early * (t - 2) * sixth};
        first_ = static_cast<std::size_t>(first);
    }

    template <typename Value>
    double operator()(const Value* knots, std::size_t stride = 1) const {
        const Value* four = knots + first_ * stride;
        return (weights_[0] * four[0] + weights_[1] * four[stride]) +
               (weights_[2] * four[2 * stride] + weights_[3] * four[3 * stride]);
    }

private:
    std::array<double, 4> weights_{};
    std::size_t first_ = 0;
};

}  // namespace bitdose::physics
