// A dose in space, whatever file it came from.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clinic/domain/geometry.hpp"

namespace bitdose::clinic {

enum class DoseUnit { gray, gray_per_history, relative, unknown };

/// "Gy", "Gy per history", "relative" or "unknown".
const char* name_of_unit(DoseUnit unit);

/// Along rising patient coordinates, x fastest. Each value stands at its voxel's centre.
struct DoseGrid {
    Geometry geometry;
    std::vector<float> values;
    std::vector<float> sigmas{};  ///< standard uncertainties in the same unit, or empty
    DoseUnit unit = DoseUnit::unknown;
    std::string frame_of_reference{};  ///< its DICOM UID, or empty
};

/// Trilinear between voxel centres, constant from the outer centres to the faces, and 0 beyond.
double dose_at(const DoseGrid& dose, const Vector& point_mm);

/// Whether a voxel holds a number, and counts. `counted` is empty, or 0 for each voxel that does not.
bool has_dose(const DoseGrid& dose, std::size_t voxel, std::span<const std::uint8_t> counted);

/// As dose_at, for a point in a known voxel that has_dose. Only such neighbours lend theirs.
double dose_in_voxel(const DoseGrid& dose, const std::array<std::size_t, 3>& voxel, const Vector& point_mm,
                     std::span<const std::uint8_t> counted);

/// dose_at each voxel centre of `geometry`.
std::vector<float> resampled(const DoseGrid& dose, const Geometry& geometry);

}  // namespace bitdose::clinic
