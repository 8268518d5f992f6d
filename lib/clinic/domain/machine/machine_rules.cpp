#include "clinic/domain/machine/machine_rules.hpp"

#include <algorithm>
#include <set>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/machine/wedges.hpp"
#include "support/refusal.hpp"

namespace bitdose::clinic {
namespace {

/// `place` is such as "layers[0].".
void check_leaf_layer(const std::string& place, const LeafLayer& layer, const Range& distances) {
    double narrowest_mm = limits::field_position.most;
    for (std::size_t i = 1; i < layer.boundaries_mm.size(); ++i) {
        narrowest_mm = std::min(narrowest_mm, layer.boundaries_mm[i] - layer.boundaries_mm[i - 1]);
    }
    if (narrowest_mm <= 0) throw BadInput(place + "boundaries_mm", "must rise");
    require_each_within(place + "boundaries_mm", layer.boundaries_mm, limits::field_position);
    require_within(place + "distance_mm", layer.distance_mm, distances);
    require_within(place + "tip_radius_mm", layer.tip_radius_mm, {layer.height_mm / 2, layer.distance_mm, "mm"});
    require_within(place + "side_mm", layer.side_mm, {0, narrowest_mm, "mm, the narrowest leaf"});
}

void check_cones_and_tray(const Collimators& collimators) {
    double lowest_mm = std::ranges::max(collimators.jaw_distances_mm);
    for (const LeafLayer& layer : collimators.layers) lowest_mm = std::max(lowest_mm, layer.distance_mm);
    const Range below{lowest_mm, collimators.isocentre_mm - 1, "mm, below the jaws and the leaves"};
    require_zero_or_within("block_tray_mm", collimators.block_tray_mm, below);
    if (!collimators.cones) return;
    const ConeSet& cones = *collimators.cones;
    require_within("cones.distance_mm", cones.distance_mm, {lowest_mm + cones.height_mm, below.most, below.unit});
    std::set<std::string> names;
    for (const ConeSize& size : cones.sizes) {
        for (const std::string& name : size.names) {
            if (!names.insert(caseless(name)).second)
                throw BadInput("cones.sizes", fmt::format("the name \"{}\" is given twice", name));
        }
    }
}

void require_one_for_each(const std::string& field, std::size_t count, std::size_t wanted, std::string_view owner) {
    if (count != wanted)
        throw BadInput(field, fmt::format("expected {}, one for each {}, not {}", wanted, owner, count));
}

/// Returns its highest energy.
double checked_top_mev(const std::string& place, const Spectrum& spectrum) {
    if (spectrum.edges_mev.empty()) {
        const double spread_mev = 4 * spectrum.energy_sigma_mev;  // where the engine cuts the Gaussian off
        if (spread_mev >= spectrum.energy_mev)
            throw BadInput(place + "energy_sigma_mev", "spreads the energy down to 0");
        return spectrum.energy_mev + spread_mev;
    }
    require_rising(place + "spectrum.edges_mev", spectrum.edges_mev);
    require_one_for_each(place + "spectrum.weights", spectrum.weights.size(), spectrum.edges_mev.size() - 1,
                         "bin of edges_mev");
    std::size_t top = spectrum.weights.size();
    while (top > 0 && spectrum.weights[top - 1] == 0) --top;
    if (top == 0) throw BadInput(place + "spectrum.weights", "all are 0");
    return spectrum.edges_mev[top];
}

void check_emitter(const std::string& place, const Emitter& emitter, double highest_collimator_mm) {
    const std::vector<double>& radii_mm = emitter.radii_mm;
    const std::vector<double>& scales = emitter.energy_scales;
    require_one_for_each(place + "relative_fluences", emitter.relative_fluences.size(), radii_mm.size(), "radius");
    if (!scales.empty()) require_one_for_each(place + "energy_scales", scales.size(), radii_mm.size(), "radius");
    const double top_mev = checked_top_mev(place, emitter.spectrum);
    if (emitter.fluence_per_mm2_mu == 0) return;
    if (!limits::energy.holds(top_mev) ||
        top_mev * (scales.empty() ? 1 : std::ranges::max(scales)) > limits::energy.most) {
        throw BadInput(place.substr(0, place.size() - 1), "its highest energy is outside " + to_text(limits::energy));
    }
    if (emitter.fluence_per_mm2_mu < limits::fluence.least)
        throw BadInput(place + "fluence_per_mm2_gy", "is too small; give 0");
    if (!emitter.scatter || emitter.scatter->origin != ScatterOrigin::scraper) {
        require_within(place + "distance_mm", emitter.distance_mm,
                       {0, highest_collimator_mm - 10, "mm, above all collimators"});
    }
    if (radii_mm.empty()) return;
    require_rising(place + "radii_mm", radii_mm);
    if (radii_mm.front() != 0 || radii_mm.back() < 1)
        throw BadInput(place + "radii_mm", "must run from 0 to at least 1 mm");
    if (std::ranges::max(emitter.relative_fluences) < 1e-6) throw BadInput(place + "relative_fluences", "all are 0");
}

void check_scatter(const std::string& place, const Emitter& emitter, const std::optional<Applicator>& applicator) {
    if (!emitter.scatter) return;
    if (!applicator) throw BadInput(place + "scatter", "needs an applicator");
    if (emitter.sigma_mm != std::array<double, 2>{} || !emitter.radii_mm.empty() || emitter.aperture_transmission != 0)
        throw BadInput(place + "scatter", "goes with a sigma_mm of 0, and no radii_mm or aperture_transmission");
    if (emitter.scatter->origin == ScatterOrigin::edge) return;
    require_each_within(place + "scatter.scraper_mm", emitter.scatter->scraper_mm,
                        {1, limits::scraper_side.most, "mm"});
    if (emitter.scatter->origin == ScatterOrigin::scraper)
        require_within(place + "distance_mm", emitter.distance_mm,
                       {20, applicator->distance_mm - 10, "mm, above the insert"});
}

}  // namespace

void check_collimators(const Collimators& collimators) {
    const Range distances{0, collimators.isocentre_mm - 1, "mm, between the target and the isocentre"};
    require_each_within("jaw_distances_mm", collimators.jaw_distances_mm, distances);
    require_zero_or_within("applicator_size_distance_mm", collimators.applicator_size_distance_mm,
                           {collimators.isocentre_mm / 2, collimators.isocentre_mm, "mm"});
    for (std::size_t i = 0; i < collimators.layers.size(); ++i) {
        check_leaf_layer(indexed("layers", i) + ".", collimators.layers[i], distances);
    }
    check_cones_and_tray(collimators);
    if (collimators.layers.empty() && !(collimators.has_x_jaws && collimators.has_y_jaws)) {
        throw BadInput("layers", "a head that lacks jaws needs leaves");
    }
}

void check_beam_model(const BeamModel& model, const Collimators& collimators) {
    if (model.applicator) {
        require_within(
            "applicator.distance_mm", model.applicator->distance_mm,
            {std::ranges::max(collimators.jaw_distances_mm), collimators.isocentre_mm, "mm, below the jaws"});
        require_zero_or_within("applicator.jaws_distance_mm", model.applicator->jaws_distance_mm,
                               {std::ranges::max(collimators.jaw_distances_mm), model.applicator->distance_mm - 1,
                                "mm, between the jaws and the insert"});
    }
    for (const auto& [key, span] :
         {std::pair{"measured_fields_mm", model.measured_fields_mm}, {"measured_ssds_mm", model.measured_ssds_mm}}) {
        if (span[0] > span[1]) throw BadInput(key, "the smaller must come first");
    }
    std::set<double> corrected_mm;
    for (const ConeCorrection& correction : model.cone_corrections) {
        if (!corrected_mm.insert(correction.diameter_mm).second)
            throw BadInput("cone_corrections", fmt::format("{:g} mm is given twice", correction.diameter_mm));
    }
    const auto emits = [](const Emitter& emitter) { return emitter.fluence_per_mm2_mu > 0; };
    const auto count = static_cast<std::uint64_t>(std::ranges::count_if(model.emitters, emits));
    if (count == 0 || count > limits::most_emitters) {
        throw BadInput("emitters",
                       fmt::format("needs one with a fluence above 0, and at most {}", limits::most_emitters));
    }
    double highest_mm = std::ranges::min(collimators.jaw_distances_mm);
    for (const LeafLayer& layer : collimators.layers) highest_mm = std::min(highest_mm, layer.distance_mm);
    for (std::size_t i = 0; i < model.emitters.size(); ++i) {
        check_emitter(indexed("emitters", i) + ".", model.emitters[i], highest_mm);
        check_scatter(indexed("emitters", i) + ".", model.emitters[i], model.applicator);
    }
    check_wedges(model, collimators);
}

}  // namespace bitdose::clinic
