// Fitting the model of one photon beam.
#pragma once

#include "clinic/commission/beam_fit.hpp"
#include "clinic/commission/measurements.hpp"
#include "clinic/commission/tank.hpp"

namespace bitdose::clinic {

/// Uses nothing that is held out.
BeamFit fit_photon_beam(const Tank& tank, const BeamMeasurements& measured);

}  // namespace bitdose::clinic
