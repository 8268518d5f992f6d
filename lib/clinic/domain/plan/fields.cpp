#include "clinic/domain/plan/fields.hpp"

#include <cmath>

#include "bitdose/linac.h"
#include "clinic/base/engine_calls.hpp"
#include "clinic/domain/plan/cones_and_blocks.hpp"

namespace bitdose::clinic {
namespace {

constexpr double closed_gap_mm = 6;  ///< pairs of leaves are parked up to this far apart
constexpr double penumbra_mm = 5;
constexpr double field_step_deg = 2;

std::array<double, 4> common_part(const std::array<double, 4>& a, const std::array<double, 4>& b) {
    return {std::max(a[0], b[0]), std::min(a[1], b[1]), std::max(a[2], b[2]), std::min(a[3], b[3])};
}

std::array<double, 4> opening_mm(const DeliveredBeam& beam, const ControlPoint& from, const ControlPoint& to) {
    if (const std::optional<Applicator>& applicator = beam.model.applicator) {
        const auto [x_mm, y_mm] = applicator->field_mm;
        return {-x_mm / 2, x_mm / 2, -y_mm / 2, y_mm / 2};
    }
    FieldBounds bounds;
    for (const ControlPoint* point : {&from, &to}) bounds.add(open_box(beam.delivery, *point, point->jaws_mm));
    return bounds.edges_mm;
}

/// Its place and angles alone.
ControlPoint pose_between(const ControlPoint& from, const ControlPoint& to, double share) {
    ControlPoint point;
    for (std::size_t i = 0; i < 3; ++i)
        point.isocentre_mm[i] = std::lerp(from.isocentre_mm[i], to.isocentre_mm[i], share);
    for (const auto angle : {&ControlPoint::gantry_deg, &ControlPoint::collimator_deg, &ControlPoint::couch_deg,
                             &ControlPoint::pitch_deg, &ControlPoint::roll_deg})
        point.*angle = std::lerp(from.*angle, to.*angle, share);
    return point;
}

}  // namespace

std::array<double, 4> open_box(const Delivery& delivery, const ControlPoint& point, std::array<double, 4> jaws_mm) {
    jaws_mm = by_travel(delivery.leaves_travel_along_y, common_part(jaws_mm, box_below_leaves(delivery)));
    for (const auto& [boundaries_mm, first, pairs] : delivery.layers()) {
        std::array<FieldBounds, 2> narrow_and_wide;
        for (std::size_t pair = 0; pair < pairs; ++pair) {
            const std::array gap_mm{point.leaves_mm[first + pair], point.leaves_mm[first + pairs + pair],
                                    boundaries_mm[pair], boundaries_mm[pair + 1]};
            const std::array<double, 4> seen_mm = common_part(gap_mm, jaws_mm);
            if (seen_mm[1] <= seen_mm[0] || seen_mm[3] <= seen_mm[2]) continue;
            narrow_and_wide[gap_mm[1] - gap_mm[0] > closed_gap_mm ? 1 : 0].add(seen_mm);
        }
        jaws_mm = narrow_and_wide[narrow_and_wide[1].side_mm(0) > 0 ? 1 : 0].edges_mm;
    }
    return by_travel(delivery.leaves_travel_along_y, jaws_mm);
}

FieldBounds field_bounds(const Delivery& delivery) {
    FieldBounds bounds;
    for (const ControlPoint& point : delivery.points) bounds.add(open_box(delivery, point, point.jaws_mm));
    return bounds;
}

Vector Ray::at(double distance_mm) const {
    Vector point_mm = from_mm;
    for (std::size_t i = 0; i < 3; ++i) point_mm[i] += distance_mm * direction[i];
    return point_mm;
}

Ray Field::ray_through(double x_mm, double y_mm) const {
    Vector way_mm{};
    for (std::size_t i = 0; i < 3; ++i)
        way_mm[i] = source_distance_mm * direction[i] + x_mm * x_axis[i] + y_mm * y_axis[i];
    return {Ray{centre_mm, direction}.at(-source_distance_mm), unit(way_mm)};
}

bool Field::reaches(const Vector& point_mm) const {
    Vector offset_mm = point_mm;
    for (std::size_t i = 0; i < 3; ++i) offset_mm[i] -= centre_mm[i];
    const Vector normal = cross(x_axis, y_axis);
    const double depth_mm = dot(offset_mm, normal) / dot(direction, normal);
    const Vector across_mm = Ray{offset_mm, direction}.at(-depth_mm);
    const double spread = source_distance_mm > 0 ? 1 + depth_mm / source_distance_mm : 1;
    const auto lies_within = [&](double place_mm, double low_mm, double high_mm) {
        return place_mm >= (low_mm - penumbra_mm) * spread && place_mm <= (high_mm + penumbra_mm) * spread;
    };
    return lies_within(dot(across_mm, x_axis), edges_mm[0], edges_mm[1]) &&
           lies_within(dot(across_mm, y_axis), edges_mm[2], edges_mm[3]);
}

Field field_of(const bitdose_beam& beam) {
    const double x_mm = beam.field_mm[0] / 2 + 2 * beam.spot_sigma_mm[0];
    const double y_mm = beam.field_mm[1] / 2 + 2 * beam.spot_sigma_mm[1];
    Field field{.centre_mm = std::to_array(beam.centre_mm),
                .x_axis = unit(std::to_array(beam.x_axis)),
                .y_axis = unit(std::to_array(beam.y_axis)),
                .source_distance_mm = beam.source_distance_mm,
                .edges_mm = {-x_mm, x_mm, -y_mm, y_mm}};
    const Vector direction = std::to_array(beam.direction);
    field.direction = direction == Vector{} ? cross(field.x_axis, field.y_axis) : unit(direction);
    return field;
}

Field field_at(const Collimators& collimators, const std::string& patient_position, const ControlPoint& point) {
    auto beam = initial(bitdose_beam_init);
    call_engine(bitdose_beam_aim_tilted, &beam, patient_position.c_str(), std::remainder(point.gantry_deg, 360.0),
                std::remainder(point.collimator_deg, 360.0), std::remainder(point.couch_deg, 360.0), point.pitch_deg,
                point.roll_deg);
    std::ranges::copy(point.isocentre_mm, beam.centre_mm);
    beam.source_distance_mm = collimators.isocentre_mm;
    return field_of(beam);
}

Field field_at(const DeliveredBeam& beam, const ControlPoint& point) {
    return field_at(beam.machine->collimators, beam.delivery.patient_position, point);
}

std::vector<Field> fields_of(const DeliveredBeam& beam) {
    std::vector<Field> fields;
    const std::vector<ControlPoint>& points = beam.delivery.points;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const ControlPoint& from = points[i - 1];
        const ControlPoint& to = points[i];
        const auto [x1_mm, x2_mm, y1_mm, y2_mm] = opening_mm(beam, from, to);
        if (to.meterset_share <= from.meterset_share || x2_mm < x1_mm) continue;
        const double turn_deg = std::abs(to.gantry_deg - from.gantry_deg) + std::abs(to.couch_deg - from.couch_deg) +
                                std::abs(to.collimator_deg - from.collimator_deg) +
                                std::abs(to.pitch_deg - from.pitch_deg) + std::abs(to.roll_deg - from.roll_deg);
        const int steps = 1 + static_cast<int>(turn_deg / field_step_deg);
        for (int step = 0; step < steps; ++step) {
            Field& field = fields.emplace_back(field_at(beam, pose_between(from, to, (step + 0.5) / steps)));
            field.edges_mm = {x1_mm, x2_mm, -y2_mm, -y1_mm};  // y_axis is the collimator's -Y
            field.meterset_share = (to.meterset_share - from.meterset_share) / steps;
        }
    }
    return fields;
}

}  // namespace bitdose::clinic
