// Bremsstrahlung of electrons and positrons, 1 keV to 64 MeV.
#pragma once

#include <array>
#include <cstddef>

#include "model/source.hpp"
#include "physics/medium.hpp"

namespace bitdose::physics {

/// The photon spectrum at one kinetic energy.
class BremsstrahlungSpectrum {
public:
    BremsstrahlungSpectrum(const Medium& medium, model::Particle particle, double energy_mev);

    /// k dSigma/dk for a photon that takes `share`, 0 to 1, of the kinetic energy.
    [[nodiscard]] double scaled_cm2_g(double share) const;

    /// The energy lost to photons under cut_mev.
    [[nodiscard]] double stopping_mev_cm2_g(double cut_mev) const;

private:
    static constexpr std::size_t share_count = 30;

    double energy_mev_;
    std::array<double, share_count> scaled_cm2_g_{};  ///< at the table's shares, and linear between them
};

}  // namespace bitdose::physics
