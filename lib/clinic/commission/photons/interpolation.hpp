// Small numerical tools of the photon fit.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace bitdose::clinic {

/// The curve through the points at `x`, which is level beyond its ends. `xs` rise.
double on_polyline(std::span<const double> xs, std::span<const double> ys, double x);

/// The shares of four neighbouring nodes in Lagrange's cubic.
struct CubicShares {
    std::size_t first = 0;
    std::array<double, 4> shares{};
};

/// `nodes` rise, and are at least four.
CubicShares cubic_shares(std::span<const double> nodes, double x);

struct StandardNormal {
    double below = 0;  ///< the probability
    double density = 0;
};

/// Right to 1e-5.
StandardNormal standard_normal(double x);

}  // namespace bitdose::clinic
