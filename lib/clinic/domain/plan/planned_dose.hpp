// The planning system's dose for just the part of a plan that is checked.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clinic/domain/dose/dose_grid.hpp"
#include "clinic/domain/plan/treatment.hpp"
#include "clinic/domain/structures/structure.hpp"

namespace bitdose::clinic {

/// One of the planning system's doses.
struct SystemDose {
    std::string name;
    std::string hash;  ///< of its file
    RtDoseHeader header;
    bool is_from_bitdose = false;
    /// These two wait until it is chosen, so that a fault in another dose does no harm.
    std::function<DoseGrid()> decode;
    std::function<DoseLineage()> lineage;

    [[nodiscard]] bool is_by_beam() const { return header.summation_type.starts_with("BEAM"); }
};

struct DoseTerm {
    SystemDose dose;
    double factor = 1;  ///< to the fractions that are checked

    /// Refuses a dose that is not physical and in gray.
    [[nodiscard]] DoseGrid grid() const;
};

struct PlannedDose {
    std::vector<DoseTerm> terms;                  ///< one or more
    DoseGrid grid;                                ///< their sum, on the voxels of the first
    Extent whole;                                 ///< where every term has a dose
    std::map<std::int32_t, DoseTerm> beam_terms;  ///< the doses of single beams, by their numbers
};

/// Nothing where there are no doses. The doses settle a fraction group that `choice` leaves open, and those of one
/// session make it one fraction. Refuses doses that miss a beam or hold one twice.
std::optional<PlannedDose> choose_planned_dose(const TreatmentPlan& plan, const std::vector<SystemDose>& given,
                                               BeamChoice& choice, Remarks& remarks);

}  // namespace bitdose::clinic
