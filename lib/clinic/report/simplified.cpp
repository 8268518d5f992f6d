#include "clinic/report/simplified.hpp"

#include <algorithm>
#include <span>

#include "clinic/domain/outline.hpp"

namespace bitdose::clinic::report {
namespace {

/// A bit for each side of the box that the point lies beyond.
unsigned sides_beyond(Point point, const Box& box) {
    return (point.x < box.left ? 1U : 0U) | (point.x > box.right() ? 2U : 0U) | (point.y < box.top ? 4U : 0U) |
           (point.y > box.bottom() ? 8U : 0U);
}

/// False where the run holds a gap.
bool is_near_its_chord(std::span<const Point> run) {
    const Point from = run.front();
    const Point chord{run.back().x - from.x, run.back().y - from.y};
    return std::ranges::all_of(run, [&](Point point) {
        return squared_distance_to_segment(point.x - from.x, point.y - from.y, chord.x, chord.y) <=
               unseen_pixels * unseen_pixels;
    });
}

}  // namespace

Polyline simplified(const Polyline& line, const Box& seen) {
    constexpr std::size_t longest_run = 32;  // which bounds the work for a point
    Polyline kept;
    for (std::size_t from = 0; from < line.size();) {
        kept.push_back(line[from]);
        std::size_t to = from + 1;
        for (unsigned sides = sides_beyond(line[from], seen); to + 1 < line.size(); ++to) {
            sides &= sides_beyond(line[to], seen) & sides_beyond(line[to + 1], seen);
            const std::size_t count = to + 2 - from;
            if (sides == 0 && (count > longest_run || !is_near_its_chord(std::span(line).subspan(from, count)))) break;
        }
        from = to;
    }
    return kept;
}

}  // namespace bitdose::clinic::report
