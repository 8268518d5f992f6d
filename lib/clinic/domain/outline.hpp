// Closed outlines in a beam's view.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace bitdose::clinic {

/// X and Y of each corner in turn. A point is inside by the even-odd rule.
using BeamOutline = std::vector<double>;

BeamOutline centred_rectangle(const std::array<double, 2>& sides);

/// The part within a centred rectangle; empty if there is none.
BeamOutline clipped_to_rectangle(BeamOutline outline, const std::array<double, 2>& sides);

/// Adds a loop to an outline, by a bridge that is walked both ways and so bounds nothing.
void add_loop(BeamOutline& outline, const BeamOutline& loop);

/// From the point (x, y) to the segment that leads from (0, 0) to (run, rise).
inline double squared_distance_to_segment(double x, double y, double run, double rise) {
    const double share = std::clamp((x * run + y * rise) / std::max(1e-12, run * run + rise * rise), 0.0, 1.0);
    const double aside_x = x - share * run;
    const double aside_y = y - share * rise;
    return aside_x * aside_x + aside_y * aside_y;
}

bool is_inside(const BeamOutline& outline, double x, double y);
/// How far a place lies inside; negative outside.
double inset_of(const BeamOutline& outline, double x, double y);
/// The least and the most X, and then Y.
std::array<double, 4> bounds_of(const BeamOutline& outline);
bool edges_cross(const BeamOutline& a, const BeamOutline& b);

}  // namespace bitdose::clinic
