#include "clinic/domain/plan/model_remarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/outline.hpp"
#include "clinic/domain/plan/cones_and_blocks.hpp"
#include "clinic/domain/plan/fields.hpp"
#include "clinic/domain/plan/machine_choice.hpp"
#include "clinic/domain/plan/plan_checks.hpp"
#include "clinic/domain/plan/wedged_delivery.hpp"

namespace bitdose::clinic {
namespace {

using BeamRemarks = std::vector<std::string>;

void remark_on_name(BeamRemarks& remarks, const PlanBeam& beam, const Machine& machine) {
    if (bears_name(machine, beam.machine_name)) return;
    remarks.push_back(beam.machine_name.empty()
                          ? fmt::format(R"(the plan names no machine, and the model is of "{}")", machine.name)
                          : fmt::format(R"(the plan names the machine "{}", but the model is of "{}")",
                                        beam.machine_name, machine.name));
}

void remark_on_collimators(BeamRemarks& remarks, const Delivery& delivery, const Collimators& collimators) {
    const auto is_near = [](double a_mm, double b_mm) { return std::abs(a_mm - b_mm) < 0.1; };
    for (std::size_t i = 0; i < delivery.leaf_boundaries_mm.size(); ++i) {
        const std::vector<double>& planned_mm = delivery.leaf_boundaries_mm[i];
        const std::vector<double>& own_mm = collimators.layers[i].boundaries_mm;
        if (std::ranges::equal(planned_mm, own_mm, is_near)) continue;
        remarks.push_back(
            fmt::format("the plan's leaf boundaries ({} pairs over {:g} mm) are used, but differ from the machine's "
                        "({} over {:g} mm)",
                        planned_mm.size() - 1, planned_mm.back() - planned_mm.front(), own_mm.size() - 1,
                        own_mm.back() - own_mm.front()));
    }
    for (std::size_t axis = 0; axis < 2; ++axis) {
        if (!needs_missing_jaws(delivery, collimators, axis)) continue;
        remarks.push_back(fmt::format("the machine has no {} jaws, {}", "XY"[axis],
                                      delivery.leaf_boundaries_mm.empty()
                                          ? "so its leaves make those edges"
                                          : "but the plan's cover open leaves, so they are kept"));
    }
}

void remark_on_field(BeamRemarks& remarks, const DeliveredBeam& beam) {
    constexpr double margin = 1.05;
    const auto [smallest_mm, largest_mm] = beam.model.measured_fields_mm;
    const FieldBounds bounds = field_bounds(beam.delivery);
    const auto [shorter_mm, longer_mm] = std::minmax({bounds.side_mm(0), bounds.side_mm(1)});
    if (largest_mm == 0 || (shorter_mm * margin >= smallest_mm && longer_mm <= largest_mm * margin)) return;
    remarks.push_back(fmt::format("the field is {} than the commissioned range of {:g} to {:g} mm",
                                  longer_mm > largest_mm * margin ? "larger" : "smaller", smallest_mm, largest_mm));
}

void remark_on_cutout(BeamRemarks& remarks, const DeliveredBeam& beam, const Applicator& applicator) {
    const BeamOutline& cutout_mm = beam.delivery.cutout_mm;
    for (std::size_t i = 0; i < cutout_mm.size(); ++i) {
        const double reach_mm = std::abs(cutout_mm[i]);
        if (reach_mm < open_jaw_mm && reach_mm > applicator.field_mm[i % 2] / 2 + plan_rounding_mm) {
            remarks.emplace_back("a block reaches beyond the applicator's field, and is cut off there");
            return;
        }
    }
}

/// Transport predicts other distances, so only those well beyond the measured ones are remarked on.
void remark_on_distance(BeamRemarks& remarks, const PlanBeam& beam, const BeamModel& model) {
    const double margin_mm = model.applicator ? 20 : 100;
    const std::array<double, 2>& range_mm = model.measured_ssds_mm;
    const auto is_far = [&](const ControlPoint& point) {
        return point.ssd_mm > 0 && (point.ssd_mm < range_mm[0] - margin_mm || point.ssd_mm > range_mm[1] + margin_mm);
    };
    if (range_mm[1] == 0 || std::ranges::none_of(beam.delivery.points, is_far)) return;
    remarks.push_back(fmt::format("the SSD is over {:g} mm beyond the commissioned range of {:g} to {:g} mm", margin_mm,
                                  range_mm[0], range_mm[1]));
}

BeamRemarks remarks_on(const DeliveredBeam& delivered, const PlanBeam& beam) {
    const Machine& machine = *delivered.machine;
    BeamRemarks remarks = beam.notes;
    const BeamModel& model = delivered.model;
    if (!machine.is_generic) remark_on_name(remarks, beam, machine);
    if (model.calibration.is_assumed && !machine.is_generic) {
        remarks.push_back(fmt::format("the calibration of {} was assumed, not measured", name_of(beam.kind)));
    }
    if (model.applicator) {
        remark_on_cutout(remarks, delivered, *model.applicator);
    } else {
        remark_on_collimators(remarks, delivered.delivery, machine.collimators);
        remark_on_field(remarks, delivered);
        remark_on_cone_and_tray(remarks, delivered.delivery, machine, model);
        remark_on_wedge(remarks, delivered.delivery, model);
    }
    remark_on_distance(remarks, beam, model);
    return remarks;
}

bool is_in_a_group(const TreatmentPlan& plan, const PlanBeam& beam) {
    return std::ranges::any_of(plan.fraction_groups, [&](const FractionGroup& group) {
        return std::ranges::count(group.beams, beam.number, &BeamMeterset::beam_number) > 0;
    });
}

}  // namespace

std::string generic_warning(const Treatment& treatment) {
    std::map<std::string, std::set<std::string>> planned_names;
    for (const DeliveredBeam& beam : treatment.beams) {
        if (beam.machine->is_generic) planned_names[beam.machine->name].insert(treatment.planned(beam).machine_name);
    }
    std::vector<std::string> warnings;
    for (auto& [model, names] : planned_names) {
        names.erase("");
        warnings.push_back(fmt::format(
            R"("{}" is a generic model: neither its beams nor their calibration were measured on the plan's machine{})",
            model, names.empty() ? "" : fmt::format(R"(, "{}")", fmt::join(names, R"(", ")"))));
    }
    return fmt::format("{}", fmt::join(warnings, "; "));
}

void remark_on_models(const Treatment& treatment, Remarks& remarks) {
    std::vector<std::pair<std::string, std::set<std::int32_t>>> remarked;
    const auto add = [&](const std::string& remark, std::int32_t number) {
        auto found = std::ranges::find_if(remarked, [&](const auto& entry) { return entry.first == remark; });
        if (found == remarked.end()) found = remarked.insert(found, {remark, {}});
        found->second.insert(number);
    };
    for (const DeliveredBeam& delivered : treatment.beams) {
        const PlanBeam& beam = treatment.planned(delivered);
        for (const std::string& remark : remarks_on(delivered, beam)) add(remark, beam.number);
        if (delivered.model.has_failed_commissioning)
            remarks.object(fmt::format("the model of {} failed its commissioning", name_of(kind_of(delivered.model))));
        for (const std::string& note : delivered.model.notes)
            remarks.note(fmt::format("the model of {}: {}", name_of(kind_of(delivered.model)), note));
        for (const std::string& note : notes_on_wedge(delivered.delivery, delivered.model)) remarks.note(note);
    }
    for (const PlanBeam& beam : treatment.plan.beams) {
        if (beam.is_treatment() && !is_in_a_group(treatment.plan, beam))
            add("in no fraction group, and so left out", beam.number);
    }
    if (const std::string warning = generic_warning(treatment); !warning.empty()) remarks.warn(warning);
    for (const auto& [remark, numbers] : remarked) {
        remarks.warn(fmt::format("beam{} {}: {}", numbers.size() > 1 ? "s" : "", fmt::join(numbers, ", "), remark));
    }
}

}  // namespace bitdose::clinic
