// The angle through which many elastic collisions turn an electron or positron, 10 keV to 64 MeV.
#pragma once

#include <span>
#include <vector>

#include "model/source.hpp"
#include "physics/elastic.hpp"
#include "physics/medium.hpp"

namespace bitdose::physics {

/// Elastic scattering at one energy, on nuclei and on atomic electrons: Z (Z + 1).
class MultipleScattering {
public:
    MultipleScattering(const Medium& medium, model::Particle particle, double energy_mev);

    /// The inverse of the first transport mean free path.
    [[nodiscard]] double transport_cm2_g() const;

    /// After a path of `strength` transport mean free paths, so that the mean cosine is exp(-strength): for each
    /// probability in `tails`, which fall from 1 to 0, the value of 1 - cos(theta) exceeded with that probability.
    /// It is 0 for the share that meets no atom. Throws std::domain_error unless the strength is finite and at least 0.
    [[nodiscard]] std::vector<double> quantiles(double strength, std::span<const double> tails) const;

private:
    struct Target {
        ElasticCrossSection cross_section;
        double weight_per_gram;  ///< atoms, times (Z + 1) / Z
    };

    std::vector<Target> targets_;
};

}  // namespace bitdose::physics
