// Collision energy loss of electrons and positrons, 1 keV to 64 MeV.
#pragma once

#include <vector>

#include "model/source.hpp"
#include "physics/medium.hpp"

namespace bitdose::physics {

/// ICRU Report 37, with the density effect of Sternheimer, Seltzer and Berger, Phys. Rev. B 26, 6067.
class CollisionLoss {
public:
    /// Throws BadInput if the mean excitation energy is too low for the density.
    explicit CollisionLoss(const Medium& medium);

    [[nodiscard]] double density_effect(double energy_mev) const;

    /// Counts transfers up to cut_mev; a cut of energy_mev or more gives the unrestricted value.
    [[nodiscard]] double stopping_mev_cm2_g(model::Particle particle, double energy_mev, double cut_mev) const;

private:
    /// One shell. Its energies are squared, in units of the plasma energy.
    struct Oscillator {
        double strength = 0;  ///< its share of the electrons
        double binding2 = 0;
        double shift = 0;  ///< from the binding energy to the resonance
    };

    /// Scales all binding energies alike, until the sum of strength ln(binding2 + shift) has this value.
    void scale_bindings_to(double log_excitation2);

    /// The L^2 at which the sum of strength / (binding2 + L^2) is 1 / (beta gamma)^2, or 0 if there is none.
    [[nodiscard]] double damping2(double momentum2) const;

    double scale_mev_cm2_g_;
    double excitation_mev_;
    double conduction_strength_ = 0;
    std::vector<Oscillator> oscillators_;
};

}  // namespace bitdose::physics
