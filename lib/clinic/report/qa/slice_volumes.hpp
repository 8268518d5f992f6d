// A check's voxels, for a viewer that scrolls through them. docs/physicist/report.md gives the layout.
#pragma once

#include <string>

#include "clinic/qa/findings.hpp"

namespace bitdose::clinic::report {

/// The bytes of slices.gz.
std::string slice_volumes(const Findings& findings);

}  // namespace bitdose::clinic::report
