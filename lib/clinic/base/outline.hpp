// Closed outlines in a beam's view.
#pragma once

#include <array>
#include <vector>

namespace bitdose::clinic {

/// X and Y of each corner in turn. A point is inside by the even-odd rule.
using Outline = std::vector<double>;

Outline centred_rectangle(const std::array<double, 2>& sides);

/// The part within a centred rectangle; empty if there is none.
Outline clipped_to_rectangle(Outline outline, const std::array<double, 2>& sides);

/// Adds a loop to an outline, by a bridge that is walked both ways and so bounds nothing.
void add_loop(Outline& outline, const Outline& loop);

bool is_inside(const Outline& outline, double x, double y);
bool edges_cross(const Outline& a, const Outline& b);

}  // namespace bitdose::clinic
