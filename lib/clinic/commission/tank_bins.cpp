#include "clinic/commission/tank_bins.hpp"

#include <algorithm>
#include <cmath>

namespace bitdose::clinic {
namespace {

/// A window reaches this share of the way to the nearest edge or surface.
constexpr double window_reach = 0.55;

/// A photon tank is as large as a real one, however few its points: far water scatters some 0.5% back to the axis.
constexpr double tank_half_width_mm = 300;
constexpr double tank_depth_mm = 400;

template <class Width>
Axis faces_up_to(double end_mm, const Width& width_at) {
    Axis axis{{0}};
    while (axis.edges_mm.back() < end_mm)
        axis.edges_mm.push_back(axis.edges_mm.back() + width_at(axis.edges_mm.back()));
    return axis;
}

}  // namespace

TankScales::TankScales(const TankBeam& beam, const TankField& field)
    : field_(field),
      isocentre_mm_(beam.collimators.isocentre_mm),
      range_mm_(beam.model.radiation == Radiation::electron ? 5 * beam.model.nominal_energy : 0) {}

double TankScales::edge_mm(std::size_t axis, double depth_mm) const {
    return field_.size_mm[axis] / 2 * magnification(depth_mm);
}

double TankScales::from_corner_mm(const Vector& point_mm) const {
    const double radius_mm = std::sqrt(point_mm[0] * point_mm[0] + point_mm[1] * point_mm[1]);
    return std::abs(radius_mm - corner_radius_mm * magnification(point_mm[2]));
}

double TankScales::lateral_window_mm(std::size_t axis, const Vector& point_mm) const {
    const double from_edge_mm = std::abs(std::abs(point_mm[axis]) - edge_mm(axis, point_mm[2]));
    if (range_mm_ > 0) return std::clamp(window_reach * from_edge_mm, 2 + 0.08 * point_mm[2], 80.0);
    const double least_mm = 1 + 0.004 * point_mm[2];
    const double window_mm = std::clamp(window_reach * from_edge_mm, least_mm, 40.0);
    const bool has_cut_corners = field_.size_mm[0] + field_.size_mm[1] > 2.6 * corner_radius_mm;
    const bool is_in_corner = has_cut_corners && std::min(std::abs(point_mm[0]), std::abs(point_mm[1])) > 100;
    return is_in_corner ? std::min(window_mm, 0.4 * from_corner_mm(point_mm)) : window_mm;
}

double TankScales::depth_window_mm(double depth_mm) const {
    if (range_mm_ == 0) return std::min(window_reach * depth_mm, 40.0);
    if (depth_mm > 1.25 * range_mm_) return 0.08 * range_mm_ + window_reach * (depth_mm - 1.25 * range_mm_);
    return std::min(window_reach * depth_mm, 0.08 * range_mm_);
}

Axis TankScales::lateral_faces(std::size_t axis, std::span<const Scan> scans, double bottom_mm) const {
    double farthest_mm = 0;
    double inner_edge_mm = edge_mm(axis, bottom_mm);
    double outer_edge_mm = edge_mm(axis, 0);
    double coarse_mm = range_mm_ > 0 ? 15 : 10;
    for (const Scan& scan : scans) {
        for (const Vector& point : scan.points_mm) {
            farthest_mm = std::max(farthest_mm, std::abs(point[axis]));
            if (scan.kind == ScanKind::diagonal && from_corner_mm(point) < 20) coarse_mm = 4;
            if (std::abs(point[axis]) < edge_mm(axis, point[2]) / 4) continue;
            inner_edge_mm = std::min(inner_edge_mm, edge_mm(axis, point[2]));
            outer_edge_mm = std::max(outer_edge_mm, edge_mm(axis, point[2]));
        }
    }
    const double side_mm = field_.size_mm[axis];
    double fine_mm = range_mm_ > 0 ? 2 : side_mm < 25 ? 0.5 : std::clamp(side_mm / 150, 1.0, 2.0);
    if (inner_edge_mm > outer_edge_mm) {  // no scan crosses this edge
        inner_edge_mm = outer_edge_mm = edge_mm(axis, 0);
        fine_mm = std::max(fine_mm, side_mm / 16);
    }
    const double last_mm = std::max(farthest_mm, edge_mm(axis, bottom_mm));
    const double wall_mm = range_mm_ > 0 ? last_mm + 60 : std::max(last_mm + 60, tank_half_width_mm);
    return faces_up_to(wall_mm, [&](double x_mm) {
        const double from_penumbra_mm = std::max(inner_edge_mm - x_mm, x_mm - outer_edge_mm);
        return std::min(std::max(from_penumbra_mm / 4, fine_mm), std::max(coarse_mm, (x_mm - last_mm) / 2));
    });
}

Axis TankScales::depth_faces(double deepest_mm) const {
    if (range_mm_ == 0) {
        return faces_up_to(std::max(deepest_mm + 100, tank_depth_mm), [&](double depth_mm) {
            return depth_mm > deepest_mm + 40 ? 50 : std::clamp(depth_mm / 6, 1.0, 12.0);
        });
    }
    return faces_up_to(std::max(1.6 * deepest_mm, 1.5 * range_mm_), [&](double depth_mm) {
        const double within_range_mm = std::clamp(depth_mm / 4, std::min(1.0, range_mm_ / 30), range_mm_ / 30);
        return std::max(within_range_mm, (depth_mm - 1.1 * range_mm_) / 4);
    });
}

Geometry TankScales::quadrant_for(std::span<const Scan> scans) const {
    double deepest_mm = 0;
    for (const Scan& scan : scans) {
        for (const Vector& point : scan.points_mm) deepest_mm = std::max(deepest_mm, point[2]);
    }
    const Axis depths = depth_faces(deepest_mm);
    return {lateral_faces(0, scans, depths.length_mm()), lateral_faces(1, scans, depths.length_mm()), depths};
}

}  // namespace bitdose::clinic
