// Collision energy loss of electrons and positrons, 1 keV to 64 MeV.
#pragma once

#include "model/source.hpp"
#include "physics/medium.hpp"

namespace bitdose::physics {

class CollisionLoss {
public:
    explicit CollisionLoss(const Medium& medium);

    [[nodiscard]] double density_effect(double energy_mev) const;

    /// Counts transfers up to cut_mev; a cut of energy_mev or more gives the unrestricted value.
    [[nodiscard]] double stopping_mev_cm2_g(model::Particle particle, double energy_mev, double cut_mev) const;
};

}  // namespace bitdose::physics
