// A material, and the built-in ones.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bitdose::model {

struct Material {
    std::string name;
    double density_g_cm3 = 0;
    double mean_excitation_ev = 0;  ///< 0: from the elements
    std::vector<int> atomic_numbers;
    std::vector<double> mass_fractions;  ///< positive, summing to 1

    bool operator==(const Material&) const = default;
};

std::span<const Material> built_in_materials();

/// Throws BadInput, listing the names, for an unknown one.
const Material& built_in_material(std::string_view name);

}  // namespace bitdose::model
