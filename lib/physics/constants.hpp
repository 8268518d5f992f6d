// Physical constants (CODATA 2018).
#pragma once

namespace bitdose::physics {

inline constexpr double electron_mass_mev = 0.51099895;
inline constexpr double electron_radius_cm = 2.8179403262e-13;
inline constexpr double fine_structure = 7.2973525693e-3;
inline constexpr double avogadro_per_mol = 6.02214076e23;

}  // namespace bitdose::physics
