#include "clinic/domain/dose/noise.hpp"

#include "clinic/domain/dose/voxel_loops.hpp"

namespace bitdose::clinic {
namespace {

/// Replaces each value by filter(its address, its place, the stride along the axis, its index there). `spare` is as
/// long as the values.
template <class Filter>
void filter_along(DoseGrid& dose, std::size_t axis, std::vector<float>& spare, const Filter& filter) {
    const VoxelIndex strides{1, dose.geometry[0].count(), dose.geometry[0].count() * dose.geometry[1].count()};
    for_each_voxel_in_parallel(dose.geometry, [&](std::size_t place, const VoxelIndex& voxel) {
        spare[place] = filter(&dose.values[place], place, static_cast<std::ptrdiff_t>(strides[axis]), voxel[axis]);
    });
    dose.values.swap(spare);
}

struct Parabola {
    double middle;
    double misfit;  ///< the sum of the squared residuals
};

/// Through the 2 reach + 1 values about `value`, by orthogonal polynomials (A. Savitzky and M. Golay, Anal. Chem. 36,
/// 1627).
template <int reach>
Parabola parabola_about(const float* value, std::ptrdiff_t stride) {
    constexpr double count = 2 * reach + 1;
    constexpr double mean_square = reach * (reach + 1) / 3.0;
    constexpr double bend_norm = count * (count * count - 1) * (count * count - 4) / 180;
    double level = 0;
    double slope = 0;
    double bend = 0;
    double squares = 0;
    for (int i = -reach; i <= reach; ++i) {
        const double rise = value[i * stride] - *value;
        level += rise;
        slope += i * rise;
        bend += (i * i - mean_square) * rise;
        squares += rise * rise;
    }
    return {*value + level * (1 / count) - bend * (mean_square / bend_norm),
            squares - level * level * (1 / count) - slope * slope * (1 / (count * mean_square)) -
                bend * bend * (1 / bend_norm)};
}

}  // namespace

DoseGrid denoised(const DoseGrid& dose, std::span<const float> sigmas, double noise_factor) {
    DoseGrid quiet{.geometry = dose.geometry,
                   .values = dose.values,
                   .unit = dose.unit,
                   .frame_of_reference = dose.frame_of_reference};
    std::vector<float> spare(sigmas.size());
    std::vector<float> left(sigmas.size(), static_cast<float>(noise_factor * noise_factor));  // of each variance
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t last = dose.geometry[axis].count() - 1;
        filter_along(
            quiet, axis, spare, [&](const float* value, std::size_t place, std::ptrdiff_t stride, std::size_t index) {
                const double variance = static_cast<double>(sigmas[place]) * sigmas[place] * left[place];
                const std::size_t room = variance > 0 ? std::min(index, last - index) : 0;
                const auto take = [&](const Parabola& parabola, float kept_share) {
                    left[place] *= kept_share;
                    return static_cast<float>(std::max(0.0, parabola.middle));
                };
                // The limits are the 99th centiles of chi-square, with 4 and 2 degrees of freedom.
                if (room >= 3) {
                    if (const Parabola wide = parabola_about<3>(value, stride); wide.misfit < 13.3 * variance)
                        return take(wide, 7.0F / 21);
                }
                if (room >= 2) {
                    if (const Parabola narrow = parabola_about<2>(value, stride); narrow.misfit < 9.2 * variance)
                        return take(narrow, 17.0F / 35);
                }
                return *value;
            });
    }
    return quiet;
}

/// The alternating sum over a cube of eight voxels is 0 for all that is smooth along one axis, and so holds the noise.
double noise_ratio(const DoseGrid& dose, const DoseGrid& other, double least_gy) {
    const Geometry& geometry = dose.geometry;
    const auto planes = made_in_parallel(geometry[2].count() / 2, [&](std::size_t plane) {
        std::array<double, 2> sums{};
        for (std::size_t y = 0; y + 1 < geometry[1].count(); y += 2) {
            for (std::size_t x = 0; x + 1 < geometry[0].count(); x += 2) {
                if (other.values[place_of(geometry, {x, y, 2 * plane})] < least_gy) continue;
                std::array<double, 2> cube{};
                for (const std::size_t corner : {0U, 1U, 2U, 3U, 4U, 5U, 6U, 7U}) {
                    const VoxelIndex step{corner % 2, corner / 2 % 2, corner / 4};
                    const std::size_t place = place_of(geometry, {x + step[0], y + step[1], 2 * plane + step[2]});
                    const double sign = (step[0] + step[1] + step[2]) % 2 == 0 ? 1 : -1;
                    cube = {cube[0] + sign * dose.values[place], cube[1] + sign * other.values[place]};
                }
                sums = {sums[0] + std::abs(cube[0]), sums[1] + std::abs(cube[1])};
            }
        }
        return sums;
    });
    std::array<double, 2> all{};
    for (const auto& sums : planes) all = {all[0] + sums[0], all[1] + sums[1]};
    return all[1] > 0 ? all[0] / all[1] : 1;
}

/// By steps of diffusion, each small enough to keep all weights positive.
DoseGrid blurred(const DoseGrid& dose, double sigma_mm) {
    DoseGrid soft{.geometry = dose.geometry,
                  .values = dose.values,
                  .unit = dose.unit,
                  .frame_of_reference = dose.frame_of_reference};
    std::vector<float> spare(dose.values.size());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t count = dose.geometry[axis].count();
        const double variance = std::pow(sigma_mm * static_cast<double>(count) / dose.geometry[axis].length_mm(), 2);
        const int steps = static_cast<int>(std::ceil(2 * variance));
        for (int step = 0; step < steps; ++step) {
            const auto share = static_cast<float>(variance / 2 / steps);
            filter_along(soft, axis, spare,
                         [&](const float* value, std::size_t /*place*/, std::ptrdiff_t stride, std::size_t index) {
                             return index == 0 || index + 1 == count
                                        ? *value
                                        : *value + share * (value[-stride] + value[stride] - 2 * *value);
                         });
        }
    }
    return soft;
}

}  // namespace bitdose::clinic
