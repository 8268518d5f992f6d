// The computed dose against the clinic's goals.
#pragma once

#include "clinic/qa/anatomy.hpp"

namespace bitdose::clinic {

/// The clinic's goals, with a check for each unless nothing is to be compared. It needs the histograms.
void add_goals(Findings& findings, const CheckedCase& checked, const VoxelFlags& counted);

}  // namespace bitdose::clinic
