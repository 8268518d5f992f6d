// A phantom as a file holds it, with names in the place of materials.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clinic/domain/geometry.hpp"

namespace bitdose::clinic {

inline constexpr std::string_view vacuum_medium = "vacuum";
inline constexpr float vacuum_g_cm3 = 1e-6F;  ///< the least that the engine takes
inline constexpr std::size_t max_stored_media = 255;

/// It has CT numbers, or else labels, densities or both. Each array is empty or has a value for each voxel.
struct StoredPhantom {
    Geometry geometry;
    std::vector<float> ct_numbers{};
    std::vector<std::string> media{};
    std::vector<std::uint8_t> labels{};  ///< places in `media`
    std::vector<float> densities_g_cm3;  ///< 0: the medium's own
    std::string patient_position = "HFS";
};

}  // namespace bitdose::clinic
