#include "physics/source_summary.hpp"

#include <algorithm>
#include <cmath>

#include "model/errors.hpp"
#include "physics/constants.hpp"

namespace bitdose::physics {
namespace {

struct GrowingSummary : SourceSummary {
    void note_extremes(model::Particle particle, double energy_mev, double weight) {
        double& highest_mev = particle == model::Particle::photon ? highest_photon_mev : highest_charged_mev;
        highest_mev = std::max(highest_mev, energy_mev);
        const bool is_positron = particle == model::Particle::positron;
        has_positrons = has_positrons || is_positron;
        highest_weighted_mev =
            std::max(highest_weighted_mev, weight * (energy_mev + (is_positron ? 2 * electron_mass_mev : 0)));
    }

    void add(const model::Emission& emission, double share) {
        double highest_mev = emission.energy_mev + model::energy_spread_sigmas * emission.energy_sigma_mev;
        double mean_mev = emission.energy_mev;
        if (!emission.weights.empty()) {
            double total = 0;
            double moment_mev = 0;
            for (std::size_t bin = 0; bin < emission.weights.size(); ++bin) {
                if (emission.weights[bin] > 0) highest_mev = emission.edges_mev[bin + 1];
                total += emission.weights[bin];
                moment_mev += emission.weights[bin] * (emission.edges_mev[bin] + emission.edges_mev[bin + 1]) / 2;
            }
            mean_mev = moment_mev / total;
        }
        note_extremes(emission.particle, highest_mev, 1);
        mean_weighted_mev += share * mean_mev;
        mean_weight += share;
    }

    void add(const model::Beam& beam, double share) {
        add(beam.emission, share);
        const double side_mm =
            std::min(beam.field_mm[0] + 2 * beam.spot_sigma_mm[0], beam.field_mm[1] + 2 * beam.spot_sigma_mm[1]);
        narrowest_mm = std::min(narrowest_mm, side_mm);
        if (beam.emission.particle == model::Particle::photon) return;
        narrowest_charged_mm = std::min(narrowest_charged_mm, side_mm);
        const model::Vector& direction = beam.source_distance_mm > 0 ? beam.axis : beam.direction;
        if (std::ranges::all_of(direction, [](double cosine) { return std::abs(cosine) < 0.98; }))
            has_slanting_charged = true;
    }

    void add(const model::Volume& volume, double share) { add(volume.emission, share); }

    void add(const model::ParticleList& list, double share) {
        const double each = share / static_cast<double>(list.particles->size());
        for (const model::ListedParticle& listed : *list.particles) {
            const double weight = listed.weight * weight_per_history(list);
            note_extremes(listed.particle, listed.energy_mev, weight);
            mean_weighted_mev += each * weight * listed.energy_mev;
            mean_weight += each * weight;
        }
    }
};

}  // namespace

SourceSummary summarise(const std::vector<model::Source>& sources) {
    double total = 0;
    for (const model::Source& source : sources) total += source.weight;
    GrowingSummary summary;
    for (const model::Source& source : sources)
        if (source.weight > 0)
            std::visit([&](const auto& shape) { summary.add(shape, source.weight / total); }, source.shape);
    if (!(summary.mean_weighted_mev > 1e-15 && summary.highest_weighted_mev < 1e15))
        throw BadInput("weights: a history's weight times its energy must be from 1e-15 to 1e15 MeV");
    return summary;
}

double weight_per_history(const model::ParticleList& list) {
    return static_cast<double>(list.particles->size()) / static_cast<double>(list.original_histories);
}

}  // namespace bitdose::physics
