// All that decides a dose, and the dose that it is held against. A job file and a planning system's export each give
// one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clinic/base/inputs.hpp"
#include "clinic/domain/channels.hpp"
#include "clinic/domain/patient/patient.hpp"
#include "clinic/domain/plan/planned_dose.hpp"
#include "clinic/domain/plan/treatment.hpp"
#include "clinic/domain/remarks.hpp"
#include "clinic/domain/settings.hpp"
#include "clinic/domain/sources.hpp"

namespace bitdose::clinic {

/// What a record needs to find the case again.
struct Origin {
    Path job_path;         ///< absolute; for an export, a name in its folder that no file has
    std::string job_text;  ///< the job's JSON; empty for an export
    Inputs inputs;
    DoseLineage lineage;  ///< for a written RTDOSE: of the planned dose, or else the plan, or else the CT
};

struct Case {
    Patient patient;
    std::optional<Treatment> treatment;
    std::vector<Source> sources;  ///< where there is no treatment
    std::optional<PlannedDose> planned;
    std::string why_no_planned_dose;  ///< where an export should have given one; empty if none was asked for
    /// That reason is a dose which was lost or cannot serve, and not that none was given.
    bool has_unusable_dose = false;
    Settings settings;
    std::optional<Channels> channels;
    Remarks remarks;
    Origin origin;
    /// A part of a run holds energies, so one of physics version 2 is merged on the voxels as that version built them.
    bool has_voxels_of_version_2 = false;

    /// Then all of its sources are beamlets.
    [[nodiscard]] bool has_beamlets() const {
        return !sources.empty() && std::holds_alternative<BeamletSource>(sources.front().shape);
    }
    /// A machine's dose is absolute.
    [[nodiscard]] DoseUnit dose_unit() const {
        return treatment || has_beamlets() ? DoseUnit::gray : DoseUnit::gray_per_history;
    }
};

/// Makes the overlay of the patient's structures on its CT, with the bolus and the couch of any treatment.
void apply_structures(Case& subject);

}  // namespace bitdose::clinic
