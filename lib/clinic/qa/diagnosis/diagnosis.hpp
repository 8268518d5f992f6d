// What explains the difference between two doses: the beams' weights, and changes to them.
#pragma once

#include "clinic/domain/qa_settings.hpp"
#include "clinic/qa/diagnosis/cause_search.hpp"

namespace bitdose::clinic {

/// Gives the findings their diagnosis and the beams' fitted weights, with their checks. It needs the beams.
/// Without `copies`, no cause is looked for. There is an excess for each beam where the planning system's doses of the
/// beams make up the judged one, and else none.
void add_diagnosis(Findings& findings, BeamSum sum, const Treatment& treatment, const QaLimits& limits, double most_gy,
                   const BeamCopies* copies, std::span<const Estimate> own_excesses_percent);

}  // namespace bitdose::clinic
