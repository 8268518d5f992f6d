#include <fmt/format.h>

#include <cstddef>

#include "clinic/api/arrays.hpp"
#include "clinic/api/dose_handle.hpp"
#include "clinic/api/object_handles.hpp"
#include "clinic/domain/plan/beam_rules.hpp"
#include "clinic/io/export/export_files.hpp"

using namespace bitdose::clinic;

namespace {

bitdose_plan plan_from_files(const Path& path, const std::string& choice) {
    bitdose_plan read{within(text_of(path), [&] { return read_plan_files(path, choice); })};
    std::vector<Input> files = read.contents.files;
    for (const SystemDose& dose : read.contents.doses) files.push_back({"", "", dose.hash});
    read.files_hash = hash_of_files(files);
    for (const PlanBeam& beam : read.contents.plan.beams) read.arrays.emplace_back(beam);
    return read;
}

GivenPlan plan_without_beams(const bitdose_plan_info& info) {
    if (info.fractions < 1 || info.fractions > max_fractions)
        refuse_field("fractions", "must be from 1 to {}, not {}", max_fractions, info.fractions);
    GivenPlan given;
    given.lineage = lineage_of_patient(info.patient_id, info.patient_name, info.frame_of_reference);
    given.lineage.name = "the plan";
    TreatmentPlan& plan = given.plan;
    plan.sop_instance_uid = given.lineage.header.identity.sop_instance = checked_uid(info.uid, "uid");
    plan.label = text_or_empty(info.label);
    plan.patient_id = given.identity().patient_id;
    plan.patient_name = given.identity().patient_name;
    plan.frame_of_reference = given.identity().frame_of_reference;
    plan.provenance.institution = text_or_empty(info.institution);
    plan.provenance.planning_system = text_or_empty(info.planning_system);
    plan.provenance.date = text_or_empty(info.date);
    plan.provenance.approval = coded(info.approval);
    plan.fraction_groups = {{1, info.fractions, {}}};
    if (amount_of(info.prescription_gy, "prescription_gy") > 0) {
        DoseReference& target = plan.dose_references.emplace_back();
        target.is_target = true;
        target.prescription_gy = info.prescription_gy;
    }
    return given;
}

/// One for each fraction group that has the beam.
template <class Groups>
auto metersets_of(Groups& groups, std::int32_t number) {
    std::vector<decltype(groups.front().beams.data())> found;
    for (auto& group : groups) {
        const auto meterset = std::ranges::find(group.beams, number, &BeamMeterset::beam_number);
        if (meterset != group.beams.end()) found.push_back(&*meterset);
    }
    return found;
}

/// Of the first group that has the beam; 0 where there is only one group, or none has it.
std::uint32_t own_fractions(const std::vector<FractionGroup>& groups, std::int32_t number) {
    const auto found = std::ranges::find_if(groups, [&](const FractionGroup& group) {
        return std::ranges::count(group.beams, number, &BeamMeterset::beam_number) > 0;
    });
    return groups.size() > 1 && found != groups.end() ? found->fractions : 0;
}

/// What a file left unstated stays so, unless it is given.
void take_meterset(std::vector<FractionGroup>& groups, std::int32_t number, const bitdose_plan_beam& given,
                   bool is_new) {
    const double monitor_units = amount_of(given.monitor_units, "monitor_units");
    std::vector<BeamMeterset*> metersets = metersets_of(groups, number);
    if (metersets.empty()) {
        if (!is_new && monitor_units == 0) return;
        if (groups.size() != 1) refuse("cannot join a plan of {} fraction groups", groups.size());
        metersets.push_back(&groups.front().beams.emplace_back(
            BeamMeterset{.beam_number = number, .monitor_units = monitor_units, .dose_gy = {}, .dose_point_mm = {}}));
    }
    const std::uint32_t fractions = groups.size() == 1 ? groups.front().fractions : own_fractions(groups, number);
    if (given.fractions != 0 && given.fractions != fractions)
        refuse_field("fractions", "is {}, and this plan gives the beam {}", given.fractions, fractions);
    BeamMeterset& meterset = *metersets.front();
    if (monitor_units != meterset.monitor_units.value_or(0)) {
        if (metersets.size() > 1)
            refuse_field("monitor_units", "cannot change, since several fraction groups have their own");
        meterset.monitor_units = monitor_units;
    }
    if (amount_of(given.dose_gy, "dose_gy") != meterset.dose_gy.value_or(0)) meterset.dose_gy = given.dose_gy;
    meterset.dose_point_mm.reset();
    if (given.dose_point_mm != nullptr)
        std::ranges::copy(finite_values(given.dose_point_mm, 3, "dose_point_mm"),
                          meterset.dose_point_mm.emplace().begin());
}

void set_plan_beam(bitdose_plan& handle, std::int32_t number, const bitdose_plan_beam& given) {
    TreatmentPlan& plan = handle.contents.plan;
    const auto index =
        static_cast<std::size_t>(std::ranges::find(plan.beams, number, &PlanBeam::number) - plan.beams.begin());
    const bool is_new = index == plan.beams.size();
    PlanBeam beam = is_new ? PlanBeam() : plan.beams[index];
    beam.number = number;
    take_beam(beam, given);
    std::size_t points = beam.delivery.points.size();
    for (const PlanBeam& other : plan.beams) points += other.number == number ? 0 : other.delivery.points.size();
    check_plan_size(plan.beams.size() + (is_new ? 1 : 0), points);
    std::vector<FractionGroup> groups = plan.fraction_groups;
    take_meterset(groups, number, given, is_new);

    plan.fraction_groups = std::move(groups);
    (is_new ? handle.arrays.emplace_back(beam) : handle.arrays[index]) = BeamArrays(beam);
    (is_new ? plan.beams.emplace_back() : plan.beams[index]) = std::move(beam);
}

SystemDose dose_of_part(const TreatmentPlan& plan, const DoseGrid& grid, std::int32_t beam_number,
                        bool is_one_fraction) {
    SystemDose dose;
    RtDoseHeader& header = dose.header;
    dose.name = beam_number < 0 ? "the plan's dose" : fmt::format("the dose of beam {}", plan.beam(beam_number).number);
    dose.hash = hash_bytes(grid.values.data(), grid.values.size() * sizeof(float));
    header.identity.frame_of_reference = grid.frame_of_reference;
    header.dose_units = name_of_unit(grid.unit);
    header.dose_type = "PHYSICAL";
    header.summation_type = beam_number >= 0 ? "BEAM" : is_one_fraction ? "FRACTION" : "PLAN";
    header.part.is_one_session = is_one_fraction;
    if (is_one_fraction) header.summation_type += "_SESSION";
    if (beam_number >= 0) header.part.beams = {beam_number};
    return dose;
}

void set_plan_dose(GivenPlan& given, const bitdose_dose& source, std::int32_t beam_number, bool is_one_fraction) {
    SystemDose dose = source.stated.value_or(dose_of_part(given.plan, source.contents, beam_number, is_one_fraction));
    const PlanPart& part = dose.header.part;
    if ((beam_number >= 0 && part.beams != std::vector{beam_number}) || (is_one_fraction && !part.is_one_session))
        refuse("{}: is a {} dose, and not of the beam or the fraction that is named", dose.name,
               dose.header.summation_type);
    dose.is_from_bitdose |= source.is_computed;
    dose.decode = [&source] { return source.contents; };  // until it is checked
    Remarks remarks{{}, given.warnings, {}};
    check_dose_serves(dose, given, remarks);
    check_is_with_plan(dose.name, dose.header.identity, given, remarks);
    given.warnings = remarks.warnings;
    std::erase_if(given.doses, [&](const SystemDose& other) {
        const PlanPart& others = other.header.part;
        const bool has_same_beams = !dose.is_by_beam() || others.beams == part.beams;
        return other.is_by_beam() == dose.is_by_beam() && has_same_beams &&
               (!others.fraction_group || !part.fraction_group || others.fraction_group == part.fraction_group);
    });
    given.doses.push_back(std::move(dose));
}

DoseGrid whole_planned_dose(const GivenPlan& given) {
    BeamChoice choice;
    choice.has_all_groups = true;
    Remarks remarks;
    const std::optional<PlannedDose> planned = choose_planned_dose(given.plan, given.doses, choice, remarks);
    if (!planned)
        refuse_field("plan", "has no dose from a planning system{}{}", given.unusable_doses.empty() ? "" : "; ",
                     fmt::join(given.unusable_doses, "; "));
    DoseGrid grid = planned->grid;
    if (choice.fractions) {  // the doses are of one fraction
        for (float& value : grid.values)
            value *= static_cast<float>(std::max(given.plan.fraction_groups.front().fractions, 1U));
    }
    return grid;
}

}  // namespace

