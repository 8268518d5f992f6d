// A treatment plan, as plain data.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clinic/domain/beam.hpp"

namespace bitdose::clinic {

struct PatientSetup {
    std::int32_t number = 0;
    std::string patient_position;  ///< such as "HFS"; may be empty
};

/// An item of the prescription. Doses are for all fractions, and 0 where the plan gives none.
struct DoseReference {
    std::int32_t number = 0;
    std::string description;
    bool is_target = false;
    std::optional<std::int32_t> roi_number;
    std::optional<Vector> point_mm;
    double prescription_gy = 0;
    std::string structure_type{};  ///< POINT (a ROI), VOLUME (a ROI), COORDINATES, or SITE, which has no place
    bool is_nominal = false;       ///< its doses are for tracking, and were not calculated
};

/// One beam's part in one fraction.
struct BeamMeterset {
    std::int32_t beam_number = 0;
    std::optional<double> monitor_units;
    std::optional<double> dose_gy;        ///< BeamDose
    std::optional<Vector> dose_point_mm;  ///< BeamDoseSpecificationPoint
    /// BeamDoseMeaning: BEAM_LEVEL for this beam's own dose, FRACTION_LEVEL for its nominal share of the fraction's.
    std::string dose_meaning{};
    std::string dose_type{};  ///< BeamDoseType: PHYSICAL or EFFECTIVE
};

struct FractionGroup {
    std::int32_t number = 0;
    std::uint32_t fractions = 0;  ///< 0 where the plan does not say
    std::vector<BeamMeterset> beams;
};

struct PlanBeam {
    std::int32_t number = 0;
    std::string name;
    std::string machine_name;
    std::string delivery_type;  ///< such as "TREATMENT", "SETUP" or "IMAGE_BEAM"
    BeamKind kind;
    double source_axis_mm = 0;                ///< 0 where the plan does not say
    std::vector<std::int32_t> bolus_numbers;  ///< ROI numbers in the structure set
    /// Every control point is complete. The monitor units are 0, since the fraction groups hold them, and the patient
    /// position is empty where the plan gives none.
    Delivery delivery;
    /// What keeps its dose from being computed, such as "a compensator". Then the rest may be incomplete.
    std::vector<std::string> not_modelled;
    std::vector<std::string> notes;  ///< what was assumed
    /// By the number of a dose reference: the beam's dose there, over its BeamDose.
    std::map<std::int32_t, double> dose_coefficients;

    [[nodiscard]] bool is_treatment() const;  ///< not for setup or imaging
};

/// Where and when a plan was made. Dates are such as "2025-01-31".
struct PlanProvenance {
    std::string institution;
    std::string planning_system;  ///< its maker, model and version
    std::string date;
    std::string approval;  ///< APPROVED, UNAPPROVED or REJECTED
    std::string review_date;
    std::string reviewer;
};

/// One of the plans in a sum.
struct SummedPlan {
    std::string uid;
    std::int32_t number_offset = 0;  ///< added to the numbers of its beams, fraction groups and dose references
};

/// Text is UTF-8, and empty where the file has none.
struct TreatmentPlan {
    std::string sop_instance_uid;
    std::string frame_of_reference;
    std::string structure_set_uid;
    std::string label;
    std::string name;
    std::string patient_name;
    std::string patient_id;
    std::string patient_birth_date;
    PlanProvenance provenance;
    std::vector<PatientSetup> setups;
    std::vector<DoseReference> dose_references;
    std::vector<FractionGroup> fraction_groups;
    std::vector<PlanBeam> beams;     ///< every beam that a fraction group names is here
    bool has_isocentre = true;       ///< a phantom's plan may state none, and then has it at the origin
    std::vector<SummedPlan> summed;  ///< none, unless it is a sum of plans

    /// Its own, or those of a sum's plans.
    [[nodiscard]] std::vector<std::string> uids() const;
    /// The index in `summed` of the plan that has a beam, fraction group or dose reference of that number.
    [[nodiscard]] std::size_t summed_plan_of(std::int32_t number) const;

    /// The highest dose prescribed to a target, for all fractions; or 0, as for a sum.
    [[nodiscard]] double prescription_gy() const;
    /// That of one structure, which a dose reference names by its number or its name; or 0. In a sum, each plan must.
    [[nodiscard]] double prescription_gy(std::int32_t roi_number, const std::string& roi_name) const;
    /// Whether targets are prescribed different doses.
    [[nodiscard]] bool has_dose_levels() const;
    /// Refuses a number that no beam has.
    [[nodiscard]] const PlanBeam& beam(std::int32_t number) const;
    [[nodiscard]] PlanBeam& beam(std::int32_t number);
};

}  // namespace bitdose::clinic
