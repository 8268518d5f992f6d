// Checks the lengths in a DICOM file before GDCM sees it. Given a file that is cut short or promises too much, GDCM
// pads it with zeros, allocates gigabytes or aborts the process.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "clinic/base/files.hpp"

namespace bitdose::clinic {

inline constexpr std::uint64_t max_dicom_bytes = 2048 * mebibyte;

/// The file's bytes up to and with the attribute `last_tag` (its group in the upper 16 bits), all of whose elements
/// are whole, and inflated if they were deflated. Nothing for a file that is not DICOM.
std::optional<std::string> read_whole_elements(std::istream& stream, std::uint32_t last_tag);

}  // namespace bitdose::clinic
