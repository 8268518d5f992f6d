// Scales with round ticks, the frames that they span, and legends.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "clinic/report/canvas.hpp"

namespace bitdose::clinic::report {

/// Empty until it includes a value. A scale runs backward where `from` exceeds `to`.
struct Range {
    double from = std::numeric_limits<double>::infinity();
    double to = -std::numeric_limits<double>::infinity();

    void include(double value) {
        if (std::isfinite(value)) *this = {std::min(from, value), std::max(to, value)};
    }
    [[nodiscard]] bool is_empty() const { return std::isinf(from); }
    [[nodiscard]] double length() const { return std::abs(to - from); }
    [[nodiscard]] double share_of(double value) const { return (value - from) / (to - from); }
    [[nodiscard]] double at(double share) const { return from + share * (to - from); }
};

/// `range`, or where that has no length, one that has.
Range drawable(Range range);

struct Quantity {
    std::string name;
    std::string unit{};
};

struct Tick {
    double value = 0;
    std::string label;
};

struct Scale {
    Range range;
    std::vector<Tick> ticks;
    std::string label;  ///< with the unit, and any power of ten that the ticks leave out
};

/// With ticks at multiples of 1, 2 or 5 times a power of ten, at most `max_steps` across the range unless that
/// leaves fewer than two ticks.
Scale scale_of(const Quantity& quantity, Range range, double max_steps);

/// Two scales over a part of the canvas. `up` runs from the bottom to the top.
struct Frame {
    Box box;
    Scale across;
    Scale up;

    [[nodiscard]] Point place_of(Point value) const;
    [[nodiscard]] Polyline places_of(Polyline values) const;
};

inline constexpr double up_scale_width = 46;
inline constexpr double across_scale_height = 32;

void draw_grid(Canvas& canvas, const Frame& frame);
void draw_across_scale(Canvas& canvas, const Frame& frame);
void draw_up_scale(Canvas& canvas, const Frame& frame);

struct LegendEntry {
    std::string name;
    Pen pen;
};

/// Entries that flow in rows.
class Legend {
public:
    Legend(std::vector<LegendEntry> entries, double width);

    [[nodiscard]] double height() const;
    void draw(Canvas& canvas, Point corner) const;

private:
    std::vector<LegendEntry> entries_;
    std::vector<Point> offsets_;
    Lettering lettering_;
};

/// With no minus sign before a zero, and a dash in the place of what is not finite.
std::string decimal(double value, int places);

}  // namespace bitdose::clinic::report
