// A change to some beams, as a physicist would say it.
#pragma once

#include <string>

#include "clinic/qa/diagnosis/cause_search.hpp"

namespace bitdose::clinic {

std::vector<std::int32_t> numbers_of(const BeamIndices& beams, const Treatment& treatment);

/// "beam 2", "beams 1 and 3" or, of several, "all beams".
std::string beams_in_words(const BeamIndices& beams, const Treatment& treatment);

/// Such as "5.0 ± 0.2". The uncertainty is never rounded to 0.
std::string estimate_in_words(const Estimate& estimate);

struct WordedCause {
    Cause cause;
    std::string words;  ///< such as "beam 2 with the collimator turned by +5.0 ± 0.2°"
    std::string label;  ///< of its check, such as "Collimator of beam 2"
    Estimate size{};    ///< in the cause's unit
};

WordedCause in_words(const Suspect& suspect, const Treatment& treatment);

}  // namespace bitdose::clinic
