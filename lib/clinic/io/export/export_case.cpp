#include "clinic/io/export/export_case.hpp"

#include <fmt/format.h>

#include <utility>

#include "clinic/base/absolute_path.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/plan/machine_choice.hpp"
#include "clinic/io/export/export_files.hpp"
#include "clinic/io/job/curve_key.hpp"
#include "clinic/io/job/job_of_parts.hpp"
#include "clinic/io/logs/log_files.hpp"

namespace bitdose::clinic {
namespace {

/// From the folder if it lies within it, so that the two may be moved together; else absolute.
Path path_for_job(const Path& path, const Path& folder) {
    const Path absolute = std::filesystem::weakly_canonical(absolute_path(path));
    const Path relative = absolute.lexically_relative(std::filesystem::weakly_canonical(folder));
    return relative.empty() || *relative.begin() == ".." ? absolute : "." / relative;
}

const Geometry* planned_voxels(const Case& subject) {
    return subject.planned ? &subject.planned->grid.geometry : nullptr;
}

/// Doses that cannot serve leave the case without one, and say why.
void give_planned_dose(Case& subject, Treatment& treatment, const GivenPlan& given, const QaSettings& settings) {
    const auto choose_among = [&](const std::vector<SystemDose>& doses) {
        subject.planned = choose_planned_dose(treatment.plan, doses, treatment.choice, subject.remarks);
    };
    std::vector<std::string> reasons = given.unusable_doses;
    if (const std::string fault = fault_of([&] { choose_among(given.doses); }); !fault.empty()) {
        choose_among({});  // refuses again if the fault is the settings'
        reasons.insert(reasons.begin(), fault);
    }
    // The dose of several fraction groups cannot serve for the logs of one.
    const bool is_of_more =
        treatment.choice.follows_logs && treatment.plan.fraction_groups.size() > 1 && given.unusable_doses.empty();
    if (subject.planned || settings.compares_nothing() || is_of_more) {
        for (const std::string& reason : reasons) subject.remarks.warn("passed over: " + reason);
        return;
    }
    constexpr std::size_t most_reasons = 5;
    subject.has_unusable_dose = !reasons.empty();
    if (reasons.empty() && given.doses.empty())
        reasons.emplace_back("the case holds no RTDOSE of this plan from a planning system");
    reasons.resize(std::min(reasons.size(), most_reasons));
    subject.why_no_planned_dose = fmt::format("{}", fmt::join(reasons, "; "));
}

void give_anatomy(Case& subject, Treatment& treatment, GivenPatient given, const QaSettings& settings) {
    Patient& patient = subject.patient;
    Inputs& inputs = subject.origin.inputs;
    CurveChoice curve = settings.curve;
    if (!curve.file.empty()) curve.file = path_for_job(curve.file, inputs.folder);
    load_curve(patient, curve, inputs, subject.remarks);
    patient.metal = settings.metal;
    const bool has_structures = given.structures.has_value();
    give_patient(subject, std::move(given));
    place_on(treatment, patient.ct.get(), subject.remarks);
    if (has_structures) {
        patient.choices = settings.structures;
        const Input* file = inputs.find("phantom.structures");
        within(file != nullptr ? text_of(file->path) : "the structures", [&] { apply_structures(subject); });
    } else if (std::ranges::count(settings.structures.overrides, false, &Override::may_be_absent) > 0) {
        refuse("the setting \"overrides\" needs an RTSTRUCT, and there is none");
    } else if (!settings.structures.has_no_body()) {
        refuse("the patient has no structures; give them, or with the setting \"body\" as none compute on the bare CT");
    } else {
        subject.remarks.warn("there are no structures: no body outline, override, bolus or couch is applied");
    }
    const Geometry& ct = patient.ct->geometry;
    patient.geometry = grid_over_patient(patient.overlay.extent(ct), ct, planned_voxels(subject), settings.voxel_mm);
}

void give_water(Case& subject, Treatment& treatment, const QaSettings& settings) {
    place_on(treatment, nullptr, subject.remarks);
    Patient& patient = subject.patient;
    const Extent box = place_water(settings.water.value_or(WaterBox{}), treatment);
    const Material water = built_in_material("water");
    patient.background = {water, static_cast<float>(water.density_g_cm3)};
    patient.overlay.body.emplace(box_structure(box)).name = "Water";
    patient.geometry = grid_in_water(box, planned_voxels(subject), settings.voxel_mm);
    if (treatment.has_bolus())
        subject.remarks.warn("the plan's bolus is left out, since the phantom has no structures");
}

void give_machines(Treatment& treatment, const std::vector<FractionGroup>& groups, const QaSettings& settings,
                   Inputs& inputs) {
    treatment.machines = choose_machines(treatment, groups, settings.machines);
    for (OfferedMachine& machine : treatment.machines) {
        for (Input& file : std::exchange(machine.files, {})) {
            file.path = path_for_job(file.path, inputs.folder);
            machine.source = text_of(file.path);
            if (std::ranges::count(inputs.files, file.path, &Input::path) == 0)
                inputs.files.insert(inputs.files.begin(), file);
        }
    }
}

void give_parts(Case& subject, Treatment& treatment, const GivenPlan& plan, std::optional<GivenPatient> patient,
                const QaSettings& settings) {
    subject.settings = settings.run;
    give_plan(subject, treatment, plan);
    treatment.choice = settings.beams;
    const Path& folder = subject.origin.inputs.folder;
    std::vector<Path> logs;
    logs.reserve(settings.logs.size());
    for (const std::string& log : settings.logs) logs.push_back(path_for_job(path_of(log), folder));
    if (!logs.empty()) choose_logged_groups(treatment, logs, folder);
    give_planned_dose(subject, treatment, plan, settings);
    const std::vector<FractionGroup> groups = chosen_groups(treatment.plan, treatment.choice);
    give_machines(treatment, groups, settings, subject.origin.inputs);
    choose_beams(treatment, groups, subject.remarks);
    if (!logs.empty()) follow_logs(subject, treatment, logs);

    const SystemDose* first = subject.planned ? &subject.planned->terms.front().dose : nullptr;
    if (first != nullptr && first->header.is_of_just(treatment.plan.uids())) {
        subject.origin.lineage = first->lineage();
        subject.origin.lineage.header.plans = treatment.plan.uids();
        subject.origin.lineage.header.plan_classes = plan.lineage.header.plan_classes;
    }
    patient ? give_anatomy(subject, treatment, *std::move(patient), settings)
            : give_water(subject, treatment, settings);
}

/// What the reader of an export has made sure of by its choice of files.
void check_patient_of_plan(const GivenPatient& patient, const GivenPlan& plan, Remarks& remarks) {
    if (!patient.ct) refuse_field("case", "a check needs a patient of CT numbers, not of densities");
    check_is_with_plan("the CT", patient.ct->identity, plan, remarks);
    for (const SystemDose& dose : plan.doses) check_is_with_plan(dose.name, dose.header.identity, plan, remarks);
    if (!patient.structures) return;
    check_is_with_plan("the structure set", patient.structures->identity, plan, remarks);
    const std::string& own = patient.structures->identity.sop_instance;
    const std::string& named = plan.plan.structure_set_uid;
    if (!own.empty() && !named.empty() && own != named)
        refuse("the patient's structure set, {}, is not the plan's, {}", own, named);
}

}  // namespace

Case read_export(const Path& folder, const QaSettings& settings) {
    if (settings.machines.empty()) refuse_field("machine", "none is given");
    Case subject;
    Inputs& inputs = subject.origin.inputs;
    Treatment& treatment = subject.treatment.emplace();
    inputs.folder = absolute_path(folder);
    subject.origin.job_path = inputs.folder / "job.json";

    within(text_of(folder), [&] {
        CaseParts parts = read_export_files(inputs.folder, settings, subject.remarks);
        const GivenPlan& plan = parts.plan.value();  // NOLINT(bugprone-unchecked-optional-access)
        treatment.plan_name = plan.lineage.name;
        give_parts(subject, treatment, plan, std::move(parts.patient), settings);
    });
    return subject;
}

Case case_to_check(CaseParts parts, QaSettings settings) {
    if (const std::optional<Machine>& own = parts.machine)
        add_offer(settings.machines, {std::make_shared<const Machine>(*own), own->name});
    if (!parts.plan || settings.machines.empty()) refuse_field("case", "a check needs a plan and a machine");
    if (!settings.plans.empty() || !(settings.dose.empty() || settings.compares_nothing()))
        refuse(R"(the settings "plan" and "dose" choose among files; give the plan its dose, or "dose" as none)");
    Case subject;
    subject.origin = origin_of_parts(parts);
    GivenPlan& plan = *parts.plan;
    if (settings.compares_nothing()) plan.doses.clear();
    for (const std::string& warning : plan.warnings) subject.remarks.warn(warning);
    if (settings.water && std::exchange(parts.patient, std::nullopt))
        subject.remarks.warn("the patient is not used: a box of water stands in its place");
    if (parts.patient) {
        check_patient_of_plan(*parts.patient, plan, subject.remarks);
    } else if (!settings.water) {
        refuse_field("case", "has no patient; the setting \"phantom\" puts a box of water in its place");
    }
    Treatment& treatment = subject.treatment.emplace();
    treatment.plan_name = "the plan";
    give_parts(subject, treatment, plan, std::move(parts.patient), settings);
    return subject;
}

}  // namespace bitdose::clinic