void bitdose_plan_info_init(bitdose_plan_info* info, uint64_t size) { init_struct(info, size); }
void bitdose_plan_beam_init(bitdose_plan_beam* beam, uint64_t size) { init_struct(beam, size, usual_plan_beam()); }

int32_t bitdose_plan_read(bitdose_plan** plan, const char* path, const char* choice, bitdose_error* error) {
    return create(plan, "plan", error, [&] { return plan_from_files(required_path(path), text_or_empty(choice)); });
}

int32_t bitdose_plan_create(bitdose_plan** plan, const bitdose_plan_info* info, bitdose_error* error) {
    return create(plan, "plan", error, [&] { return plan_without_beams(read_struct(info, "info")); });
}

int32_t bitdose_plan_copy(bitdose_plan** copy, const bitdose_plan* plan, bitdose_error* error) {
    return create(copy, "copy", error, [&] { return *required(plan, "plan"); });
}

void bitdose_plan_free(bitdose_plan* plan) { delete plan; }

int32_t bitdose_plan_describe(bitdose_plan_info* info, const bitdose_plan* plan, bitdose_error* error) {
    return guarded(error, [&] {
        const TreatmentPlan& contents = required(plan, "plan")->contents.plan;
        std::uint32_t fractions = 0;
        for (const FractionGroup& group : contents.fraction_groups) fractions += group.fractions;
        write_struct(info, "info",
                     {.size = 0,
                      .label = contents.label.c_str(),
                      .uid = contents.sop_instance_uid.c_str(),
                      .patient_id = contents.patient_id.c_str(),
                      .patient_name = contents.patient_name.c_str(),
                      .frame_of_reference = contents.frame_of_reference.c_str(),
                      .institution = contents.provenance.institution.c_str(),
                      .planning_system = contents.provenance.planning_system.c_str(),
                      .date = contents.provenance.date.c_str(),
                      .approval = contents.provenance.approval.c_str(),
                      .prescription_gy = contents.prescription_gy(),
                      .fractions = fractions,
                      .beam_count = static_cast<std::uint32_t>(contents.beams.size()),
                      .files_hash = plan->files_hash.c_str()});
    });
}

