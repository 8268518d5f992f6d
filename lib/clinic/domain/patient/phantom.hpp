// Voxels and their materials, in the form that the engine takes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bitdose/job.h"
#include "clinic/domain/geometry.hpp"

namespace bitdose::clinic {

inline constexpr float gas_up_to_g_cm3 = 0.1F;

struct Material {
    std::string name;
    double density_g_cm3 = 0;
    double mean_excitation_ev = 0;  ///< 0: from the elements
    std::vector<std::int32_t> atomic_numbers;
    std::vector<double> mass_fractions;

    bool operator==(const Material&) const = default;
};

struct Phantom {
    Geometry geometry;
    std::vector<Material> materials{};
    std::vector<std::uint8_t> material_numbers{};
    std::vector<float> densities_g_cm3{};

    /// Adds the material if it is new.
    std::uint8_t number_of(const Material& material);
};

Material material_from(const bitdose_material& view);
Material built_in_material(const char* name);

/// These point into their arguments.
bitdose_material view_of(const Material& material);
bitdose_grid view_of(const Phantom& phantom);

/// Gives the engine the materials, and then the grid.
void add_phantom(bitdose_job* job, const Phantom& phantom);

}  // namespace bitdose::clinic
