// A plan's beam, as the arrays that a caller reads.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "clinic/api/object_handles.hpp"
#include "clinic/domain/plan/beam_rules.hpp"
#include "clinic/domain/wedge_names.hpp"

namespace bitdose::clinic {
namespace {

/// Only where the shorter way would not do.
std::int32_t gantry_direction_of(const std::vector<ControlPoint>& points) {
    std::int32_t direction = BITDOSE_SHORTER_WAY;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const double step_deg = points[i].gantry_deg - points[i - 1].gantry_deg;
        const bool is_plain =
            std::abs(step_deg) <= negligible_deg || (points.size() > few_control_points && std::abs(step_deg) < 180);
        if (is_plain || points[i].meterset_share <= points[i - 1].meterset_share) continue;
        const std::int32_t own = step_deg > 0 ? BITDOSE_CLOCKWISE : BITDOSE_COUNTERCLOCKWISE;
        if (direction == -own) return BITDOSE_SHORTER_WAY;  // no one direction holds, so it will be refused
        direction = own;
    }
    return direction;
}

/// Its causes of refusal, and what the struct's fields after `fractions` hold of it.
std::string not_modelled_or_later_of(const PlanBeam& beam) {
    const Delivery& delivery = beam.delivery;
    std::vector<std::string> causes = beam.not_modelled;
    const auto is_tilted = [](const ControlPoint& point) { return point.pitch_deg != 0 || point.roll_deg != 0; };
    if (delivery.wedge) causes.push_back(name_of(*delivery.wedge));
    if (!beam.kind.fluence_mode.empty())
        causes.push_back(fmt::format("the fluence mode \"{}\"", beam.kind.fluence_mode));
    if (std::ranges::any_of(delivery.points, is_tilted)) causes.emplace_back("a tilt of the table");
    if (const std::optional<ConeChoice>& cone = delivery.cone)
        causes.push_back(fmt::format("the photon cone \"{}\" ({:g} mm)", cone->name, cone->diameter_mm));
    if (delivery.leaves_travel_along_y) causes.emplace_back("leaves along Y");
    if (!delivery.tray.blocks.empty()) causes.emplace_back("a block in a photon beam");
    return fmt::format("{}", fmt::join(causes, "; "));
}

template <class Value>
const Value* first_or_null(const std::vector<Value>& values) {
    return values.empty() ? nullptr : values.data();
}

}  // namespace

BeamArrays::BeamArrays(const PlanBeam& beam)
    : not_modelled(fmt::format("{}", fmt::join(beam.not_modelled, "; "))),
      not_modelled_or_later(not_modelled_or_later_of(beam)) {
    const std::optional<Wedge>& wedge = beam.delivery.wedge;
    for (const ControlPoint& point : beam.delivery.points) {
        if (wedge && wedge->type == WedgeType::motorised) wedge_positions.push_back(point.is_wedge_out ? 0 : 1);
        meterset_weights.push_back(point.meterset_share);
        std::ranges::copy(point.isocentre_mm, std::back_inserter(isocentre_mm));
        gantry_deg.push_back(point.gantry_deg);
        collimator_deg.push_back(point.collimator_deg);
        couch_deg.push_back(point.couch_deg);
        pitch_deg.push_back(point.pitch_deg);
        roll_deg.push_back(point.roll_deg);
        std::ranges::copy(point.jaws_mm, std::back_inserter(jaws_mm));
        std::ranges::copy(point.leaves_mm, std::back_inserter(leaves_mm));
        ssd_mm.push_back(point.ssd_mm);
    }
    for (const std::vector<double>& layer : beam.delivery.leaf_boundaries_mm)
        std::ranges::copy(layer, std::back_inserter(leaf_boundaries_mm));
    for (const Block& block : beam.delivery.tray.blocks) {
        block_corner_counts.push_back(block.outline_mm.size() / 2);
        block_flags.push_back((block.is_aperture ? BITDOSE_BLOCK_APERTURE : 0) |
                              (block.is_divergent ? 0 : BITDOSE_BLOCK_PARALLEL));
        block_transmissions.push_back(block.transmission.value_or(by_material));
        block_thicknesses_mm.push_back(block.thickness_mm);
        std::ranges::copy(block.outline_mm, std::back_inserter(block_corners_mm));
        if (!block.transmission) block_material = block.material;
    }
}

