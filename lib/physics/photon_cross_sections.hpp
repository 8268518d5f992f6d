// Photon interactions, 1 keV to 64 MeV.
#pragma once

#include <vector>

#include "physics/medium.hpp"

namespace bitdose::physics {

struct Attenuation {
    double compton_cm2_g = 0;
    double pair_cm2_g = 0;  ///< with triplets
    double photoelectric_cm2_g = 0;
    double rayleigh_cm2_g = 0;
};

Attenuation attenuation(const Medium& medium, double energy_mev);

/// One element's K fluorescence.
struct Fluorescence {
    double probability = 0;  ///< for each photoelectric absorption in the medium
    double line_mev = 0;     ///< the mean of its K lines
};

/// For each element whose K edge lies between 1 keV and energy_mev.
std::vector<Fluorescence> k_fluorescence(const Medium& medium, double energy_mev);

/// Binding's effect on scattering, by the momentum transfer 2 E sin(theta / 2), in MeV/c.
class FormFactors {
public:
    explicit FormFactors(const Medium& medium);

    /// S over Z, averaged over the electrons: 0 at no transfer, 1 for free electrons.
    [[nodiscard]] double incoherent(double transfer_mev) const;

    /// F squared, summed over the atoms, relative to its value at no transfer.
    [[nodiscard]] double coherent_squared(double transfer_mev) const;

private:
    // The powers of the two that are nearly straight between knots.
    std::vector<double> incoherent_root_;  ///< 1/2
    std::vector<double> coherent_root_;    ///< -1/8
};

/// The relative probability that the electron of a pair takes `share`, 0 to 1, of the kinetic energy.
class PairSpectrum {
public:
    explicit PairSpectrum(const Medium& medium);
    [[nodiscard]] double density(double photon_mev, double share) const;

private:
    double screening_mev_ = 0;  ///< 136 m / Z^(1/3)
    double offset_ = 0;         ///< 4/3 ln Z, and four times the Coulomb correction
};

}  // namespace bitdose::physics
