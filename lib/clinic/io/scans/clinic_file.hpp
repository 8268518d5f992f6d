// CLINIC.json: a machine's measurements. docs/physicist/commissioning.md describes the keys.
#pragma once

#include <cstdint>

#include "clinic/base/files.hpp"
#include "clinic/domain/measurements/measurements.hpp"
#include "clinic/io/json/json_node.hpp"

namespace bitdose::clinic {

inline constexpr std::uint64_t clinic_format_version = 1;

/// Reads the files that it names too, from `folder`. Refusals name the key.
MachineMeasurements clinic_file_of(const Node& root, const Path& folder);

/// Refusals name this file as well.
MachineMeasurements read_clinic_file(const Path& path);

}  // namespace bitdose::clinic
