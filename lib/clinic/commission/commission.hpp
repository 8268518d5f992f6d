// From a clinic's measurements to a machine file and its report.
#pragma once

#include "clinic/commission/clinic_file.hpp"
#include "clinic/commission/outcome.hpp"
#include "clinic/commission/tank.hpp"

namespace bitdose::clinic {

/// Fits and calibrates each beam, and holds the engine's dose for the final model against every measurement.
CommissionOutcome commission(const Tank& tank, const ClinicFile& clinic);

}  // namespace bitdose::clinic
