#include "clinic/io/dicom/rt_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/io/dicom/other_modalities.hpp"
#include "clinic/io/dicom/rt_dose.hpp"
#include "clinic/io/dicom/rt_plan_beam.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::size_t max_fraction_groups = 100;
constexpr std::size_t max_dose_references = 1000;
constexpr DicomTag dose_value_interpretation{0x300A, 0x068B, "DoseValueInterpretation", "CS"};  // newer than DCMTK's

std::optional<Vector> optional_plan_point(const DicomItem& item, DicomTag tag) {
    if (!item.has(tag)) return std::nullopt;
    const std::vector<double> values = item.numbers(tag, 3);
    return Vector{values[0], values[1], values[2]};
}

template <class Item>
void check_numbered_once(const std::vector<Item>& items, std::int32_t Item::*number, DicomTag tag) {
    std::set<std::int32_t> seen;
    for (const Item& item : items) {
        if (!seen.insert(item.*number).second) refuse("{} {} is given twice", tag.name, item.*number);
    }
}

DoseReference read_dose_reference(const DicomItem& item) {
    return {.number = item.optional_integer(dicom_tag::DoseReferenceNumber).value_or(0),
            .description = item.text(dicom_tag::DoseReferenceDescription),
            .is_target = coded_text(item, dicom_tag::DoseReferenceType) == "TARGET",
            .roi_number = item.optional_integer(dicom_tag::ReferencedROINumber),
            .point_mm = optional_plan_point(item, dicom_tag::DoseReferencePointCoordinates),
            .prescription_gy = item.optional_number(dicom_tag::TargetPrescriptionDose).value_or(0),
            .structure_type = coded_text(item, dicom_tag::DoseReferenceStructureType),
            .is_nominal = coded_text(item, dose_value_interpretation) == "NOMINAL"};
}

/// Those of the last control point, which are for the whole beam. Some systems leave them empty.
std::map<std::int32_t, double> read_dose_coefficients(const DicomItem& beam) {
    std::map<std::int32_t, double> coefficients;
    const std::vector<DicomItem> points = beam.items(dicom_tag::ControlPointSequence);
    if (points.empty()) return coefficients;
    for (const DicomItem& reference : points.back().items(dicom_tag::ReferencedDoseReferenceSequence)) {
        const auto number = reference.optional_integer(dicom_tag::ReferencedDoseReferenceNumber);
        const auto coefficient = reference.optional_number(dicom_tag::CumulativeDoseReferenceCoefficient);
        if (number && coefficient) coefficients[*number] = *coefficient;
    }
    return coefficients;
}

PlanProvenance read_provenance(const DicomItem& file) {
    std::string institution = file.text(dicom_tag::InstitutionName);
    for (const DicomItem& beam : file.items(dicom_tag::BeamSequence)) {
        if (institution.empty()) institution = beam.text(dicom_tag::InstitutionName);
    }
    const std::string versions = file.text(dicom_tag::SoftwareVersions);
    std::vector<std::string> system{file.text(dicom_tag::Manufacturer), file.text(dicom_tag::ManufacturerModelName),
                                    versions.substr(0, versions.find('\\'))};
    std::erase(system, "");
    return {.institution = institution,
            .planning_system = fmt::format("{}", fmt::join(system, " ")),
            .date = date_in(file, dicom_tag::RTPlanDate),
            .approval = coded_text(file, dicom_tag::ApprovalStatus),
            .review_date = date_in(file, dicom_tag::ReviewDate),
            .reviewer = file.text(dicom_tag::ReviewerName)};
}

FractionGroup read_fraction_group(const DicomItem& item) {
    const std::int32_t fractions = item.optional_integer(dicom_tag::NumberOfFractionsPlanned).value_or(0);
    if (fractions < 0) refuse("{}: {} is negative", dicom_tag::NumberOfFractionsPlanned.name, fractions);
    FractionGroup group{item.integer(dicom_tag::FractionGroupNumber), static_cast<std::uint32_t>(fractions), {}};
    for (const DicomItem& beam : item.items(dicom_tag::ReferencedBeamSequence)) {
        group.beams.push_back(
            {beam.integer(dicom_tag::ReferencedBeamNumber), beam.optional_number(dicom_tag::BeamMeterset),
             beam.optional_number(dicom_tag::BeamDose),
             optional_plan_point(beam, dicom_tag::BeamDoseSpecificationPoint),
             coded_text(beam.has(dicom_tag::BeamDoseMeaning) ? beam : item, dicom_tag::BeamDoseMeaning),
             coded_text(beam, dicom_tag::BeamDoseType)});
    }
    check_numbered_once(group.beams, &BeamMeterset::beam_number, dicom_tag::ReferencedBeamNumber);
    return group;
}

