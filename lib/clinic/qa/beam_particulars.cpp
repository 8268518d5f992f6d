#include "clinic/qa/beam_particulars.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "clinic/domain/outline.hpp"
#include "clinic/domain/plan/cones_and_blocks.hpp"
#include "clinic/domain/plan/fields.hpp"
#include "clinic/domain/plan/wedge_rules.hpp"

namespace bitdose::clinic {
namespace {

void widen(std::optional<Pair>& range, double value) {
    const Pair known = range.value_or(Pair{value, value});
    range = {std::min(known[0], value), std::max(known[1], value)};
}

std::string technique_of(const Delivery& delivery) {
    bool turns = false;
    bool slides = false;
    bool sweeps = false;
    bool steps = false;
    for (std::size_t i = 1; i < delivery.points.size(); ++i) {
        const ControlPoint& from = delivery.points[i - 1];
        const ControlPoint& to = delivery.points[i];
        const bool is_on = to.meterset_share > from.meterset_share;
        turns |= is_on && std::abs(to.gantry_deg - from.gantry_deg) > 0.01;
        (is_on ? slides : steps) |= to.leaves_mm != from.leaves_mm;
        (is_on ? sweeps : steps) |= to.jaws_mm != from.jaws_mm;
    }
    if (delivery.wedge && delivery.wedge->is_swept) return "Dynamic wedge";
    if (turns) return slides || sweeps || steps ? "Modulated arc" : "Arc";
    return slides ? "Sliding window" : sweeps ? "Moving jaws" : steps ? "Step and shoot" : "Static";
}

void add_cone_blocks_and_tilts(std::vector<std::string>& modifiers, const Delivery& delivery) {
    if (delivery.cone) modifiers.push_back(fmt::format("cone of {:g} mm", delivery.cone->diameter_mm));
    if (const std::size_t count = delivery.tray.blocks.size(); count > 0)
        modifiers.push_back(fmt::format("{} block{}", count, count > 1 ? "s" : ""));
    for (const auto& [name, tilt] : {std::pair{"pitch", &ControlPoint::pitch_deg}, {"roll", &ControlPoint::roll_deg}}) {
        const double least_deg = (*std::ranges::min_element(delivery.points, {}, tilt)).*tilt;
        const double most_deg = (*std::ranges::max_element(delivery.points, {}, tilt)).*tilt;
        if (least_deg == 0 && most_deg == 0) continue;
        const std::string end = most_deg > least_deg ? fmt::format(" to {:.1f}", most_deg) : "";
        modifiers.push_back(fmt::format("table {} {:.1f}{}°", name, least_deg, end));
    }
}

std::vector<std::string> modifiers_of(const DeliveredBeam& beam, const CheckedCase& checked) {
    std::vector<std::string> modifiers;
    const PlanBeam& planned = checked.treatment.planned(beam);
    if (const std::optional<Applicator>& applicator = beam.model.applicator) {
        modifiers.push_back(fmt::format("applicator {:.0f} mm", fmt::join(applicator->field_mm, " × ")));
        if (!beam.delivery.cutout_mm.empty()) modifiers.emplace_back("cutout");
    } else {
        for (const std::vector<double>& boundaries_mm : beam.delivery.leaf_boundaries_mm)
            modifiers.push_back(fmt::format("MLC of {} pairs{}", boundaries_mm.size() - 1,
                                            beam.delivery.leaves_travel_along_y ? " along Y" : ""));
    }
    add_cone_blocks_and_tilts(modifiers, beam.delivery);
    if (const std::optional<Wedge>& wedge = beam.delivery.wedge) {
        const double share = wedged_share(beam.delivery);
        modifiers.push_back(fmt::format("{}, thin toward {}{}", name_of(*wedge), thin_end_of(*wedge),
                                        share < 1 ? fmt::format(", for {:.1f}% of the MU", 100 * share) : ""));
    }
    const std::vector<OverlayRegion>& regions = checked.patient.overlay.regions;
    for (const std::int32_t number : planned.bolus_numbers) {
        const auto found =
            std::ranges::find(regions, number, [](const OverlayRegion& one) { return one.structure.number; });
        modifiers.push_back(found == regions.end() ? "bolus, left out"
                                                   : fmt::format("bolus \"{}\"", found->structure.name));
    }
    return modifiers;
}

/// Nothing beyond the voxels.
std::optional<float> density_at(const Phantom& phantom, const Extent& extent, const Vector& point_mm) {
    if (!extent.holds_point(point_mm)) return std::nullopt;
    VoxelIndex voxel{};
    for (std::size_t i = 0; i < 3; ++i) voxel[i] = voxel_near(phantom.geometry[i], point_mm[i]);
    return phantom.densities_g_cm3[place_of(phantom.geometry, voxel)];
}

/// The skin is the body outline, or without one the first voxel that is no gas.
void trace_axis(BeamParticulars& found, const Field& field, const Phantom& phantom, const Overlay& overlay) {
    constexpr double step_mm = 0.5;
    constexpr double fine_step_mm = 0.1;
    const Extent extent = extent_of(phantom.geometry);
    const Ray ray = field.ray_through(0, 0);
    const double axis_mm = field.source_distance_mm;
    std::optional<double> ssd_mm;
    double mass_depth_mm = 0;
    for (int step = 0; step * step_mm < (ssd_mm ? axis_mm : 2 * axis_mm); ++step) {
        const double distance_mm = (step + 0.5) * step_mm;
        const double density_g_cm3 = density_at(phantom, extent, ray.at(distance_mm)).value_or(0);
        mass_depth_mm += density_g_cm3 * step_mm;
        if (!ssd_mm && density_g_cm3 >= gas_up_to_g_cm3 && overlay.is_in_body(ray.at(distance_mm)))
            ssd_mm = distance_mm;
    }
    if (!ssd_mm) return;
    while (overlay.body && *ssd_mm > 0 && overlay.is_in_body(ray.at(*ssd_mm - fine_step_mm))) *ssd_mm -= fine_step_mm;
    widen(found.ssd_mm, *ssd_mm);
    if (*ssd_mm > axis_mm + step_mm) return;
    widen(found.depth_mm, std::max(axis_mm - *ssd_mm, 0.0));
    widen(found.mass_depth_mm, mass_depth_mm);
}

void trace_axes(BeamParticulars& found, const DeliveredBeam& beam, const CheckedCase& checked) {
    constexpr double least_turn = 0.996;  // the cosine of 5 degrees
    for (const ControlPoint& point : beam.delivery.points) {
        if (point.ssd_mm > 0 && checked.patient.ct) widen(found.stated_ssd_mm, point.ssd_mm);
    }
    Vector last{};
    for (const Field& field : fields_of(beam)) {
        if (dot(field.direction, last) > least_turn) continue;
        last = field.direction;
        trace_axis(found, field, checked.calculation.phantom_of(beam), checked.patient.overlay);
    }
}

/// Along the leaves' travel, at a `share` of the way between two control points. Shut where the second is not above the
/// first.
Pair gap_between(const Delivery& delivery, const ControlPoint& from, const ControlPoint& to, double share,
                 double across_mm) {
    const std::array<double, 4> from_mm = by_travel(delivery.leaves_travel_along_y, from.jaws_mm);
    const std::array<double, 4> to_mm = by_travel(delivery.leaves_travel_along_y, to.jaws_mm);
    const auto jaw_mm = [&](std::size_t i) { return std::lerp(from_mm[i], to_mm[i], share); };
    const auto leaf_mm = [&](std::size_t i) { return std::lerp(from.leaves_mm[i], to.leaves_mm[i], share); };
    if (across_mm < jaw_mm(2) || across_mm > jaw_mm(3)) return {};
    Pair gap_mm{jaw_mm(0), jaw_mm(1)};
    for (const auto& [boundaries_mm, first, pairs] : delivery.layers()) {
        const auto above =
            static_cast<std::size_t>(std::ranges::upper_bound(boundaries_mm, across_mm) - boundaries_mm.begin());
        if (above == 0 || above > pairs) return {};
        gap_mm = {std::max(gap_mm[0], leaf_mm(first + above - 1)),
                  std::min(gap_mm[1], leaf_mm(first + pairs + above - 1))};
    }
    return gap_mm;
}

double place_in(const OpenShares& view, std::size_t axis, std::size_t index) {
    return view.centre_mm[axis] + view.side_mm * ((static_cast<double>(index) + 0.5) / OpenShares::side - 0.5);
}

/// The row runs along the leaves' travel.
void fill_photon_row(OpenShares& view, std::size_t row, const Delivery& delivery) {
    const std::size_t along = delivery.leaves_travel_along_y ? 1 : 0;
    const std::size_t steps = 1 + 200 / delivery.points.size();
    const auto column_of = [&](double place_mm) {
        return static_cast<std::size_t>(std::lround(
            std::clamp((place_mm - view.centre_mm[along]) / view.side_mm + 0.5, 0.0, 1.0) * OpenShares::side));
    };
    std::array<double, OpenShares::side + 1> rises{};
    for (std::size_t i = 1; i < delivery.points.size(); ++i) {
        const ControlPoint& from = delivery.points[i - 1];
        const ControlPoint& to = delivery.points[i];
        const double share = (to.meterset_share - from.meterset_share) / steps;
        for (std::size_t step = 0; step < steps; ++step) {
            const Pair gap_mm = gap_between(delivery, from, to, (step + 0.5) / steps, place_in(view, 1 - along, row));
            if (gap_mm[1] <= gap_mm[0]) continue;
            rises[column_of(gap_mm[0])] += share;
            rises[column_of(gap_mm[1])] -= share;
        }
    }
    std::partial_sum(rises.begin(), rises.end(), rises.begin());
    for (std::size_t column = 0; column < OpenShares::side; ++column) {
        const auto [x, y] = along == 0 ? std::pair{column, row} : std::pair{row, column};
        const double openness = openness_below_leaves(delivery, place_in(view, 0, x), place_in(view, 1, y),
                                                      view.side_mm / OpenShares::side);
        view.shares[y * OpenShares::side + x] = static_cast<float>(rises[column] * openness);
    }
}

/// A square that holds the box and the axis.
OpenShares view_about(const std::array<double, 4>& box_mm) {
    OpenShares view;
    view.shares.resize(OpenShares::side * OpenShares::side);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double low_mm = std::min(box_mm[2 * axis], 0.0);
        const double high_mm = std::max(box_mm[2 * axis + 1], 0.0);
        view.centre_mm[axis] = (low_mm + high_mm) / 2;
        view.side_mm = std::max(view.side_mm, 1.3 * (high_mm - low_mm) + 10);
    }
    return view;
}

void add_photon_aperture(BeamParticulars& found, const Delivery& delivery) {
    FieldBounds jaws;
    for (const ControlPoint& point : delivery.points) jaws.add(point.jaws_mm);
    const FieldBounds opening = field_bounds(delivery);
    found.jaws_mm = jaws.edges_mm;
    found.field_mm = {std::max(opening.side_mm(0), 0.0), std::max(opening.side_mm(1), 0.0)};
    found.aperture = view_about(opening.edges_mm);
    for (std::size_t row = 0; row < OpenShares::side; ++row) fill_photon_row(found.aperture, row, delivery);
}

void add_electron_aperture(BeamParticulars& found, const BeamOutline& cutout_mm, const Pair& sides_mm) {
    const BeamOutline outline_mm =
        cutout_mm.empty() ? centred_rectangle(sides_mm) : clipped_to_rectangle(cutout_mm, sides_mm);
    FieldBounds opening;
    for (std::size_t i = 0; i < outline_mm.size(); i += 2)
        opening.add({outline_mm[i], outline_mm[i], outline_mm[i + 1], outline_mm[i + 1]});
    found.jaws_mm = {-sides_mm[0] / 2, sides_mm[0] / 2, -sides_mm[1] / 2, sides_mm[1] / 2};
    found.field_mm = {opening.side_mm(0), opening.side_mm(1)};
    OpenShares& view = found.aperture = view_about(found.jaws_mm);
    for (std::size_t i = 0; i < view.shares.size(); ++i)
        view.shares[i] =
            is_inside(outline_mm, place_in(view, 0, i % OpenShares::side), place_in(view, 1, i / OpenShares::side)) ? 1
                                                                                                                    : 0;
}

}  // namespace

BeamParticulars particulars_of(const DeliveredBeam& beam, const CheckedCase& checked) {
    const ControlPoint& first = beam.delivery.points.front();
    const ControlPoint& last = beam.delivery.points.back();
    BeamParticulars found;
    found.technique = technique_of(beam.delivery);
    found.modifiers = modifiers_of(beam, checked);
    found.angles_deg = {{{first.gantry_deg, last.gantry_deg},
                         {first.collimator_deg, last.collimator_deg},
                         {first.couch_deg, last.couch_deg}}};
    found.isocentre_mm = first.isocentre_mm;
    trace_axes(found, beam, checked);
    if (const std::optional<Applicator>& applicator = beam.model.applicator) {
        add_electron_aperture(found, beam.delivery.cutout_mm, applicator->field_mm);
    } else {
        add_photon_aperture(found, beam.delivery);
    }
    return found;
}

}  // namespace bitdose::clinic
