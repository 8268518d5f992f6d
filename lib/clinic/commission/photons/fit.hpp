// Fitting the model of one photon beam. docs/methods/photon-fit.md describes the method.
#pragma once

#include "clinic/commission/beam_fit.hpp"
#include "clinic/commission/photons/pencil_kernels.hpp"
#include "clinic/commission/tank.hpp"
#include "clinic/domain/measurements/measurements.hpp"

namespace bitdose::clinic {

/// Uses nothing that is held out.
BeamFit fit_photon_beam(const Tank& tank, const BeamMeasurements& measured);

/// The same with kernels at hand. It runs no job.
BeamFit fit_photon_beam_with(const PencilKernels& kernels, const BeamMeasurements& measured);

}  // namespace bitdose::clinic