/// Without a reference, a beam has the position that all setups agree on.
std::string position_for(const DicomItem& item, const std::vector<PatientSetup>& setups) {
    const auto number = item.optional_integer(dicom_tag::ReferencedPatientSetupNumber);
    std::set<std::string> positions;
    for (const PatientSetup& setup : setups) {
        if (setup.number == number) return setup.patient_position;
        positions.insert(setup.patient_position);
    }
    if (positions.size() > 1)
        refuse("{} names none of the setups, whose positions differ", dicom_tag::ReferencedPatientSetupNumber.name);
    return positions.empty() ? "" : *positions.begin();
}

void read_beam_radiation(PlanBeam& beam, const DicomItem& item) {
    const std::string radiation = coded_text(item, dicom_tag::RadiationType);
    beam.kind.radiation = radiation == "ELECTRON" ? Radiation::electron : Radiation::photon;
    if (radiation != "PHOTON" && radiation != "ELECTRON") {
        mark_not_modelled(beam, fmt::format("radiation of type \"{}\"", radiation));
    }
    for (const DicomItem& mode : item.items(dicom_tag::PrimaryFluenceModeSequence)) {
        const std::string name = coded_text(mode, dicom_tag::FluenceMode);
        if (name.empty() || name == "STANDARD") continue;
        const std::string id = coded_text(mode, dicom_tag::FluenceModeID);
        beam.kind.is_filter_free = beam.kind.radiation == Radiation::photon && id.find("FFF") != std::string::npos;
        if (!beam.kind.is_filter_free) give_fluence_mode(beam, id);
    }
    // These change the beam or its monitor chamber. The other terms only lift a limit on monitor units.
    const std::string technique = coded_text(item, dicom_tag::HighDoseTechniqueType);
    if (beam.kind.radiation == Radiation::electron && !technique.empty() && technique != "NORMAL") {
        mark_not_modelled(beam, fmt::format("the high-dose electron technique \"{}\"", technique));
    }
}

void read_treatment_beam(PlanBeam& beam, const DicomItem& item, const std::vector<PatientSetup>& setups) {
    read_beam_radiation(beam, item);
    if (const std::string unit = coded_text(item, dicom_tag::PrimaryDosimeterUnit); !unit.empty() && unit != "MU") {
        mark_not_modelled(beam, fmt::format("a meterset in \"{}\", not MU", unit));
    }
    beam.source_axis_mm = item.optional_number(dicom_tag::SourceAxisDistance).value_or(0);
    beam.delivery.patient_position = position_for(item, setups);
    read_beam_accessories(beam, item);
    read_control_points(beam, item);
    read_wedge(beam, item);
    beam.dose_coefficients = read_dose_coefficients(item);
}

/// A beam that delivers no dose may be as incomplete as it likes.
PlanBeam read_plan_beam(const DicomItem& item, const TreatmentPlan& plan, const std::set<std::int32_t>& metered) {
    PlanBeam beam;
    beam.number = item.integer(dicom_tag::BeamNumber);
    beam.name = item.text(dicom_tag::BeamName);
    beam.machine_name = item.text(dicom_tag::TreatmentMachineName);
    beam.delivery_type = coded_text(item, dicom_tag::TreatmentDeliveryType);
    beam.delivery.monitor_units = 0;
    try {
        read_treatment_beam(beam, item, plan.setups);
    } catch (const Failure& failure) {
        const bool matters = beam.is_treatment() && metered.contains(beam.number) && beam.not_modelled.empty();
        if (matters) fail(failure.status, "beam {}: {}", beam.number, failure.what());
        if (beam.not_modelled.empty()) mark_not_modelled(beam, failure.what());
    }
    return beam;
}

