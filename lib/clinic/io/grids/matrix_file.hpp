// The doses of a run's channels as NAME.npz, which scipy.sparse.load_npz opens. docs/programmer/command-line.md lists
// its arrays.
#pragma once

#include <string>
#include <vector>

#include "clinic/base/engine_calls.hpp"
#include "clinic/base/files.hpp"
#include "clinic/domain/dose/dose_grid.hpp"

namespace bitdose::clinic {

bool is_matrix_path(const Path& path);

/// `whole` is the run's dose in each row, and `unit` that of the channels.
void write_matrix(StagedFile& file, const bitdose_result* result, const DoseGrid& whole,
                  const std::vector<std::string>& names, std::string_view unit);

/// What was written as `whole`.
DoseGrid read_whole_dose_of_matrix(const Path& path);

}  // namespace bitdose::clinic
