// A spectrum as a table of text.
#pragma once

#include "clinic/io/mc/spectrum.hpp"

namespace bitdose::clinic {

/// Rows of a bin's two edges and its weight, or of an energy and a weight. docs/programmer/formats.md says what a
/// header tells.
StoredSpectrum parse_spectrum_table(std::string_view text);

std::string spectrum_csv(const StoredSpectrum& spectrum);

}  // namespace bitdose::clinic
