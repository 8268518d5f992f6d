// The checks of the whole dose, and of the dose in each structure.
#pragma once

#include "clinic/qa/comparison.hpp"

namespace bitdose::clinic {

/// Gamma, the means of the high and the low dose, and the figures of targets and organs. It needs the histograms.
void add_dose_checks(Findings& findings, const Comparison& comparison);

}  // namespace bitdose::clinic
