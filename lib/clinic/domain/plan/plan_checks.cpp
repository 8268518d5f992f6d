#include "clinic/domain/plan/plan_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/outline.hpp"
#include "clinic/domain/plan/cones_and_blocks.hpp"
#include "clinic/domain/plan/fields.hpp"
#include "clinic/domain/plan/machine_choice.hpp"
#include "clinic/domain/plan/wedged_delivery.hpp"

namespace bitdose::clinic {
namespace {

constexpr double plan_rounding_mm = 1;

/// Whether the machine lacks jaws along `axis`, and the plan's hide anything that the other collimators leave open.
bool needs_missing_jaws(const Delivery& delivery, const Collimators& collimators, std::size_t axis) {
    if (collimators.has_jaws_along(axis)) return false;
    const double reach_mm = collimators.largest_field_mm[axis] / 2;
    return std::ranges::any_of(delivery.points, [&](const ControlPoint& point) {
        std::array<double, 4> without_mm = point.jaws_mm;
        without_mm[2 * axis] = -reach_mm;
        without_mm[2 * axis + 1] = reach_mm;
        without_mm = open_box(delivery, point, without_mm);
        return without_mm[2 * axis] < point.jaws_mm[2 * axis] - plan_rounding_mm ||
               without_mm[2 * axis + 1] > point.jaws_mm[2 * axis + 1] + plan_rounding_mm;
    });
}

/// Closed leaves may overlap a little. Banks that were swapped or interleaved overlap by more than they leave open.
void check_banks_in_order(const Delivery& delivery) {
    constexpr double closed_overlap_mm = 2;
    for (const auto& [boundaries_mm, first, pairs] : delivery.layers()) {
        double net_gap_mm = 0;
        for (const ControlPoint& point : delivery.points) {
            for (std::size_t leaf = first; leaf < first + pairs; ++leaf) {
                const double gap_mm = point.leaves_mm[leaf + pairs] - point.leaves_mm[leaf];
                if (gap_mm > 0 || gap_mm < -closed_overlap_mm) net_gap_mm += gap_mm;
            }
        }
        if (net_gap_mm < 0) refuse("the leaves have crossed; those on the negative side come first, then the others");
    }
}

/// As a machine file's "pairs".
std::string pairs_in_words(const std::vector<double>& boundaries_mm) {
    std::vector<std::pair<int, double>> runs;
    for (std::size_t i = 1; i < boundaries_mm.size(); ++i) {
        const double width_mm = std::round(100 * (boundaries_mm[i] - boundaries_mm[i - 1])) / 100;
        if (runs.empty() || runs.back().second != width_mm) runs.emplace_back(0, width_mm);
        ++runs.back().first;
    }
    std::vector<std::string> words;
    words.reserve(runs.size());
    for (const auto& [count, width_mm] : runs) words.push_back(fmt::format("[{}, {:g}]", count, width_mm));
    return fmt::format("[{:.200}]", fmt::format("{}", fmt::join(words, ", ")));
}

/// Planning systems round the boundaries, and differ on where the outermost leaves end.
bool are_same_leaves(std::span<const double> planned_mm, std::span<const double> own_mm) {
    const auto inner = [](std::span<const double> all_mm) { return all_mm.subspan(1, all_mm.size() - 2); };
    return std::ranges::equal(inner(planned_mm), inner(own_mm),
                              [](double a_mm, double b_mm) { return std::abs(a_mm - b_mm) < 0.5; });
}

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

/// By whole words, so that "Neck VMAT" holds no "kV". "Portal" and "image guided" name treatment fields too.
bool is_named_as_setup(const PlanBeam& beam) {
    std::string words = ' ' + lower_case(beam.name) + ' ';
    std::ranges::replace_if(
        words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    const auto has = [&](const char* word) { return words.find(word) != std::string::npos; };
    return std::ranges::any_of(std::array{" setup", "setup ", " set up ", "cbct ", " kv ", " drr ", " imag"}, has) &&
           !has(" guid");
}

}  // namespace

bool looks_like_setup(const PlanBeam& beam, const BeamMeterset& meterset) {
    if (beam.delivery.points.size() > 2 || meterset.dose_gy.value_or(0) > 0) return false;
    return is_named_as_setup(beam) || meterset.monitor_units.has_value();
}

std::string title_of(const PlanBeam& beam) {
    return beam.name.empty() ? fmt::format("beam {}", beam.number)
                             : fmt::format("beam {} \"{}\"", beam.number, beam.name);
}

void check_deliverable(const PlanBeam& beam, const Machine& machine) {
    if (!beam.not_modelled.empty()) refuse("not modelled: {}", fmt::join(beam.not_modelled, "; "));
    const Collimators& collimators = machine.collimators;
    if (beam.source_axis_mm != 0 && std::abs(beam.source_axis_mm - collimators.isocentre_mm) > plan_rounding_mm) {
        refuse("SourceAxisDistance is {:g} mm, but {:g} mm on the machine \"{}\"", beam.source_axis_mm,
               collimators.isocentre_mm, machine.name);
    }
    if (beam.kind.radiation == Radiation::electron) return;
    const std::size_t layers = beam.delivery.leaf_boundaries_mm.size();
    if (layers != 0 && layers != collimators.layers.size()) {
        refuse("the number of layers of leaves is {}, but {} on the machine \"{}\"", layers, collimators.layers.size(),
               machine.name);
    }
    if (const bool along_y = beam.delivery.leaves_travel_along_y;
        layers != 0 && along_y != collimators.leaves_travel_along_y) {
        refuse(R"(the leaves travel along {}, but along {} on the machine "{}"; see its "leaves_travel_along_y")",
               along_y ? 'Y' : 'X', along_y ? 'X' : 'Y', machine.name);
    }
    check_banks_in_order(beam.delivery);
    const FieldBounds bounds = field_bounds(beam.delivery);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double reach_mm = std::max(-bounds.edges_mm[2 * axis], bounds.edges_mm[2 * axis + 1]);
        if (reach_mm >= open_jaw_mm) refuse("neither jaws nor leaves bound the field along {}", "XY"[axis]);
        if (reach_mm > collimators.largest_field_mm[axis] / 2 + plan_rounding_mm) {
            refuse("the field reaches {:g} mm from the axis along {}, past the largest field of the machine \"{}\"",
                   reach_mm, "XY"[axis], machine.name);
        }
    }
}

void give_machine_leaves(Delivery& delivery, const Machine& machine) {
    const std::size_t given = delivery.points.empty() ? 0 : delivery.points.front().leaves_mm.size();
    if (given == 0 || !delivery.leaf_boundaries_mm.empty()) return;
    std::size_t own = 0;
    for (const LeafLayer& layer : machine.collimators.layers) {
        delivery.leaf_boundaries_mm.push_back(layer.boundaries_mm);
        own += 2 * (layer.boundaries_mm.size() - 1);
    }
    if (given != own) refuse("has {} leaves, and the machine \"{}\" has {}", given, machine.name, own);
}

std::string other_head(const PlanBeam& beam, const Machine& machine) {
    const std::vector<std::vector<double>>& planned_mm = beam.delivery.leaf_boundaries_mm;
    const std::vector<LeafLayer>& layers = machine.collimators.layers;
    if (!beam.not_modelled.empty() || beam.kind.radiation == Radiation::electron) return "";
    if (planned_mm.empty()) {
        // Plans for a head that lacks one pair of jaws may list that pair alone, in the place of its leaves.
        const bool has_jaws = machine.collimators.has_x_jaws || machine.collimators.has_y_jaws;
        return has_jaws ? "" : fmt::format("it sets no leaves, but the machine \"{}\" has no jaws", machine.name);
    }
    if (planned_mm.size() != layers.size()) {
        return fmt::format("the number of layers of leaves is {}, but {} on the machine \"{}\"", planned_mm.size(),
                           layers.size(), machine.name);
    }
    for (std::size_t i = 0; i < layers.size(); ++i) {
        if (are_same_leaves(planned_mm[i], layers[i].boundaries_mm)) continue;
        return fmt::format(R"(the leaf boundaries, as "pairs" of [count, mm], are {}, but {} on the machine "{}")",
                           pairs_in_words(planned_mm[i]), pairs_in_words(layers[i].boundaries_mm), machine.name);
    }
    for (std::size_t axis = 0; axis < 2; ++axis) {
        if (needs_missing_jaws(beam.delivery, machine.collimators, axis))
            return fmt::format("{} jaws cover open leaves, but the machine \"{}\" has none", "XY"[axis], machine.name);
    }
    return "";
}

Machine with_needed_jaws(const Machine& machine, const Treatment& treatment) {
    Machine with_jaws = machine;
    Collimators& collimators = with_jaws.collimators;
    for (const DeliveredBeam& beam : treatment.beams) {
        if (beam.machine.get() != &machine || beam.model.applicator || beam.delivery.leaf_boundaries_mm.empty())
            continue;
        collimators.has_x_jaws |= needs_missing_jaws(beam.delivery, collimators, 0);
        collimators.has_y_jaws |= needs_missing_jaws(beam.delivery, collimators, 1);
    }
    return with_jaws;
}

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
