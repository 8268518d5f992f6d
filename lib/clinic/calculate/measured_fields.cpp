// The simple fields that commissioning measures.
#include <algorithm>

#include "clinic/calculate/delivery.hpp"
#include "clinic/domain/plan/fields.hpp"

namespace bitdose::clinic {
namespace {

/// Every second pair stands `stagger_mm` farther along its travel.
std::vector<double> straight_banks(const Collimators& collimators, double first_mm, double second_mm,
                                   double stagger_mm) {
    std::vector<double> leaves_mm;
    for (const LeafLayer& layer : collimators.layers) {
        for (const double bank_mm : {first_mm, second_mm}) {
            for (std::size_t pair = 0; pair + 1 < layer.boundaries_mm.size(); ++pair) {
                leaves_mm.push_back(bank_mm + (pair % 2 == 0 ? -stagger_mm : stagger_mm) / 2);
            }
        }
    }
    return leaves_mm;
}

/// How far the leaves can travel from the axis.
double leaf_reach_mm(const Collimators& collimators) {
    return collimators.largest_field_mm[collimators.leaves_travel_along_y ? 1 : 0] / 2;
}

/// The pairs beyond the field close, at one side, to make its ends.
void close_leaves_beyond(const Collimators& collimators, std::span<const LeafBanks> layers, ControlPoint& point,
                         const std::array<double, 4>& field_mm) {
    const std::array<double, 4> sides_mm = by_travel(collimators.leaves_travel_along_y, field_mm);
    for (const auto& [boundaries_mm, first, pairs] : layers) {
        for (std::size_t pair = 0; pair < pairs; ++pair) {
            if (boundaries_mm[pair + 1] > sides_mm[2] && boundaries_mm[pair] < sides_mm[3]) continue;
            point.leaves_mm[first + pair] = point.leaves_mm[first + pairs + pair] = -leaf_reach_mm(collimators);
        }
    }
}

void close_leaves_for_missing_jaws(const Collimators& collimators, Delivery& delivery) {
    if (collimators.has_jaws_along(collimators.leaves_travel_along_y ? 0 : 1)) return;
    const std::vector<LeafBanks> layers = delivery.layers();
    for (ControlPoint& point : delivery.points) close_leaves_beyond(collimators, layers, point, point.jaws_mm);
}

Delivery with_leaves(const Machine& machine, Delivery field, const std::vector<double>& first_mm,
                     const std::vector<double>& last_mm) {
    for (const LeafLayer& layer : machine.collimators.layers) field.leaf_boundaries_mm.push_back(layer.boundaries_mm);
    field.leaves_travel_along_y = machine.collimators.leaves_travel_along_y;
    field.points.front().leaves_mm = first_mm;
    field.points.back().leaves_mm = last_mm;
    close_leaves_for_missing_jaws(machine.collimators, field);
    return field;
}

}  // namespace

Delivery rectangular_field(const Machine& machine, const std::array<double, 2>& field_mm, double ssd_mm,
                           FieldEdges edges) {
    const auto [x_mm, y_mm] = field_mm;
    return field_between(machine, {-x_mm / 2, x_mm / 2, -y_mm / 2, y_mm / 2}, ssd_mm, edges);
}

Delivery field_between(const Machine& machine, const std::array<double, 4>& sides_mm, double ssd_mm, FieldEdges edges) {
    ControlPoint point;
    point.isocentre_mm = {0, machine.collimators.isocentre_mm - ssd_mm, 0};
    point.jaws_mm = sides_mm;
    Delivery field;
    field.points.assign(2, point);
    field.points.back().meterset_share = 1;
    if (edges == FieldEdges::jaws) return field;
    const std::array<double, 4> banks_mm = by_travel(machine.collimators.leaves_travel_along_y, sides_mm);
    const std::vector<double> leaves_mm = straight_banks(machine.collimators, banks_mm[0], banks_mm[1], 0);
    return with_leaves(machine, field, leaves_mm, leaves_mm);
}

Delivery leaves_within_jaws(const Machine& machine, const std::array<double, 4>& sides_mm,
                            const std::array<double, 4>& jaws_mm, double ssd_mm) {
    Delivery field = field_between(machine, sides_mm, ssd_mm, FieldEdges::leaves_and_jaws);
    for (ControlPoint& point : field.points) {
        point.jaws_mm = jaws_mm;
        close_leaves_beyond(machine.collimators, field.layers(), point, sides_mm);
    }
    return field;
}

Delivery leaf_gap(const Machine& machine, const std::array<double, 2>& field_mm, double ssd_mm, double x1_mm,
                  double x2_mm) {
    const std::vector<double> leaves_mm = straight_banks(machine.collimators, x1_mm, x2_mm, 0);
    return with_leaves(machine, rectangular_field(machine, field_mm, ssd_mm), leaves_mm, leaves_mm);
}

Delivery sweeping_gap(const Machine& machine, const std::array<double, 2>& field_mm, double ssd_mm, double gap_mm,
                      double travel_mm, double stagger_mm) {
    const auto gap_at = [&](double centre_mm) {
        return straight_banks(machine.collimators, centre_mm - gap_mm / 2, centre_mm + gap_mm / 2, stagger_mm);
    };
    return with_leaves(machine, rectangular_field(machine, field_mm, ssd_mm), gap_at(-travel_mm / 2),
                       gap_at(travel_mm / 2));
}

Delivery with_leaves_for_missing_jaws(const Machine& machine, Delivery delivery) {
    const Collimators& collimators = machine.collimators;
    if (!delivery.leaf_boundaries_mm.empty() || (collimators.has_x_jaws && collimators.has_y_jaws)) return delivery;
    for (const LeafLayer& layer : collimators.layers) delivery.leaf_boundaries_mm.push_back(layer.boundaries_mm);
    delivery.leaves_travel_along_y = collimators.leaves_travel_along_y;
    const double reach_mm = leaf_reach_mm(collimators);
    for (ControlPoint& point : delivery.points) {
        const std::array<double, 4> banks_mm = by_travel(collimators.leaves_travel_along_y, point.jaws_mm);
        point.leaves_mm = straight_banks(collimators, std::clamp(banks_mm[0], -reach_mm, reach_mm),
                                         std::clamp(banks_mm[1], -reach_mm, reach_mm), 0);
    }
    close_leaves_for_missing_jaws(collimators, delivery);
    return delivery;
}

}  // namespace bitdose::clinic
