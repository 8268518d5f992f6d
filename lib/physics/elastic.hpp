// One elastic collision of an electron or positron with an atom. docs/methods/scattering.md has the formulas.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "model/source.hpp"

namespace bitdose::physics {

/// The screened Mott cross section of a point nucleus: Z^2, without the atom's electrons as targets.
/// Angles are given as s = sin(theta / 2).
class ElasticCrossSection {
public:
    /// Throws std::domain_error for a photon, or outside Z = 1 to 92 and 5 keV to 128 MeV.
    ElasticCrossSection(int atomic_number, model::Particle particle, double energy_mev);

    /// Mott's cross section over Rutherford's.
    [[nodiscard]] double mott_ratio(double s) const;

    /// Adds `weight` times the cross section at each s to the sums.
    void add_cm2_sr(double weight, std::span<const double> s, std::span<double> sums) const;

    /// The integrals of 1 - P_1 and 1 - P_2 over the cross section.
    [[nodiscard]] std::array<double, 2> transport_cm2() const;

    static constexpr std::size_t mott_terms = 19;

private:
    std::array<double, mott_terms> mott_{};  ///< the ratio's powers of s
    double screening_ = 0;                   ///< eta
    double rutherford_cm2_sr_ = 0;           ///< unscreened, at 180 degrees
};

}  // namespace bitdose::physics
