#include "clinic/domain/plan/treatment.hpp"

#include <algorithm>
#include <set>

#include "clinic/base/failure.hpp"
#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/plan/cones_and_blocks.hpp"
#include "clinic/domain/plan/machine_choice.hpp"
#include "clinic/domain/plan/model_remarks.hpp"
#include "clinic/domain/plan/plan_checks.hpp"
#include "clinic/domain/plan/wedged_delivery.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::size_t max_chosen_control_points = 50'000;  ///< a beam counts once for each group that has it

std::string listed_groups(const TreatmentPlan& plan) {
    std::string list;
    for (const FractionGroup& group : plan.fraction_groups) {
        double monitor_units = 0;
        for (const BeamMeterset& beam : group.beams) monitor_units += beam.monitor_units.value_or(0);
        list += fmt::format("{}{} ({} fractions of {} beams, {:.1f} MU)", list.empty() ? "" : ", ", group.number,
                            group.fractions, group.beams.size(), monitor_units);
    }
    return list;
}

/// They keep the plan's order, so that the order of the choice does not change the dose.
void keep_chosen_beams(std::vector<FractionGroup>& groups, const std::vector<std::int32_t>& chosen) {
    std::set<std::int32_t> numbers;
    for (const std::int32_t number : chosen) {
        const std::string field = fmt::format("beams[{}]", numbers.size());
        if (!numbers.insert(number).second) refuse_field(field, "{} is repeated", number);
        const auto has_it = [&](const FractionGroup& group) {
            return std::ranges::count(group.beams, number, &BeamMeterset::beam_number) > 0;
        };
        if (std::ranges::none_of(groups, has_it)) refuse_field(field, "the fraction group has no beam {}", number);
    }
    for (FractionGroup& group : groups) {
        std::erase_if(group.beams, [&](const BeamMeterset& beam) { return !numbers.contains(beam.beam_number); });
    }
}

/// Says why a beam is left out, and refuses a treatment beam whose monitor units are lost.
bool gives_dose(const PlanBeam& beam, const BeamMeterset& meterset, Remarks& remarks) {
    const double monitor_units = meterset.monitor_units.value_or(0);
    if (monitor_units < 0) refuse("BeamMeterset: {} is negative", monitor_units);
    if (beam.is_treatment() && monitor_units > 0) return true;
    const std::string left_out = title_of(beam) + " is left out";
    if (beam.is_treatment()) {
        if (!looks_like_setup(beam, meterset)) {
            refuse(
                "is a treatment beam without monitor units (BeamMeterset); if it is a setup field, choose the others "
                "with the setting \"beams\"");
        }
        remarks.warn(left_out + ": it has no monitor units, and is taken for a setup field");
    } else if (monitor_units > 0) {
        remarks.warn(fmt::format("{}, with its {:g} MU: its type is {}", left_out, monitor_units, beam.delivery_type));
    } else {
        remarks.note(fmt::format("{}: its type is {}", left_out, beam.delivery_type));
    }
    return false;
}

}  // namespace

bool Treatment::has_other_fractions() const {
    if (history) {
        return std::ranges::any_of(plan.fraction_groups, [&](const FractionGroup& group) {
            const auto beam = std::ranges::find(beams, group.number, &DeliveredBeam::fraction_group);
            return beam == beams.end() ? fraction_group == 0 : beam->fractions != group.fractions;
        });
    }
    const auto group = std::ranges::find(plan.fraction_groups, fraction_group, &FractionGroup::number);
    return choice.fractions && (group == plan.fraction_groups.end() || group->fractions != fractions);
}

PlanPart Treatment::part() const {
    PlanPart part;
    part.is_one_session = has_other_fractions() && fractions == 1;
    part.is_of_records = history && has_other_fractions() && fractions > 1;
    for (const DeliveredBeam& beam : beams) {
        if (!choice.beams.empty()) part.beams.push_back(beam.meterset.beam_number);
    }
    const bool is_one_of_several = plan.fraction_groups.size() > 1 && choice.fraction_group;
    if (is_one_of_several || !part.beams.empty() || part.is_one_session) part.fraction_group = fraction_group;
    return part;
}

bool Treatment::has_bolus() const {
    return std::ranges::any_of(beams, [&](const DeliveredBeam& beam) { return !planned(beam).bolus_numbers.empty(); });
}

std::map<std::int32_t, std::vector<std::int32_t>> Treatment::bolus() const {
    std::map<std::int32_t, std::vector<std::int32_t>> beams_of_bolus;
    std::set<std::int32_t> all;
    for (const DeliveredBeam& beam : beams) {
        all.insert(beam.meterset.beam_number);
        for (const std::int32_t roi : planned(beam).bolus_numbers)
            add_once(beams_of_bolus[roi], beam.meterset.beam_number);
    }
    for (auto& [roi, numbers] : beams_of_bolus) {
        if (numbers.size() == all.size()) numbers.clear();
    }
    return beams_of_bolus;
}

