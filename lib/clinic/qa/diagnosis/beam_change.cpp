#include "clinic/qa/diagnosis/beam_change.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/base/failure.hpp"
#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/machine/wedges.hpp"
#include "clinic/domain/plan/wedged_delivery.hpp"

namespace bitdose::clinic {
namespace {

/// Two that would come closer than `least_gap_mm` stop at that.
void open_pair(double& low_mm, double& high_mm, std::span<const double> amounts_mm, double least_gap_mm) {
    least_gap_mm = std::min(least_gap_mm, high_mm - low_mm);
    low_mm -= amounts_mm[0];
    high_mm += amounts_mm[1];
    if (high_mm - low_mm >= least_gap_mm) return;
    low_mm = (low_mm + high_mm - least_gap_mm) / 2;
    high_mm = low_mm + least_gap_mm;
}

void open_leaves(ControlPoint& point, const Delivery& delivery, std::span<const double> amounts_mm) {
    for (const auto& [boundaries_mm, first, pairs] : delivery.layers()) {
        for (std::size_t i = first; i < first + pairs; ++i)
            open_pair(point.leaves_mm[i], point.leaves_mm[i + pairs], amounts_mm, 0);
    }
}

/// It goes no further than to the leaf that it faces. Where that stands still too, the whole pair has stuck.
void move_leaf(Delivery& delivery, const BeamChange& change, double amount_mm) {
    const std::size_t pairs = delivery.leaf_boundaries_mm.front().size() - 1;
    const std::size_t facing = (change.leaf + pairs) % (2 * pairs);
    const auto holds_it = [&, first_mm = delivery.points.front().leaves_mm[facing]](const ControlPoint& point) {
        return point.leaves_mm[facing] == first_mm;
    };
    const bool frees_both = change.path == LeafPath::neighbours && std::ranges::all_of(delivery.points, holds_it);
    for (ControlPoint& point : delivery.points) {
        if (frees_both) point.leaves_mm[facing] = place_on_path_mm(point, pairs, facing, change.path);
        const double place_mm = place_on_path_mm(point, pairs, change.leaf, change.path) + amount_mm;
        point.leaves_mm[change.leaf] = change.leaf < pairs ? std::min(place_mm, point.leaves_mm[facing])
                                                           : std::max(place_mm, point.leaves_mm[facing]);
    }
}

Delivery with_changed_wedge(Delivery delivery, const WedgeChange& change) {
    delivery = without_sweep(std::move(delivery));
    if (!delivery.wedge) return delivery;
    Wedge& wedge = *delivery.wedge;
    wedge.orientation_deg = std::fmod(wedge.orientation_deg + change.turn_deg, 360);
    if (change.angle_deg) wedge = {wedge.type, change.name, *change.angle_deg, wedge.orientation_deg};
    if (change.angle_deg == 0.0) delivery.wedge.reset();
    return delivery;
}

void add_wedge_changes(std::vector<BeamChange>& changes, const DeliveredBeam& beam, const Wedge& own) {
    std::vector<WedgeChange> others{{.turn_deg = 180}, {.angle_deg = 0}};
    if (own.type == WedgeType::dynamic) {
        for (const double angle_deg : {10, 15, 20, 25, 30, 45, 60}) {
            if (angle_deg != own.angle_deg) others.push_back({.angle_deg = angle_deg});
        }
    } else if (own.type == WedgeType::physical) {
        others.insert(others.end(), {{.turn_deg = 90}, {.turn_deg = 270}});
        for (const WedgeFilter& filter : beam.model.wedges) {
            if (&filter != &wedge_filter_for(beam.model, own))
                others.push_back({.angle_deg = filter.angle_deg, .name = wedge_of(filter).name});
        }
    }
    for (const WedgeChange& other : others) {
        if (fault_of([&] { with_wedge_of(beam.model, with_changed_wedge(beam.delivery, other)); }).empty())
            changes.push_back({.kind = BeamChange::Kind::wedge, .wedge = other});
    }
}

}  // namespace

double place_on_path_mm(const ControlPoint& point, std::size_t pairs, std::size_t leaf, LeafPath path) {
    if (path != LeafPath::neighbours) return path == LeafPath::still ? 0 : point.leaves_mm[leaf];
    const std::size_t pair = leaf < pairs ? leaf : leaf - pairs;
    return (point.leaves_mm[pair == 0 ? leaf : leaf - 1] + point.leaves_mm[pair + 1 == pairs ? leaf : leaf + 1]) / 2;
}

bool has_leaves(const DeliveredBeam& beam) {
    return !beam.model.applicator && !beam.delivery.leaf_boundaries_mm.empty();
}

std::size_t BeamChange::amount_count() const {
    if (kind == Kind::energy || kind == Kind::wedge) return 0;
    if (kind == Kind::isocentre) return 3;
    return is_turn() || kind == Kind::leaf ? 1 : 2;
}

std::vector<std::vector<double>> BeamChange::first_guesses() const {
    if (is_of_jaws()) return {{0, 0}, {-20, 0}, {0, -20}};
    if (kind == Kind::collimator) return {{0}, {-30}, {30}, {90}};
    return {std::vector<double>(amount_count())};
}

std::vector<BeamChange> changes_to_try(const Machine& machine, const DeliveredBeam& beam) {
    using enum BeamChange::Kind;
    std::vector<BeamChange> changes{{isocentre}, {collimator}, {gantry}, {couch}};
    if (has_leaves(beam)) changes.push_back({leaves});
    if (!beam.model.applicator && machine.collimators.has_x_jaws) changes.push_back({x_jaws});
    if (!beam.model.applicator && machine.collimators.has_y_jaws) changes.push_back({y_jaws});
    if (beam.delivery.wedge) add_wedge_changes(changes, beam, *beam.delivery.wedge);
    const BeamKind own = kind_of(beam.model);
    for (const BeamModel& model : machine.beams) {
        const BeamKind other{.radiation = model.radiation,
                             .nominal_energy = model.nominal_energy,
                             .is_filter_free = model.is_filter_free,
                             .applicator_mm = own.applicator_mm,
                             .fluence_mode = model.fluence_mode};
        if (other.radiation == own.radiation && other != own &&
            fault_of([&] { with_wedge_of(beam_model_for(machine, other), beam.delivery); }).empty())
            add_once(changes, {energy, other});
    }
    return changes;
}

DeliveredBeam changed(DeliveredBeam beam, const Machine& machine, const BeamChange& change,
                      std::span<const double> amounts) {
    using enum BeamChange::Kind;
    constexpr double least_field_mm = 1;
    beam.logged.reset();
    if (change.kind == energy) beam.model = beam_model_for(machine, change.energy);
    const std::optional<Delivery> swept =
        beam.delivery.wedge && beam.delivery.wedge->is_swept ? std::optional(beam.delivery) : std::nullopt;
    beam.delivery = with_changed_wedge(std::move(beam.delivery), change.wedge);
    if (change.kind == leaf) move_leaf(beam.delivery, change, amounts[0]);
    for (ControlPoint& point : beam.delivery.points) {
        for (std::size_t i = 0; i < 3 && change.kind == isocentre; ++i) point.isocentre_mm[i] += amounts[i];
        if (change.kind == collimator) point.collimator_deg += amounts[0];
        if (change.kind == gantry) point.gantry_deg += amounts[0];
        if (change.kind == couch) point.couch_deg += amounts[0];
        if (change.kind == leaves) open_leaves(point, beam.delivery, amounts);
        if (change.kind == x_jaws) open_pair(point.jaws_mm[0], point.jaws_mm[1], amounts, least_field_mm);
        if (change.kind == y_jaws) open_pair(point.jaws_mm[2], point.jaws_mm[3], amounts, least_field_mm);
    }
    // Jaws that the table does not cover stay as they were.
    if (swept && !fault_of([&] { beam.delivery = with_wedge_of(beam.model, beam.delivery); }).empty())
        beam.delivery = *swept;
    return beam;
}

}  // namespace bitdose::clinic
