#include "clinic/domain/patient/stated_material.hpp"

#include <algorithm>
#include <map>

#include "clinic/domain/patient/density_curve.hpp"
#include "clinic/domain/patient/tissues.hpp"

namespace bitdose::clinic {
namespace {

constexpr double air_up_to_g_cm3 = 0.01;
constexpr double water_up_to_g_cm3 = 1.15;
constexpr double bone_up_to_g_cm3 = 2.25;
constexpr double aluminium_up_to_g_cm3 = 3.4;
constexpr double titanium_up_to_g_cm3 = 5.5;

Material bone_of_density(double g_cm3) {
    std::int32_t ct_number = 120;  // where Schneider's bones begin
    while (schneider_density_g_cm3(ct_number) < g_cm3) ++ct_number;
    return tissue_material(tissue_of(ct_number));
}

Material material_of_density(double g_cm3, bool is_device) {
    if (g_cm3 <= air_up_to_g_cm3) return built_in_material("air");
    if (g_cm3 <= (is_device ? bone_up_to_g_cm3 : water_up_to_g_cm3)) return built_in_material("water");
    if (g_cm3 <= bone_up_to_g_cm3) return bone_of_density(g_cm3);
    return built_in_material(is_steel(g_cm3) ? "steel" : is_heavy_metal(g_cm3) ? "titanium" : "aluminium");
}

double electron_moles_per_gram(const Material& material) {
    // IUPAC's standard atomic weights.
    static const std::map<std::int32_t, double> grams_per_mole{
        {1, 1.008},   {6, 12.011},  {7, 14.007},  {8, 15.999},  {11, 22.990}, {12, 24.305}, {13, 26.982},
        {14, 28.085}, {15, 30.974}, {16, 32.06},  {17, 35.45},  {18, 39.95},  {19, 39.098}, {20, 40.078},
        {22, 47.867}, {24, 51.996}, {25, 54.938}, {26, 55.845}, {28, 58.693}};
    double moles = 0;
    for (std::size_t i = 0; i < material.atomic_numbers.size(); ++i) {
        moles +=
            material.mass_fractions[i] * material.atomic_numbers[i] / grams_per_mole.at(material.atomic_numbers[i]);
    }
    return moles;
}

}  // namespace

bool is_heavy_metal(double density_g_cm3) { return density_g_cm3 > aluminium_up_to_g_cm3; }

bool is_steel(double density_g_cm3) { return density_g_cm3 > titanium_up_to_g_cm3; }

double electrons_relative_to_water(const Material& material) {
    return electron_moles_per_gram(material) / electron_moles_per_gram(built_in_material("water"));
}

Substance substance_of(const StatedDensity& stated, bool is_device) {
    Substance substance;
    if (stated.g_cm3) {
        substance = {material_of_density(*stated.g_cm3, is_device), *stated.g_cm3};
        if (!stated.atomic_numbers.empty() && *stated.g_cm3 > air_up_to_g_cm3) {
            substance.material = {.name = "its own elements",
                                  .density_g_cm3 = *stated.g_cm3,
                                  .atomic_numbers = stated.atomic_numbers,
                                  .mass_fractions = stated.mass_fractions};
        }
    } else {
        const double relative = stated.relative_electron_density.value_or(0);
        const Material material = material_of_density(relative, is_device);
        substance = {material, relative / electrons_relative_to_water(material)};
    }
    substance.density_g_cm3 = std::max(substance.density_g_cm3, schneider_density_g_cm3(air_ct_number));
    return substance;
}

}  // namespace bitdose::clinic