Treatment Treatment::narrowed_to(const DeliveredBeam& beam) const {
    Treatment one = *this;
    one.choice = {
        .fraction_group = beam.fraction_group, .fractions = choice.fractions, .beams = {beam.meterset.beam_number}};
    one.fraction_group = beam.fraction_group;
    one.fractions = beam.fractions;
    one.beams = {beam};
    return one;
}

std::vector<FractionGroup> chosen_groups(const TreatmentPlan& plan, const BeamChoice& choice) {
    std::vector<FractionGroup> groups = plan.fraction_groups;
    if (groups.empty()) refuse_field("plan", "has no fraction group, and so no monitor units");
    if (!plan.summed.empty()) {
        if (choice.fraction_group || choice.fractions || !choice.beams.empty())
            refuse(
                R"(a sum of plans is computed whole; the settings "fraction_group", "beams" and "fractions" are for one plan)");
    } else if (const std::optional<std::int32_t> number = choice.fraction_group) {
        std::erase_if(groups, [wanted = *number](const FractionGroup& group) { return group.number != wanted; });
        if (groups.empty()) refuse_field("fraction_group", "is not among the plan's: {}", listed_groups(plan));
    } else if (groups.size() > 1 && !choice.has_all_groups) {
        refuse(R"(needs the setting "fraction_group": "all", or one of the plan's fraction groups: {})",
               listed_groups(plan));
    }
    for (FractionGroup& group : groups) {
        group.fractions = choice.fractions.value_or(group.fractions);
        if (group.fractions > 0) continue;
        refuse("needs the setting \"fractions\", since fraction group {} gives no NumberOfFractionsPlanned",
               group.number);
    }
    if (!choice.beams.empty()) keep_chosen_beams(groups, choice.beams);
    return groups;
}

void choose_beams(Treatment& treatment, const std::vector<FractionGroup>& groups, Remarks& remarks) {
    treatment.fraction_group = groups.size() == 1 ? groups.front().number : 0;
    std::size_t points = 0;
    for (const FractionGroup& group : groups) {
        treatment.fractions += group.fractions;
        for (const BeamMeterset& meterset : group.beams) {
            PlanBeam& beam = treatment.plan.beam(meterset.beam_number);
            points += beam.delivery.points.size();
            if (points > max_chosen_control_points)
                refuse("{}: more than the limit of {} control points", treatment.plan_name, max_chosen_control_points);
            within(treatment.plan_name + ": " + title_of(beam), [&] {
                if (!gives_dose(beam, meterset, remarks)) return;
                const std::shared_ptr<const Machine> machine = machine_of(treatment, beam);
                give_machine_leaves(beam.delivery, *machine);
                check_deliverable(beam, *machine);
                treatment.beams.push_back({meterset, beam_model_for(*machine, beam.kind), beam.delivery, group.number,
                                           group.fractions, machine});
                DeliveredBeam& added = treatment.beams.back();
                added.delivery = with_cone_and_tray_of(*machine, added.model, std::move(added.delivery));
                added.delivery = with_wedge_of(added.model, std::move(added.delivery));
                added.delivery.monitor_units = meterset.monitor_units.value_or(0) * group.fractions;
            });
        }
    }
    if (treatment.beams.empty()) refuse("{}: no treatment beam has monitor units", treatment.plan_name);
    remark_on_models(treatment, remarks);
}

void place_on(Treatment& treatment, const Ct* ct, Remarks& remarks) {
    const TreatmentPlan& plan = treatment.plan;
    if (ct != nullptr && !plan.has_isocentre)
        refuse("{}: IsocenterPosition is missing, so the beams have no place on a CT", treatment.plan_name);
    if (ct != nullptr)
        within("the plan", [&] { check_belongs({plan.patient_id, plan.frame_of_reference}, ct->identity, "the CT"); });
    const std::string scanned = ct != nullptr ? ct->patient_position : "";
    for (DeliveredBeam& beam : treatment.beams) {
        std::string& position = beam.delivery.patient_position;
        if (position.empty()) position = scanned;
        if (position.empty()) {
            refuse("{}: {}: neither the plan nor a CT gives a PatientPosition", treatment.plan_name,
                   title_of(treatment.planned(beam)));
        }
        if (!scanned.empty() && position != scanned)
            remarks.warn(
                fmt::format("the plan's patient position, {}, is used, but the CT's is {}", position, scanned));
    }
}

}  // namespace bitdose::clinic
