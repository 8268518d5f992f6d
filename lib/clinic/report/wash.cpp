#include "clinic/report/wash.hpp"

namespace bitdose::clinic::report {
namespace {

/// Most of the contrast goes to soft tissue, but lung and bone keep some.
Colour grey_of_density(double density_g_cm3) {
    const auto ramp = [&](double from, double to) {
        return std::clamp(Range{from, to}.share_of(density_g_cm3), 0.0, 1.0);
    };
    if (std::isnan(density_g_cm3)) return 0;
    return mixed(0, paper_colour, 0.3 * ramp(0, 0.85) + 0.4 * ramp(0.85, 1.15) + 0.3 * ramp(1.15, 1.7));
}

Axis pixel_axis(const Range& range_mm, std::size_t count) {
    return even_axis(std::min(range_mm.from, range_mm.to), range_mm.length() / static_cast<double>(count), count);
}

/// Along rising coordinates; NaN beyond the plane.
std::vector<float> plane_at_pixels(const Plane& plane, const PixelWindow& window, bool is_smooth) {
    const auto [across, up] = plane_axes(plane.normal);
    Geometry pixels = plane.grid.geometry;
    pixels[across] = pixel_axis(window.across_mm, window.columns);
    pixels[up] = pixel_axis(window.up_mm, window.rows);
    std::vector<float> values = is_smooth ? resampled(plane.grid, pixels) : std::vector<float>(voxel_count(pixels));

    std::vector<std::optional<std::size_t>> columns(window.columns);
    for (std::size_t x = 0; x < window.columns; ++x)
        columns[x] = voxel_along(plane.axis(0), pixels[across].centre_mm(x));
    float* value = values.data();
    for (std::size_t y = 0; y < window.rows; ++y) {
        const std::optional<std::size_t> row = voxel_along(plane.axis(1), pixels[up].centre_mm(y));
        for (const std::optional<std::size_t>& column : columns) {
            *value = !row || !column ? NAN : is_smooth ? *value : plane.value(*column, *row);
            ++value;
        }
    }
    return values;
}

}  // namespace

ColourScale dose_colours(Range range, const std::string& unit, bool is_over_densities) {
    ColourScale scale{
        .quantity = {"Dose", unit}, .range = range, .isolines = {0.2 * range.to, 0.5 * range.to, 0.8 * range.to}};
    if (is_over_densities) {
        scale.least_shown = least_washed_share * range.to;
        scale.opacity = 0.62;
    }
    return scale;
}

Colour wash_colour(const ColourScale& scale, double value, double density_g_cm3) {
    const Colour grey = grey_of_density(density_g_cm3);
    if (!std::isfinite(value) || value < scale.least_shown) return grey;
    return mixed(grey, colour_at(scale.map, scale.range.share_of(value)), scale.opacity);
}

std::vector<Colour> wash_pixels(const Plane& values, const std::optional<Plane>& densities, const ColourScale& scale,
                                const PixelWindow& window) {
    const std::vector<float> wash = plane_at_pixels(values, window, scale.map == ColourMap::dose);
    const std::vector<float> matter = densities ? plane_at_pixels(*densities, window, true) : std::vector<float>();
    const bool rises_upward = window.up_mm.from < window.up_mm.to;
    std::vector<Colour> pixels;
    pixels.reserve(wash.size());
    for (std::size_t y = 0; y < window.rows; ++y) {
        const std::size_t first = (rises_upward ? window.rows - 1 - y : y) * window.columns;
        for (std::size_t i = first; i < first + window.columns; ++i) {
            const bool is_blank = !densities && std::isnan(wash[i]);
            pixels.push_back(is_blank ? grid_colour : wash_colour(scale, wash[i], densities ? matter[i] : 0));
        }
    }
    return pixels;
}

}  // namespace bitdose::clinic::report
