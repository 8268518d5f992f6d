// Doses in any of the formats: RTDOSE, MetaImage and .3ddose. Failures name the file.
#pragma once

#include <optional>

#include "clinic/base/files.hpp"
#include "clinic/dose/dose_grid.hpp"
#include "clinic/formats/rt_dose.hpp"

namespace bitdose::clinic {

enum class DoseFormat { rt_dose, metaimage, dosxyz };

/// By the ending of the name: .dcm, .mha or .mhd, .3ddose or .3ddose.gz.
std::optional<DoseFormat> dose_format_of(const Path& path);

/// By its content, whatever its name. A MetaImage's uncertainties come from NAME.sigma.mha, if that belongs to it.
DoseGrid read_dose_file(const Path& path);

/// Refuses a path that does not end in .dcm, .mha or .3ddose, a grid that the format cannot hold, and a full disk.
void check_dose_file(const Path& path, const Geometry& geometry);

/// Atomically. With .mha, any uncertainties go into NAME.sigma.mha. Only .dcm uses `options`.
void save_dose_file(const Path& path, const DoseGrid& dose, const RtDoseOptions& options = {});

}  // namespace bitdose::clinic
