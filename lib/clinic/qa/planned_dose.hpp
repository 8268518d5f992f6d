// What part of a plan is checked, and the planning system's dose for just that.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clinic/qa/case_files.hpp"

namespace bitdose::clinic {

/// One of the system's files, and what brings it to the fractions that are checked.
struct DoseTerm {
    DoseFile file;
    double factor = 1;
};

struct QaScope {
    PlanPart part;                                ///< as the written dose states it
    std::vector<std::int32_t> groups;             ///< their numbers
    std::optional<std::uint32_t> fractions;       ///< where these are not the plan's
    std::vector<const PlanBeam*> beams;           ///< those that give dose; they point into the plan
    std::vector<DoseTerm> terms;                  ///< none where there is nothing to compare
    std::map<std::int32_t, DoseTerm> beam_terms;  ///< the doses of single beams, by their numbers
    std::vector<std::string> warnings;
};

/// Refuses an open choice among fraction groups, and doses that miss a beam or hold one twice.
QaScope choose_scope(const CaseFiles& files, const QaSettings& settings);

/// Refuses a dose that is not in gray.
DoseGrid read_term(const Path& folder, const DoseTerm& term);

struct PlannedDose {
    DoseGrid grid;  ///< that of the first term
    Extent whole;   ///< where every term has a dose
};

PlannedDose sum_terms(const Path& folder, const std::vector<DoseTerm>& terms);

}  // namespace bitdose::clinic