bitdose_plan_beam view_of(const PlanBeam& beam, const BeamArrays& arrays) {
    const Delivery& delivery = beam.delivery;
    bitdose_plan_beam view{};
    view.number = beam.number;
    view.particle = beam.kind.radiation == Radiation::photon ? BITDOSE_PHOTON : BITDOSE_ELECTRON;
    view.name = beam.name.c_str();
    view.machine_name = beam.machine_name.c_str();
    view.delivery_type = beam.delivery_type.c_str();
    view.patient_position = delivery.patient_position.c_str();
    view.not_modelled = arrays.not_modelled.c_str();
    view.energy = beam.kind.nominal_energy;
    view.is_filter_free = beam.kind.is_filter_free ? 1 : 0;
    view.gantry_direction = gantry_direction_of(delivery.points);
    view.source_axis_mm = beam.source_axis_mm;
    view.point_count = delivery.points.size();
    view.meterset_weights = first_or_null(arrays.meterset_weights);
    view.isocentre_mm = first_or_null(arrays.isocentre_mm);
    view.gantry_deg = first_or_null(arrays.gantry_deg);
    view.collimator_deg = first_or_null(arrays.collimator_deg);
    view.couch_deg = first_or_null(arrays.couch_deg);
    view.jaws_mm = first_or_null(arrays.jaws_mm);
    view.leaves_mm = first_or_null(arrays.leaves_mm);
    view.ssd_mm = first_or_null(arrays.ssd_mm);
    view.leaves_per_point = delivery.points.empty() ? 0 : delivery.points.front().leaves_mm.size();
    for (std::size_t i = 0; i < std::min(delivery.leaf_boundaries_mm.size(), std::size(view.pair_counts)); ++i)
        view.pair_counts[i] = delivery.leaf_boundaries_mm[i].size() - 1;
    view.leaf_boundaries_mm = first_or_null(arrays.leaf_boundaries_mm);
    view.applicator = (delivery.cone ? delivery.cone->name : beam.kind.applicator_name).c_str();
    std::ranges::copy(beam.kind.applicator_mm, std::begin(view.applicator_mm));
    view.cutout_point_count = delivery.cutout_mm.size() / 2;
    view.cutout_mm = first_or_null(delivery.cutout_mm);
    view.bolus_count = beam.bolus_numbers.size();
    view.bolus_numbers = first_or_null(beam.bolus_numbers);
    view.wedge_name = "";
    if (const std::optional<Wedge>& wedge = delivery.wedge) {
        view.wedge_type = BITDOSE_PHYSICAL_WEDGE + static_cast<std::int32_t>(wedge->type);
        view.wedge_name = wedge->name.c_str();
        view.wedge_angle_deg = wedge->angle_deg;
        view.wedge_orientation_deg = wedge->orientation_deg;
        view.wedge_tray_mm = wedge->tray_mm;
        view.wedge_positions = first_or_null(arrays.wedge_positions);
    }
    view.fluence_mode = beam.kind.fluence_mode.c_str();
    view.pitch_deg = first_or_null(arrays.pitch_deg);
    view.roll_deg = first_or_null(arrays.roll_deg);
    view.cone_mm = delivery.cone ? delivery.cone->diameter_mm : 0;
    view.leaves_travel_along_y = delivery.leaves_travel_along_y ? 1 : 0;
    view.blocks_hang_below = delivery.tray.holds_below ? 1 : 0;
    view.block_tray_mm = delivery.tray.distance_mm;
    view.tray_factor = delivery.tray.factor;
    view.block_material = arrays.block_material.c_str();
    view.block_count = delivery.tray.blocks.size();
    view.block_corner_counts = first_or_null(arrays.block_corner_counts);
    view.block_flags = first_or_null(arrays.block_flags);
    view.block_transmissions = first_or_null(arrays.block_transmissions);
    view.block_thicknesses_mm = first_or_null(arrays.block_thicknesses_mm);
    view.block_corners_mm = first_or_null(arrays.block_corners_mm);
    return view;
}

}  // namespace bitdose::clinic
