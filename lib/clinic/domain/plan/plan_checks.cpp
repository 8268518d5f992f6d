#include "clinic/domain/plan/plan_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/machine/beam_choice.hpp"
#include "clinic/domain/outline.hpp"
#include "clinic/domain/plan/cones_and_blocks.hpp"
#include "clinic/domain/plan/fields.hpp"
#include "clinic/domain/plan/wedged_delivery.hpp"

namespace bitdose::clinic {
namespace {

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

}  // namespace bitdose::clinic
