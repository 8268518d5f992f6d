// A patient, a plan and a machine as files or arrays give them, before any setting has made a case of them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clinic/domain/case.hpp"

namespace bitdose::clinic {

struct GivenPatient {
    std::shared_ptr<const Ct> ct;
    std::shared_ptr<const StoredPhantom> densities;  ///< in the place of a CT
    std::optional<StructureSet> structures;
    std::vector<std::string> ct_notes;
    std::string fault_without_curve;  ///< why the ordinary density curve does not hold for the CT; or empty
    std::vector<Input> files;
    DoseLineage lineage;
    bool differs_from_files = false;

    [[nodiscard]] const Geometry& geometry() const { return ct ? ct->geometry : densities->geometry; }
};

struct GivenPlan {
    TreatmentPlan plan;  ///< a beam with leaves but no boundaries has those of the machine
    std::vector<SystemDose> doses;
    /// Each file that is, or may be, a dose and cannot serve, with the reason.
    std::vector<std::string> unusable_doses;
    std::vector<std::string> warnings;  ///< about the doses
    std::vector<Input> files;
    DoseLineage lineage;
    bool differs_from_files = false;

    [[nodiscard]] const DicomIdentity& identity() const { return lineage.header.identity; }
};

struct CaseParts {
    std::optional<GivenPatient> patient;
    std::optional<GivenPlan> plan;
    std::optional<Machine> machine;
};

/// Gives the case its CT, and any structures, which are not yet applied. The case has its curve.
void give_patient(Case& subject, GivenPatient given);

/// Gives the plan to the case's treatment, which has no beams yet.
void give_plan(Case& subject, Treatment& treatment, const GivenPlan& given);

/// Refuses what is of another patient or place than the plan, and warns of another name.
void check_is_with_plan(const std::string& name, const DicomIdentity& identity, const GivenPlan& plan,
                        Remarks& remarks);

/// Refuses a dose that is of another patient or place, or that nothing can be held against. Warns where a file does not
/// refer to the plan. The dose then holds its decoded values, and copies of it may give them on any thread.
void check_dose_serves(SystemDose& dose, const GivenPlan& plan, Remarks& remarks);

}  // namespace bitdose::clinic