void read_plan_beams(TreatmentPlan& plan, const DicomItem& file) {
    std::set<std::int32_t> metered;
    for (const FractionGroup& group : plan.fraction_groups) {
        for (const BeamMeterset& beam : group.beams) {
            if (beam.monitor_units.value_or(0) != 0) metered.insert(beam.beam_number);
        }
    }
    const std::vector<DicomItem> items = file.items(dicom_tag::BeamSequence);
    if (items.empty()) refuse("{} is missing or empty", dicom_tag::BeamSequence.name);
    check_plan_size(items.size(), 0);
    std::size_t points = 0;
    for (const DicomItem& item : items) {
        points += plan.beams.emplace_back(read_plan_beam(item, plan, metered)).delivery.points.size();
        check_plan_size(items.size(), points);
    }
    find_missing_isocentres(plan, items);
    check_numbered_once(plan.beams, &PlanBeam::number, dicom_tag::BeamNumber);
    for (const FractionGroup& group : plan.fraction_groups) {
        for (const BeamMeterset& beam : group.beams) {
            within(fmt::format("fraction group {}", group.number), [&] { return plan.beam(beam.beam_number).number; });
        }
    }
}

void check_is_beam_plan(const DicomItem& file, const DicomIdentity& identity) {
    refuse_other_plan_class(identity.sop_class);
    // Halcyon and Ethos plans may have a private SOP class.
    if (identity.sop_class != dicom_class::rt_plan && identity.modality != "RTPLAN") {
        refuse("is not an RT Plan, but of the modality \"{}\"", identity.modality);
    }
    refuse_other_modality(file);
}

}  // namespace

std::string coded_text(const DicomItem& item, DicomTag tag) { return upper_case(item.text(tag)); }

TreatmentPlan rt_plan_of(const DicomItem& file) {
    const DicomIdentity identity = identity_of(file);
    check_is_beam_plan(file, identity);

    TreatmentPlan plan;
    plan.sop_instance_uid = identity.sop_instance;
    plan.frame_of_reference = identity.frame_of_reference;
    plan.patient_name = identity.patient_name;
    plan.patient_id = identity.patient_id;
    plan.patient_birth_date = date_in(file, dicom_tag::PatientBirthDate);
    plan.provenance = read_provenance(file);
    plan.label = file.text(dicom_tag::RTPlanLabel);
    plan.name = file.text(dicom_tag::RTPlanName);
    for (const DicomItem& item : file.items(dicom_tag::ReferencedStructureSetSequence)) {
        plan.structure_set_uid = item.text(dicom_tag::ReferencedSOPInstanceUID);
    }
    for (const DicomItem& item : file.items(dicom_tag::PatientSetupSequence)) {
        const DicomTag position =
            item.has(dicom_tag::PatientPosition) ? dicom_tag::PatientPosition : dicom_tag::PatientAdditionalPosition;
        plan.setups.push_back(
            {item.optional_integer(dicom_tag::PatientSetupNumber).value_or(0), coded_text(item, position)});
    }
    for (const DicomItem& item : file.items(dicom_tag::DoseReferenceSequence)) {
        plan.dose_references.push_back(read_dose_reference(item));
        if (plan.dose_references.size() > max_dose_references)
            refuse("more than the limit of {} dose references", max_dose_references);
    }
    for (const DicomItem& item : file.items(dicom_tag::FractionGroupSequence)) {
        plan.fraction_groups.push_back(read_fraction_group(item));
        if (plan.fraction_groups.size() > max_fraction_groups)
            refuse("more than the limit of {} fraction groups", max_fraction_groups);
    }
    check_numbered_once(plan.fraction_groups, &FractionGroup::number, dicom_tag::FractionGroupNumber);
    read_plan_beams(plan, file);
    return plan;
}

GivenPlan given_plan_of(const LoadedDicom& file, const Path& path) {
    GivenPlan given;
    given.plan = rt_plan_of(file.item);
    given.files = {{"source.plan", path, file.hash}};
    given.lineage = lineage_in(file.item, text_of(path));
    return given;
}

}  // namespace bitdose::clinic
