// The few numbers that make an electron beam's model. docs/methods/electrons.md describes it.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "clinic/domain/machine/machine.hpp"

namespace bitdose::clinic {

/// Where each number stands in an ElectronNumbers.
namespace electron_number {
inline constexpr std::size_t scattered_bins = 5;
inline constexpr std::size_t ring_count = 3;

inline constexpr std::size_t energy_mev = 0;  ///< of the direct electrons
inline constexpr std::size_t energy_sigma_mev = 1;
inline constexpr std::size_t photon_share = 2;     ///< fluences, over that of the direct electrons
inline constexpr std::size_t scattered_share = 3;  ///< the first of the bins
inline constexpr std::size_t source_sigma_mm = scattered_share + scattered_bins;  ///< along X, then Y
inline constexpr std::size_t jaw_margin_mm = source_sigma_mm + 2;
inline constexpr std::size_t ring_fluence = jaw_margin_mm + 1;  ///< the first of the rings, over the axis's
inline constexpr std::size_t count = ring_fluence + ring_count;
}  // namespace electron_number

using ElectronNumbers = std::vector<double>;

/// The scattered electrons' bins, as shares of the direct electrons' energy.
inline constexpr std::array<double, electron_number::scattered_bins + 1> scattered_edges{0.01, 0.1, 0.3,
                                                                                         0.55, 0.8, 0.95};

/// The rings' radii, as shares of half the applicator's longer side. Within the first the fluence is a
/// parabola, and beyond the last it is constant.
inline constexpr std::array<double, electron_number::ring_count> ring_radii{0.5, 0.75, 1};

/// The source that spreads the angles at each point of the insert as 850 mm of air alone would: by half of Highland's
/// width (Fermi and Eyges, Phys. Rev. 74, 1534). No beam is sharper.
constexpr double air_source_sigma_mm(double energy_mev) { return 240 / (energy_mev + 0.5); }
inline constexpr double usual_width_over_air = 1.2;  ///< the foils add to it

/// Where no start gives one: the margin at which the jaws take a tenth of the fluence from the field's edge.
constexpr double usual_jaw_margin_mm(double energy_mev) { return air_source_sigma_mm(energy_mev); }

/// The inverse of electron_model. What `model` lacks is taken from its nominal energy.
ElectronNumbers electron_numbers_of(const BeamModel& model);

/// `start`, which has an applicator, with the emitters "direct", "halo", "scattered" and "photons", and then those of
/// the applicator's scatter.
BeamModel electron_model(BeamModel start, const ElectronNumbers& numbers);

}  // namespace bitdose::clinic