int32_t bitdose_plan_set_beam(bitdose_plan* plan, const bitdose_plan_beam* beam, bitdose_error* error) {
    return guarded(error, [&] {
        GivenPlan& contents = required(plan, "plan")->contents;
        const bitdose_plan_beam given = read_struct(beam, "beam", usual_plan_beam());
        const std::int32_t number = given.number < 0 ? new_number(contents.plan.beams) : given.number;
        within(fmt::format("beam {}", number), [&] { set_plan_beam(*plan, number, given); });
        contents.differs_from_files = !contents.files.empty();
    });
}

int32_t bitdose_plan_remove_beam(bitdose_plan* plan, int32_t number, bitdose_error* error) {
    return guarded(error, [&] {
        GivenPlan& contents = required(plan, "plan")->contents;
        const std::ptrdiff_t index = &contents.plan.beam(number) - contents.plan.beams.data();
        contents.plan.beams.erase(contents.plan.beams.begin() + index);
        plan->arrays.erase(plan->arrays.begin() + index);
        for (FractionGroup& group : contents.plan.fraction_groups)
            std::erase_if(group.beams, [&](const BeamMeterset& one) { return one.beam_number == number; });
        std::erase_if(contents.doses, [&](const SystemDose& dose) {
            return dose.is_by_beam() && dose.header.part.beams == std::vector{number};
        });
        contents.differs_from_files = !contents.files.empty();
    });
}

int32_t bitdose_plan_get_beam(bitdose_plan_beam* beam, const bitdose_plan* plan, uint32_t index, bitdose_error* error) {
    return guarded(error, [&] {
        const TreatmentPlan& contents = required(plan, "plan")->contents.plan;
        bitdose::require_index(index, contents.beams.size());
        bitdose_plan_beam view = view_of(contents.beams[index], plan->arrays[index]);
        if (const auto metersets = metersets_of(contents.fraction_groups, view.number); !metersets.empty()) {
            const BeamMeterset& meterset = *metersets.front();
            view.monitor_units = meterset.monitor_units.value_or(0);
            view.fractions = own_fractions(contents.fraction_groups, view.number);
            view.dose_gy = meterset.dose_gy.value_or(0);
            if (meterset.dose_point_mm) view.dose_point_mm = meterset.dose_point_mm->data();
        }
        if (required(beam, "beam")->size <= offsetof(bitdose_plan_beam, block_corners_mm))
            view.not_modelled = plan->arrays[index].not_modelled_or_later.c_str();
        write_struct(beam, "beam", view);
    });
}

int32_t bitdose_plan_set_dose(bitdose_plan* plan, const bitdose_dose* dose, int32_t beam_number,
                              int32_t is_one_fraction, bitdose_error* error) {
    return guarded(error, [&] {
        set_plan_dose(required(plan, "plan")->contents, *required(dose, "dose"), beam_number,
                      bitdose::valid_flag(is_one_fraction, "is_one_fraction"));
    });
}

int32_t bitdose_plan_dose(bitdose_dose** dose, const bitdose_plan* plan, bitdose_error* error) {
    return create(dose, "dose", error, [&] { return whole_planned_dose(required(plan, "plan")->contents); });
}
