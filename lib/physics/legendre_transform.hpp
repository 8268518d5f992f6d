// The two Legendre transforms of the Goudsmit-Saunderson series, as small matrices that all materials and energies
// share. docs/methods/scattering.md explains why so few angles and orders are enough.
#pragma once

#include <array>
#include <cstddef>

namespace bitdose::physics::legendre {

/// The values of s = sin(theta / 2) at which a cross section is sampled: Gauss points in each octave.
inline constexpr std::size_t samples_per_octave = 6;
inline constexpr std::size_t sample_count = 18 * samples_per_octave;
using Samples = std::array<double, sample_count>;

struct Quadrature {
    Samples s;
    Samples solid_angles_sr;  ///< weights that give the total cross section
};

const Quadrature& quadrature();

/// The angles at which the distribution is summed, evenly spaced in log tan^2(theta / 2).
inline constexpr std::size_t angles_per_octave = 4;
inline constexpr std::size_t angle_count = 48 * angles_per_octave;
inline constexpr double first_log_tangent = -38 * 0.6931471805599453;
inline constexpr double log_tangent_step = 0.6931471805599453 / angles_per_octave;
using Angles = std::array<double, angle_count>;

/// At each angle, the probability that an isotropic direction lies beyond it.
const Angles& isotropic_tails();

/// A band is a range of orders l: 1 to 8, and then each octave. A few of its orders stand for all.
inline constexpr std::size_t band_count = 18;
inline constexpr std::size_t orders_per_band = 8;
using Orders = std::array<double, orders_per_band>;

struct Band {
    /// For each sample of the cross section, its weight in the integral of 1 - P_l at each order.
    std::array<Orders, sample_count> moments_sr;
    /// For each order, what a Legendre moment of 1 adds to the probability beyond each angle.
    std::array<Angles, orders_per_band> tails;
};

/// Built on first use, from any thread.
const Band& band(std::size_t index);

}  // namespace bitdose::physics::legendre
