// How noisy the figures of a region's dose are.
#pragma once

#include <algorithm>
#include <cmath>

#include "clinic/domain/dose/noise.hpp"
#include "clinic/qa/region.hpp"

namespace bitdose::clinic {

/// The standard uncertainties of a region's figures, in gray.
struct RegionNoise {
    double mean_gy = 0;
    double to_volume_gy = 0;  ///< of the denoised dose, like the next; it allows for what the filter leaves
    double extreme_gy = 0;

    RegionNoise(const Region& region, const DoseGrid& computed) {
        if (region.parts.empty()) return;
        const double voxel_gy = region.mean_of(computed.sigmas);
        const double voxel_mm3 = volume_mm3(computed.geometry, region.parts.front().voxel.index);
        const double voxels = region.volume_mm3 / voxel_mm3;
        // Twice the neighbours' factor, for what voxels share along a photon's path.
        mean_gy = voxel_gy * std::sqrt(std::min(1.0, 2 * shared_noise_factor(voxel_mm3, voxels) / voxels));
        to_volume_gy = std::min(voxel_gy, std::hypot(0.2 * voxel_gy, 2 * mean_gy));
        extreme_gy = voxel_gy;
    }
};

}  // namespace bitdose::clinic
