#include "clinic/qa/facts.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "clinic/base/parallel.hpp"
#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/patient/metal.hpp"
#include "clinic/domain/plan/model_remarks.hpp"
#include "clinic/domain/plan/plan_checks.hpp"
#include "clinic/qa/beam_particulars.hpp"

namespace bitdose::clinic {
namespace {

std::string grid_in_words(const Geometry& geometry) {
    std::vector<std::string> sides;
    for (const Axis& axis : geometry)
        sides.push_back(axis.voxel_mm > 0 ? fmt::format("{:.3g}", axis.voxel_mm) : "uneven");
    return fmt::format("{} x {} x {} voxels of {} mm", geometry[0].count(), geometry[1].count(), geometry[2].count(),
                       fmt::join(sides, " x "));
}

std::string phantom_in_words(const CheckedCase& checked) {
    if (checked.patient.voxels) return "Voxels of given densities";
    if (const auto& ct = checked.patient.ct) {
        return fmt::format(
            "CT of {} slices{}", ct->planes.size(),
            checked.patient.overlay.body ? fmt::format(", within \"{}\"", checked.patient.overlay.body->name) : "");
    }
    const auto [low, high] = extent_of(checked.calculation.phantom().geometry);
    return fmt::format("Water, x {:.1f} to {:.1f}, y {:.1f} to {:.1f}, z {:.1f} to {:.1f} mm", low[0], high[0], low[1],
                       high[1], low[2], high[2]);
}

bool has_generic_curve(const Patient& patient) {
    return patient.curve_choice.file.empty() && patient.curve_choice.points.empty();
}

std::string curve_in_words(const Patient& patient) {
    if (has_generic_curve(patient)) return "Schneider 2000 (generic)";
    const CurveChoice& curve = patient.curve_choice;
    const bool is_of_electrons = patient.curve.quantity() == CurveQuantity::relative_electron_density;
    return (curve.file.empty() ? fmt::format("{} points in the settings", curve.points.size())
                               : text_of(curve.file.filename())) +
           (is_of_electrons ? ", of electron densities" : "");
}

std::vector<Fact> settings_in_words(const CheckedCase& checked) {
    const QaLimits& limits = checked.settings.limits;
    std::vector<Fact> facts{{"Phantom", phantom_in_words(checked)}};
    if (checked.patient.ct) facts.push_back({"CT curve", curve_in_words(checked.patient)});
    if (const std::optional<Substance>& metal = checked.patient.metal; metal && checked.patient.ct)
        facts.push_back({"Metal", fmt::format("{} at {:.2f} g/cm3", metal->material.name, metal->density_g_cm3)});
    facts.push_back({"Transport grid", grid_in_words(checked.calculation.phantom().geometry)});
    if (checked.planned) {
        const std::vector<DoseTerm>& terms = checked.planned->terms;
        facts.push_back({"Planned dose",
                         fmt::format("{} of type {}; {}",
                                     terms.size() == 1 ? "1 file" : fmt::format("the sum of {} files", terms.size()),
                                     terms.front().dose.header.summation_type, grid_in_words(checked.report_grid()))});
        facts.push_back(
            {"Limits",
             fmt::format("gamma passes at {:g}% of points; mean doses within {:g}%, and {:g}% in the low dose",
                         limits.gamma_rate.tolerance, limits.mean_dose.tolerance, limits.low_dose.tolerance)});
    }
    if (!checked.settings.file_name.empty()) facts.push_back({"Settings file", checked.settings.file_name});
    return facts;
}

/// The CT's slices are too many to list; the record has them.
std::vector<Fact> input_hashes(const CheckedCase& checked) {
    std::vector<Fact> hashes{{"Job", checked.calculation.job_hash()}};
    for (const Input& input : checked.calculation.subject().origin.inputs.files) {
        if (input.key != "phantom.ct") hashes.push_back({text_of(input.path.filename()), input.hash});
    }
    if (checked.planned == nullptr) return hashes;
    for (const DoseTerm& term : checked.planned->terms)
        hashes.push_back({text_of(path_of(term.dose.name).filename()), term.dose.hash});
    return hashes;
}

Qualifier model_standing(const Treatment& treatment) {
    std::vector<std::string> standings{generic_warning(treatment)};
    std::erase(standings, "");
    bool needs_care = !standings.empty();
    for (const DeliveredBeam& beam : treatment.beams) {
        if (beam.machine->is_generic) continue;
        const BeamModel& model = beam.model;
        const bool is_fitted = model.measured_fields_mm[1] > 0;
        needs_care |= model.has_failed_commissioning || !is_fitted || model.calibration.is_assumed;
        const std::string standing = model.has_failed_commissioning ? "failed its commissioning"
                                     : is_fitted ? fmt::format("was commissioned on fields of {:g} mm",
                                                               fmt::join(model.measured_fields_mm, " to "))
                                                 : "has no record of a commissioning";
        add_once(standings, fmt::format("{}{} {}{}", name_of(kind_of(model)),
                                        treatment.machines.size() > 1 ? " of " + beam.machine->name : "", standing,
                                        model.calibration.is_assumed ? ", and its calibration is assumed" : ""));
    }
    return {"Beam model", fmt::format("{}", fmt::join(standings, "; ")), needs_care};
}

std::string overrides_in_words(const Overlay& overlay) {
    std::vector<std::string> parts;
    for (const OverlayRegion& region : overlay.regions) {
        parts.push_back(region.material ? fmt::format("\"{}\" is {} at {:.3f} g/cm³", region.structure.name,
                                                      region.material->name, region.density_g_cm3)
                                        : fmt::format("\"{}\" keeps the CT's numbers", region.structure.name));
        parts.back() += only_beams_in_words(region);
    }
    if (parts.empty()) parts.emplace_back(overlay.body ? "none, and so no couch or bolus" : "none");
    parts.push_back(overlay.body ? fmt::format("all else outside \"{}\" is air", overlay.body->name)
                                 : "all of the CT is kept");
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::vector<Qualifier> qualifiers_of(const CheckedCase& checked) {
    const Patient& patient = checked.patient;
    std::vector<Qualifier> all{model_standing(checked.treatment)};
    if (!patient.ct) return {all[0], {"Phantom", phantom_in_words(checked) + "; no CT is used"}};
    const bool is_generic = has_generic_curve(patient);
    all.push_back({"CT curve", curve_in_words(patient) + (is_generic ? ", not this scanner's own" : ""), is_generic});
    all.push_back({"Overrides", overrides_in_words(patient.overlay)});
    for (const std::string& warning : checked.calculation.subject().remarks.warnings) {
        if (warning.starts_with(metal_warning_start)) all.push_back({"Metal", warning, true});
    }
    if (all.back().name != "Metal") all.push_back({"Metal", "none was found where the CT's numbers are used"});
    return all;
}

/// Those that differ, with commas between them.
std::string of_each_machine(const Treatment& treatment, std::string Machine::*text) {
    std::vector<std::string> texts;
    for (const DeliveredBeam& beam : treatment.beams) add_once(texts, *beam.machine.*text);
    std::erase(texts, "");
    return fmt::format("{}", fmt::join(texts, ", "));
}

Particulars case_particulars(const CheckedCase& checked) {
    const Treatment& treatment = checked.treatment;
    return {.birth_date = treatment.plan.patient_birth_date,
            .provenance = treatment.plan.provenance,
            .ct_date = checked.patient.ct ? std::optional(checked.patient.ct->date) : std::nullopt,
            .commissioning_date = of_each_machine(treatment, &Machine::commissioning_date),
            .qualifiers = qualifiers_of(checked),
            .beams = made_in_parallel(treatment.beams.size(),
                                      [&](std::size_t i) { return particulars_of(treatment.beams[i], checked); })};
}

}  // namespace

void add_case_facts(Findings& findings, const CheckedCase& checked) {
    const Treatment& treatment = checked.treatment;
    const TreatmentPlan& plan = treatment.plan;
    findings.patient_name = plan.patient_name;
    findings.patient_id = plan.patient_id;
    findings.patient_position = treatment.beams.front().delivery.patient_position;
    findings.plan_label = plan.label;
    findings.plan_uid = plan.sop_instance_uid;
    std::vector<std::string> machines;
    for (const DeliveredBeam& beam : treatment.beams) {
        const std::string& name = plan.beam(beam.meterset.beam_number).machine_name;
        if (!name.empty()) add_once(machines, name);
        add_once(findings.isocentres_mm, beam.delivery.points.front().isocentre_mm);
    }
    findings.planned_machine = fmt::format("{}", fmt::join(machines, ", "));
    findings.machine = of_each_machine(treatment, &Machine::name);
    findings.is_generic_machine = !generic_warning(treatment).empty();
    findings.dose_to = dose_to_name(checked.calculation.resolved_physics().dose_to);
    findings.fraction_group = treatment.fraction_group;
    findings.fractions = static_cast<std::int32_t>(treatment.fractions);
    const bool is_whole = !treatment.part().fraction_group && !treatment.has_other_fractions();
    if (is_whole && plan.prescription_gy() > 0) findings.prescription_gy = plan.prescription_gy();
    findings.settings = settings_in_words(checked);
    findings.particulars = case_particulars(checked);
    findings.release = bitdose_version();
    findings.physics_version = bitdose_physics_version();
    findings.date = fmt::format("{:%Y-%m-%d %H:%M} UTC", fmt::gmtime(std::time(nullptr)));
    findings.hashes = input_hashes(checked);
    findings.remarks = checked.calculation.subject().remarks;
}

void add_run_facts(Findings& findings, const bitdose_result* result) {
    const bitdose_summary summary = summary_of(result);
    findings.uncertainty_percent = summary.uncertainty_percent;
    findings.has_missed_target = summary.missed_target != 0;
    findings.histories = summary.histories;
    findings.seed = summary.seed;
    findings.hashes.insert(findings.hashes.begin(), {"Dose", summary.dose_hash});
    for (std::uint32_t index = 0; index < summary.device_count; ++index) {
        auto share = initial(bitdose_share_init);
        call_engine(bitdose_result_share, &share, result, index);
        findings.devices.push_back({share.name, share.histories});
        if (*share.failure != '\0') findings.remarks.note(fmt::format("{} dropped out: {}", share.name, share.failure));
    }
}

}  // namespace bitdose::clinic
