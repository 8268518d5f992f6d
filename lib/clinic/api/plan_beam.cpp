// A plan's beam, from a caller's arrays.
#include <fmt/format.h>

#include "clinic/api/arrays.hpp"
#include "clinic/api/object_handles.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/plan/beam_rules.hpp"
#include "clinic/domain/plan/cones_and_blocks.hpp"
#include "clinic/domain/plan/wedge_rules.hpp"

namespace bitdose::clinic {
namespace {

/// `width` numbers for each control point; none where the array is null.
std::span<const double> point_column(const bitdose_plan_beam& given, const double* values, std::size_t width,
                                     std::string_view name) {
    return finite_values(values, values == nullptr ? 0 : given.point_count * width, name);
}

/// Without a direction, the shorter way is taken only where no one could have meant the longer.
void check_way_is_plain(double stated_deg, double shorter_deg, bool is_gantry, std::size_t point_count,
                        std::string_view name) {
    if (is_gantry && point_count <= few_control_points && std::abs(stated_deg) > negligible_deg)
        refuse_field("gantry_direction", "is needed for an arc of up to {} control points", few_control_points);
    const bool is_whole_turn = std::abs(shorter_deg) <= negligible_deg && point_count <= few_control_points;
    if (std::abs(stated_deg) >= 180 && (std::abs(shorter_deg) >= 90 || is_whole_turn))
        refuse_field(name, "turns by {:g} degrees at once, which may be either way; add control points", stated_deg);
}

void take_angles(std::vector<ControlPoint>& points, double ControlPoint::*angle, std::span<const double> given_deg,
                 int direction, std::string_view name) {
    const bool is_gantry = angle == &ControlPoint::gantry_deg;
    double degrees = 0;
    for (std::size_t i = 0; i < given_deg.size(); ++i) {
        const double shorter_deg = std::remainder(checked_angle_deg(given_deg[i], name) - degrees, 360.0);
        AngleStep step{shorter_deg};
        if (i > 0 && points[i].meterset_share > points[i - 1].meterset_share) {
            const double stated_deg = given_deg[i] - given_deg[i - 1];
            if (direction == 0) check_way_is_plain(stated_deg, shorter_deg, is_gantry, points.size(), name);
            step = directed_step(shorter_deg, direction, is_gantry, points.size());
            if (step.runs_against_direction) refuse_field(name, "runs against gantry_direction, at point {}", i);
            if (std::abs(step.deg) > 180 && std::abs(stated_deg) <= negligible_deg)
                refuse_field("gantry_direction",
                             "is given, but the gantry stands still; a full turn is such as 180, 540");
        }
        points[i].*angle = degrees += step.deg;
    }
}

void take_tilts(std::vector<ControlPoint>& points, double ControlPoint::*tilt, std::span<const double> given_deg,
                std::string_view name) {
    double degrees = 0;
    for (std::size_t i = 0; i < given_deg.size(); ++i)
        points[i].*tilt = degrees = tilt_after_deg(degrees, given_deg[i], name);
}

std::vector<ControlPoint> control_points_of(const bitdose_plan_beam& given) {
    check_point_count(given.point_count, "point_count");
    const std::span weights = finite_values(given.meterset_weights, given.point_count, "meterset_weights");
    const std::span isocentres_mm = finite_values(given.isocentre_mm, 3 * given.point_count, "isocentre_mm");
    const std::span jaws_mm = point_column(given, given.jaws_mm, 4, "jaws_mm");
    const std::span ssds_mm = point_column(given, given.ssd_mm, 1, "ssd_mm");
    const std::size_t leaves = given.leaves_per_point;
    const std::span leaves_mm = finite_values(given.leaves_mm, leaves * given.point_count, "leaves_mm");
    std::vector<ControlPoint> points(given.point_count);
    for (std::size_t i = 0; i < points.size(); ++i) {
        within(fmt::format("control point {}", i), [&] {
            ControlPoint& point = points[i];
            check_weight(weights[i], i == 0 ? std::nullopt : std::optional(weights[i - 1]), "meterset_weights");
            point.meterset_share = weights[i];
            std::ranges::copy(isocentres_mm.subspan(3 * i, 3), point.isocentre_mm.begin());
            if (!jaws_mm.empty()) std::ranges::copy(jaws_mm.subspan(4 * i, 4), point.jaws_mm.begin());
            check_jaws(std::span(point.jaws_mm).first(2), "X");
            check_jaws(std::span(point.jaws_mm).last(2), "Y");
            std::ranges::copy(leaves_mm.subspan(leaves * i, leaves), std::back_inserter(point.leaves_mm));
            if (!ssds_mm.empty()) point.ssd_mm = amount_of(ssds_mm[i], "ssd_mm");
        });
    }
    if (given.gantry_direction < -1 || given.gantry_direction > 1)
        refuse_field("gantry_direction", "{} is none of -1, 0 and 1", given.gantry_direction);
    take_angles(points, &ControlPoint::gantry_deg, finite_values(given.gantry_deg, points.size(), "gantry_deg"),
                given.gantry_direction, "gantry_deg");
    take_angles(points, &ControlPoint::collimator_deg, point_column(given, given.collimator_deg, 1, "collimator_deg"),
                0, "collimator_deg");
    take_angles(points, &ControlPoint::couch_deg, point_column(given, given.couch_deg, 1, "couch_deg"), 0, "couch_deg");
    take_tilts(points, &ControlPoint::pitch_deg, point_column(given, given.pitch_deg, 1, "pitch_deg"), "pitch_deg");
    take_tilts(points, &ControlPoint::roll_deg, point_column(given, given.roll_deg, 1, "roll_deg"), "roll_deg");
    turn_weights_into_shares(points, "meterset_weights");
    return points;
}

std::vector<std::vector<double>> leaf_boundaries_of(const bitdose_plan_beam& given) {
    constexpr std::size_t most_leaves = 1024;
    if (given.leaves_per_point > most_leaves || (given.leaves_mm != nullptr && given.leaves_per_point == 0))
        refuse_field("leaves_per_point", "must be from 2 to {}, not {}", most_leaves, given.leaves_per_point);
    std::vector<std::vector<double>> layers;
    std::size_t pairs = 0;
    for (const std::uint64_t count : given.pair_counts) {
        if (count == 0) continue;
        check_leaf_pairs(static_cast<std::int64_t>(count), "pair_counts");
        const std::size_t first = pairs + layers.size();
        const std::span boundaries_mm =
            finite_values(given.leaf_boundaries_mm, first + count + 1, "leaf_boundaries_mm").subspan(first);
        check_leaf_boundaries(boundaries_mm, "leaf_boundaries_mm");
        layers.emplace_back(boundaries_mm.begin(), boundaries_mm.end());
        pairs += count;
    }
    if (layers.empty() && given.leaf_boundaries_mm != nullptr)
        refuse_field("pair_counts", "are 0, but there are leaf_boundaries_mm");
    if (!layers.empty() && 2 * pairs != given.leaves_per_point)
        refuse_field("leaves_mm", "has {} leaves a point, and the boundaries are of {}", given.leaves_per_point,
                     2 * pairs);
    return layers;
}

void take_radiation(PlanBeam& beam, const bitdose_plan_beam& given) {
    if (given.particle != BITDOSE_PHOTON && given.particle != BITDOSE_ELECTRON)
        refuse_field("particle", "must be photons or electrons");
    beam.kind = {given.particle == BITDOSE_PHOTON ? Radiation::photon : Radiation::electron,
                 amount_of(given.energy, "energy"), valid_flag(given.is_filter_free, "is_filter_free")};
    if (beam.kind.is_filter_free && given.particle != BITDOSE_PHOTON)
        refuse_field("is_filter_free", "is only for photons");
    const std::string mode = coded(given.fluence_mode);
    if (mode.find("FFF") != std::string::npos) refuse_field("fluence_mode", "is not for FFF; set is_filter_free");
    if (!mode.empty() && mode != "STANDARD") give_fluence_mode(beam, mode);
}

void take_applicator(PlanBeam& beam, const bitdose_plan_beam& given) {
    const std::string name(trimmed(text_or_empty(given.applicator)));
    const std::array size_mm{amount_of(given.applicator_mm[0], "applicator_mm"),
                             amount_of(given.applicator_mm[1], "applicator_mm")};
    const bool has_size = std::ranges::min(size_mm) > 0;
    if (!has_size && std::ranges::max(size_mm) > 0) refuse_field("applicator_mm", "needs both sides");
    const bool is_photon = beam.kind.radiation == Radiation::photon;
    if (is_photon && has_size) return mark_not_modelled(beam, "a photon applicator that is no round cone");
    if (given.cone_mm != 0 || (is_photon && !name.empty()))
        return give_cone(beam, {.name = name, .diameter_mm = amount_of(given.cone_mm, "cone_mm")});
    if (name.empty() && !has_size) return give_no_applicator(beam);
    give_applicator(beam, name, has_size ? size_mm : applicator_size_in(name).value_or(size_mm));
}

void take_cutout(PlanBeam& beam, const bitdose_plan_beam& given) {
    constexpr std::size_t most = 10'000;  // a file's blocks, with the bridges between them
    if (given.cutout_point_count == 0) return;
    if (beam.kind.radiation == Radiation::photon)
        return mark_not_modelled(beam, "a block in a photon beam that is given as a cutout, and not as a block");
    if (given.cutout_point_count < 3 || given.cutout_point_count > most)
        refuse_field("cutout_mm", "must have from 3 to {} corners, not {}", most, given.cutout_point_count);
    const std::span corners_mm = finite_values(given.cutout_mm, 2 * given.cutout_point_count, "cutout_mm");
    beam.delivery.cutout_mm.assign(corners_mm.begin(), corners_mm.end());
}

void take_blocks(PlanBeam& beam, const bitdose_plan_beam& given) {
    const std::size_t count = given.block_count;
    if (count == 0 && (given.tray_factor != 0 || given.block_corners_mm != nullptr))
        refuse_field("block_count", "is 0, but there is a tray_factor, or there are block_corners_mm");
    if (count == 0) return;
    if (count > max_blocks) refuse_field("block_count", "must be at most {}, not {}", max_blocks, count);
    const auto column = [&](const auto* values, std::string_view name) {
        return finite_values(values, values == nullptr ? 0 : count, name);
    };
    const std::span flags = column(given.block_flags, "block_flags");
    const std::span transmissions = column(given.block_transmissions, "block_transmissions");
    const std::span thicknesses_mm = column(given.block_thicknesses_mm, "block_thicknesses_mm");
    BlockTray tray{.blocks = {},
                   .distance_mm = amount_of(given.block_tray_mm, "block_tray_mm"),
                   .factor = amount_of(given.tray_factor, "tray_factor"),
                   .holds_below = valid_flag(given.blocks_hang_below, "blocks_hang_below")};
    std::size_t first = 0;
    for (const std::uint64_t corners : finite_values(given.block_corner_counts, count, "block_corner_counts")) {
        if (corners < 3 || corners > max_block_corners - first)
            refuse_field("block_corner_counts", "must each be 3 or more, and at most {} together", max_block_corners);
        const std::size_t i = tray.blocks.size();
        const std::int32_t own_flags = flags.empty() ? 0 : flags[i];
        if ((own_flags & ~(BITDOSE_BLOCK_APERTURE | BITDOSE_BLOCK_PARALLEL)) != 0)
            refuse_field("block_flags", "{} is none of 0 to 3", own_flags);
        const std::span corners_mm =
            finite_values(given.block_corners_mm, 2 * (first + corners), "block_corners_mm").subspan(2 * first);
        const bool is_stated = !transmissions.empty() && transmissions[i] != by_material;
        tray.blocks.push_back({.outline_mm = {corners_mm.begin(), corners_mm.end()},
                               .is_aperture = (own_flags & BITDOSE_BLOCK_APERTURE) != 0,
                               .is_divergent = (own_flags & BITDOSE_BLOCK_PARALLEL) == 0,
                               .transmission = is_stated ? std::optional(transmissions[i]) : std::nullopt,
                               .material = is_stated ? "" : text_or_empty(given.block_material),
                               .thickness_mm = thicknesses_mm.empty() ? 0 : thicknesses_mm[i]});
        first += corners;
    }
    give_blocks(beam, std::move(tray));
}

void take_wedge(PlanBeam& beam, const bitdose_plan_beam& given) {
    const std::string name(trimmed(text_or_empty(given.wedge_name)));
    if (given.wedge_type == BITDOSE_NO_WEDGE) {
        if (!name.empty() || given.wedge_angle_deg != 0 || given.wedge_positions != nullptr)
            refuse_field("wedge_type", "is needed for a wedge");
        return;
    }
    if (given.wedge_type < BITDOSE_PHYSICAL_WEDGE || given.wedge_type > BITDOSE_DYNAMIC_WEDGE)
        refuse_field("wedge_type", "{} is none of 0 to 3", given.wedge_type);
    const bool is_motorised = given.wedge_type == BITDOSE_MOTORISED_WEDGE;
    if (is_motorised != (given.wedge_positions != nullptr))
        refuse_field("wedge_positions", "are needed for a motorised wedge, and for no other");
    const std::span positions =
        finite_values(given.wedge_positions, is_motorised ? given.point_count : 0, "wedge_positions");
    for (std::size_t i = 0; i < positions.size(); ++i)
        beam.delivery.points[i].is_wedge_out = !valid_flag(positions[i], "wedge_positions");
    const double orientation_deg = finite_values(&given.wedge_orientation_deg, 1, "wedge_orientation_deg")[0];
    give_wedge(beam,
               {.type = static_cast<WedgeType>(given.wedge_type - BITDOSE_PHYSICAL_WEDGE),
                .name = name,
                .angle_deg = amount_of(given.wedge_angle_deg, "wedge_angle_deg"),
                .tray_mm = amount_of(given.wedge_tray_mm, "wedge_tray_mm")},
               checked_angle_deg(orientation_deg, "wedge_orientation_deg"));
}

}  // namespace

bitdose_plan_beam usual_plan_beam() {
    bitdose_plan_beam beam{};
    beam.number = -1;
    beam.particle = BITDOSE_PHOTON;
    return beam;
}

void take_beam(PlanBeam& beam, const bitdose_plan_beam& given) {
    beam.name = text_or_empty(given.name);
    beam.machine_name = trimmed(text_or_empty(given.machine_name));
    beam.delivery_type = coded(given.delivery_type);
    beam.source_axis_mm = amount_of(given.source_axis_mm, "source_axis_mm");
    beam.not_modelled.clear();
    if (const std::string cause = text_or_empty(given.not_modelled); !cause.empty()) mark_not_modelled(beam, cause);
    take_radiation(beam, given);
    beam.delivery = {.monitor_units = 0,
                     .patient_position = coded(given.patient_position),
                     .leaf_boundaries_mm = leaf_boundaries_of(given),
                     .points = control_points_of(given),
                     .cutout_mm = {}};
    beam.delivery.leaves_travel_along_y = valid_flag(given.leaves_travel_along_y, "leaves_travel_along_y");
    take_applicator(beam, given);
    take_cutout(beam, given);
    take_blocks(beam, given);
    take_wedge(beam, given);
    if (given.bolus_count > max_structures) refuse_field("bolus_count", "is above {}", max_structures);
    const std::span bolus = finite_values(given.bolus_numbers, given.bolus_count, "bolus_numbers");
    beam.bolus_numbers.assign(bolus.begin(), bolus.end());
}

}  // namespace bitdose::clinic
