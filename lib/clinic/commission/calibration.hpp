// Making a model's dose absolute.
#pragma once

#include "clinic/commission/tank.hpp"

namespace bitdose::clinic {

/// Scales the model's fluences so that the engine gives the measured calibration, and stores that in the model, with
/// its depth. Returns the noise of that scale, in percent.
double calibrate(BeamModel& model, const Tank& tank, const BeamMeasurements& measured);

}  // namespace bitdose::clinic
