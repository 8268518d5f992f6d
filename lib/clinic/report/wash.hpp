// The pixels of a slice: values in colour over densities in grey.
#pragma once

#include <optional>
#include <vector>

#include "clinic/report/plane.hpp"

namespace bitdose::clinic::report {

struct ColourScale {
    ColourMap map = ColourMap::dose;
    Quantity quantity;
    Range range;
    double least_shown = -std::numeric_limits<double>::infinity();
    double opacity = 1;              ///< over the densities
    std::vector<double> isolines{};  ///< the values that get a contour
};

inline constexpr double least_washed_share = 0.1;

/// With isodose lines at 20, 50 and 80% of the top. Over densities it is translucent, from least_washed_share of it.
ColourScale dose_colours(Range range, const std::string& unit, bool is_over_densities);

/// What `value` looks like over matter of a density.
Colour wash_colour(const ColourScale& scale, double value, double density_g_cm3);

/// The part of a plane that an image shows, from its left to its right and from its bottom to its top.
struct PixelWindow {
    Range across_mm;
    Range up_mm;
    std::size_t columns = 1;
    std::size_t rows = 1;
};

/// Row by row from the top. Doses and densities are interpolated; gamma and differences keep their voxels.
std::vector<Colour> wash_pixels(const Plane& values, const std::optional<Plane>& densities, const ColourScale& scale,
                                const PixelWindow& window);

}  // namespace bitdose::clinic::report
