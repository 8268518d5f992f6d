#include "clinic/commission/photons/field_edges.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/calculate/delivery.hpp"
#include "clinic/commission/photons/interpolation.hpp"
#include "clinic/domain/machine/head.hpp"

namespace bitdose::clinic {
namespace {

/// `banks_mm` are one layer's. Its open pairs lie side by side, and are alike.
void add_leaf_stops(FieldStops& stops, std::size_t along, const LeafLayer& layer, std::span<const double> banks_mm,
                    const BeamModel& model) {
    const std::size_t pairs = banks_mm.size() / 2;
    const auto is_open = [&](std::size_t pair) { return banks_mm[pair] < banks_mm[pairs + pair]; };
    std::size_t first = 0;
    while (first + 1 < pairs && !is_open(first)) ++first;
    std::size_t end = first + 1;
    while (end < pairs && is_open(end)) ++end;
    stops[along].push_back({.distance_mm = layer.distance_mm,
                            .low_mm = banks_mm[first] - model.leaf_offset_mm,
                            .high_mm = banks_mm[pairs + first] + model.leaf_offset_mm,
                            .is_leaf = true,
                            .is_tip = true});
    if (first == 0 && end == pairs) return;
    const double half_side_mm = leaf_side_mm(layer, model) / 2;
    stops[1 - along].push_back({.distance_mm = layer.distance_mm,
                                .low_mm = layer.boundaries_mm[first] + half_side_mm,
                                .high_mm = layer.boundaries_mm[end] - half_side_mm,
                                .is_leaf = true});
}

/// The edge on one side that hides most, in its own standard deviations.
struct NearestEdge {
    double inside = 1e9;
    double per_sigma = 0;

    void consider(double inside_mm, double per_sigma_mm) {
        if (inside_mm * per_sigma_mm < inside) *this = {inside_mm * per_sigma_mm, per_sigma_mm};
    }
};

}  // namespace

FieldStops field_stops(const Machine& machine, const BeamModel& model, const TankField& field, Shaping shaping) {
    const Collimators& collimators = machine.collimators;
    const Delivery delivery =
        with_leaves_for_missing_jaws(machine, open_tank_field({collimators, model, shaping}, field));
    const FieldSides& jaws_mm = delivery.points.front().jaws_mm;
    FieldStops stops;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const bool has_jaws = collimators.has_jaws_along(axis);
        const double reach_mm = collimators.largest_field_mm[axis] / 2;
        const double low_mm = has_jaws ? std::max(jaws_mm[2 * axis], -reach_mm) : -reach_mm;
        const double high_mm = has_jaws ? std::min(jaws_mm[2 * axis + 1], reach_mm) : reach_mm;
        const double offset_mm = model.jaw_offsets_mm[axis];
        stops[axis].push_back({collimators.jaw_distances_mm[axis], low_mm - offset_mm, high_mm + offset_mm});
    }
    const std::span<const double> leaves_mm = delivery.points.front().leaves_mm;
    const std::vector<LeafBanks> layers = delivery.layers();
    for (std::size_t i = 0; i < layers.size(); ++i) {
        add_leaf_stops(stops, collimators.leaves_travel_along_y ? 1 : 0, collimators.layers[i],
                       leaves_mm.subspan(layers[i].first, 2 * layers[i].pairs), model);
    }
    return stops;
}

// The share M is a difference of normal probabilities. The moments follow from its derivatives by the position, as in
// Tweedie's formula: the mean is sigma^2 M'/M, and the variance sigma^2 + sigma^4 (M'/M)'.
LitPart lit_part(std::span<const StopShadow> shadows, std::span<const EdgeStep> steps, double position_mm,
                 double sigma_mm, double leak) {
    const double variance_mm2 = sigma_mm * sigma_mm;
    double share = 0;
    double slope = 0;
    double bend = 0;
    for (const EdgeStep& step : steps) {
        NearestEdge low;
        NearestEdge high;
        for (const StopShadow& shadow : shadows) {
            const double per_sigma_mm = 1 / std::sqrt(variance_mm2 + shadow.variance_mm2);
            const double step_mm = shadow.step_per_mm * step.behind_mm;
            low.consider(step_mm + position_mm - shadow.low_mm, per_sigma_mm);
            high.consider(step_mm + shadow.high_mm - position_mm, per_sigma_mm);
        }
        const StandardNormal at_low = standard_normal(low.inside);
        const StandardNormal at_high = standard_normal(high.inside);
        share += step.share * (at_low.below + at_high.below - 1);
        slope += step.share * (at_low.density * low.per_sigma - at_high.density * high.per_sigma);
        bend -= step.share * (at_low.density * low.inside * low.per_sigma * low.per_sigma +
                              at_high.density * high.inside * high.per_sigma * high.per_sigma);
    }
    share += leak * (1 - share);
    slope *= 1 - leak;
    bend *= 1 - leak;
    if (share < 1e-6) return {};
    const double pull = slope / share;
    return {share, variance_mm2 * pull, variance_mm2 * std::max(1 + variance_mm2 * (bend / share - pull * pull), 0.0)};
}

}  // namespace bitdose::clinic
