#include "clinic/domain/outline.hpp"

#include <algorithm>
#include <cmath>

namespace bitdose::clinic {
namespace {

using Corner = std::array<double, 2>;

/// The index may be one past the last, which is the first again.
Corner corner_of(const BeamOutline& outline, std::size_t index) {
    const std::size_t first = 2 * index % outline.size();
    return {outline[first], outline[first + 1]};
}

/// Keeps what has side * coordinate <= limit (Sutherland and Hodgman, Commun. ACM 17, 32).
BeamOutline clipped_to_half_plane(const BeamOutline& outline, std::size_t axis, double side, double limit) {
    BeamOutline kept;
    for (std::size_t i = 0; i < outline.size() / 2; ++i) {
        const Corner from = corner_of(outline, i);
        const Corner to = corner_of(outline, i + 1);
        const bool starts_within = side * from[axis] <= limit;
        if (starts_within) kept.insert(kept.end(), from.begin(), from.end());
        if (starts_within == (side * to[axis] <= limit)) continue;
        Corner crossing{};
        crossing[axis] = side * limit;
        const double share = (crossing[axis] - from[axis]) / (to[axis] - from[axis]);
        crossing[1 - axis] = from[1 - axis] + share * (to[1 - axis] - from[1 - axis]);
        kept.insert(kept.end(), crossing.begin(), crossing.end());
    }
    return kept;
}

bool is_left_of(const Corner& from, const Corner& to, const Corner& point) {
    return (to[0] - from[0]) * (point[1] - from[1]) > (to[1] - from[1]) * (point[0] - from[0]);
}

}  // namespace

BeamOutline centred_rectangle(const std::array<double, 2>& sides) {
    const double x = sides[0] / 2;
    const double y = sides[1] / 2;
    return {-x, -y, x, -y, x, y, -x, y};
}

BeamOutline clipped_to_rectangle(BeamOutline outline, const std::array<double, 2>& sides) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
        for (const double side : {-1.0, 1.0}) outline = clipped_to_half_plane(outline, axis, side, sides[axis] / 2);
    }
    return outline;
}

void add_loop(BeamOutline& outline, const BeamOutline& loop) {
    const bool needs_bridge = !outline.empty();
    if (needs_bridge) outline.insert(outline.end(), {outline[0], outline[1]});
    outline.insert(outline.end(), loop.begin(), loop.end());
    if (needs_bridge) outline.insert(outline.end(), {loop[0], loop[1]});
}

bool is_inside(const BeamOutline& outline, double x, double y) {
    bool inside = false;
    for (std::size_t i = 0; i < outline.size() / 2; ++i) {
        const Corner from = corner_of(outline, i);
        const Corner to = corner_of(outline, i + 1);
        if ((from[1] > y) != (to[1] > y) && is_left_of(from, to, {x, y}) == (to[1] > y)) inside = !inside;
    }
    return inside;
}

double inset_of(const BeamOutline& outline, double x, double y) {
    double least_squared = HUGE_VAL;
    for (std::size_t to = 0, from = outline.size() - 2; to < outline.size(); from = to, to += 2) {
        const double dx = x - outline[from];
        const double dy = y - outline[from + 1];
        const double run = outline[to] - outline[from];
        const double rise = outline[to + 1] - outline[from + 1];
        least_squared = std::min(least_squared, squared_distance_to_segment(dx, dy, run, rise));
    }
    return is_inside(outline, x, y) ? std::sqrt(least_squared) : -std::sqrt(least_squared);
}

std::array<double, 4> bounds_of(const BeamOutline& outline) {
    std::array bounds{HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL};
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const std::size_t low = 2 * (i % 2);
        bounds[low] = std::min(bounds[low], outline[i]);
        bounds[low + 1] = std::max(bounds[low + 1], outline[i]);
    }
    return bounds;
}

bool edges_cross(const BeamOutline& a, const BeamOutline& b) {
    for (std::size_t i = 0; i < a.size() / 2; ++i) {
        const Corner p = corner_of(a, i);
        const Corner q = corner_of(a, i + 1);
        for (std::size_t j = 0; j < b.size() / 2; ++j) {
            const Corner r = corner_of(b, j);
            const Corner s = corner_of(b, j + 1);
            if (is_left_of(p, q, r) != is_left_of(p, q, s) && is_left_of(r, s, p) != is_left_of(r, s, q)) return true;
        }
    }
    return false;
}

}  // namespace bitdose::clinic
