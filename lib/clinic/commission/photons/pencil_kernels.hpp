// The dose about pencil beams in water, computed by the engine, as sums of Gaussians. See docs/methods/photon-fit.md.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "clinic/commission/tank.hpp"

namespace bitdose::clinic {

inline constexpr std::size_t pencil_width_count = 13;
using ByWidth = std::array<double, pencil_width_count>;

/// The Gaussians' sigmas.
inline constexpr ByWidth pencil_widths_mm{0.25, 0.5, 0.9, 1.6, 2.8, 5, 9, 16, 28, 50, 90, 160, 290};

/// Row i of a kernel is at the depth (i x pencil_root_step)^2 mm, so that the build-up has many rows.
inline constexpr std::size_t pencil_row_count = 161;
inline constexpr double pencil_root_step = 0.14;

/// For each row, each Gaussian's dose integrated across the beam, in Gy mm2 for one particle.
using PencilKernel = std::vector<ByWidth>;

/// Of one kind of particle.
struct PencilSet {
    std::vector<double> energies_mev;  ///< rising; at least four
    std::vector<PencilKernel> kernels;
};

struct PencilKernels {
    PencilSet photons;
    PencilSet electrons;
};

/// For spectra like those of `start`: the histories go to the energies that carry its dose.
PencilKernels compute_pencil_kernels(const Tank& tank, const BeamModel& start);

/// The weights with which pencils of `energies_mev` add up to one particle of `spectrum`, its energies multiplied by
/// `scale`. They interpolate cubically, so that some may be negative.
std::vector<double> pencil_weights(const std::vector<double>& energies_mev, const Spectrum& spectrum, double scale);

/// The same for the photons of all emitters on the axis, for each square millimetre and monitor unit.
std::vector<double> photon_pencil_weights(const std::vector<double>& energies_mev, const BeamModel& model);

}  // namespace bitdose::clinic
