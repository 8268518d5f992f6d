// How finely a computed tank is divided, and how widely its dose may be averaged.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "clinic/commission/tank.hpp"

namespace bitdose::clinic {

/// The distances over which one field's dose changes.
class TankScales {
public:
    TankScales(const TankBeam& beam, const TankField& field);

    /// What a distance from the axis at the isocentre grows to at this depth.
    [[nodiscard]] double magnification(double depth_mm) const { return (field_.ssd_mm + depth_mm) / isocentre_mm_; }
    [[nodiscard]] double edge_mm(std::size_t axis, double depth_mm) const;

    /// The half-widths within which a parabola follows the dose to about 0.1%. Axis 0 is X, and 1 is Y.
    [[nodiscard]] double lateral_window_mm(std::size_t axis, const Vector& point_mm) const;
    [[nodiscard]] double depth_window_mm(double depth_mm) const;

    /// The faces along X and along Y from the axis outward, then those in depth: fine only where `scans` need it.
    [[nodiscard]] Geometry quadrant_for(std::span<const Scan> scans) const;

private:
    [[nodiscard]] Axis lateral_faces(std::size_t axis, std::span<const Scan> scans, double bottom_mm) const;
    [[nodiscard]] Axis depth_faces(double deepest_mm) const;
    [[nodiscard]] double from_corner_mm(const Vector& point_mm) const;

    TankField field_;
    double isocentre_mm_;
    double range_mm_;  ///< of an electron beam, roughly; 0 for photons
};

/// Where a linac's primary collimator begins to cut the corners of its largest fields, at the isocentre.
inline constexpr double corner_radius_mm = 240;

}  // namespace bitdose::clinic
