#include "clinic/qa/diagnosis/cause_words.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "clinic/domain/machine/beam_choice.hpp"

namespace bitdose::clinic {
namespace {

Estimate largest_of(const std::vector<Estimate>& amounts) {
    return std::ranges::max(amounts, {}, [](const Estimate& amount) { return std::abs(amount.value); });
}

/// Beside the largest of its amounts.
bool is_worth_naming(const Estimate& amount, const std::vector<Estimate>& amounts) {
    return std::abs(amount.value) > std::max(3 * amount.sigma, std::abs(largest_of(amounts).value) / 4);
}

std::string signed_in_words(const Estimate& amount) {
    return (amount.value > 0 ? "+" : "") + estimate_in_words(amount);
}

WordedCause isocentre_in_words(const std::vector<Estimate>& amounts, bool is_across) {
    const Estimate size{std::hypot(amounts[0].value, amounts[1].value, amounts[2].value), largest_of(amounts).sigma};
    return {.cause = {.kind = "isocentre", .amounts = amounts, .unit = "mm"},
            .words =
                fmt::format("the isocentre moved by {} mm{} (x {:+.1f}, y {:+.1f}, z {:+.1f})", estimate_in_words(size),
                            is_across ? " across the beam" : "", amounts[0].value, amounts[1].value, amounts[2].value),
            .label = "Isocentre",
            .size = size};
}

WordedCause turn_in_words(const std::string& part, const std::string& label, const Estimate& amount) {
    return {.cause = {.kind = part, .amounts = {amount}, .unit = "°"},
            .words = fmt::format("the {} turned by {}°", part, signed_in_words(amount)),
            .label = label,
            .size = amount};
}

/// Of two jaws or banks, which are named by `axis`.
WordedCause opening_in_words(const std::string& kind, const std::string& label, char axis,
                             const std::vector<Estimate>& amounts) {
    WordedCause worded{.cause = {.kind = kind, .unit = "mm"}, .words = "", .label = label, .size = largest_of(amounts)};
    for (std::size_t side = 0; side < 2; ++side) {
        const Estimate& amount = amounts[side];
        if (!is_worth_naming(amount, amounts)) continue;
        const char* const joint = worded.words.empty() ? "" : " and ";
        worded.cause.part += fmt::format("{}{}{}", joint, axis, side + 1);
        worded.cause.amounts.push_back(amount);
        worded.words +=
            fmt::format("{}{} {}{} {} mm further {}", joint, kind, axis, side + 1,
                        estimate_in_words({std::abs(amount.value), amount.sigma}), amount.value > 0 ? "out" : "in");
    }
    return worded;
}

WordedCause jaws_in_words(const Suspect& suspect, const Treatment& treatment) {
    const char axis = suspect.change.kind == BeamChange::Kind::x_jaws ? 'X' : 'Y';
    WordedCause worded = opening_in_words("jaw", "Jaw", axis, suspect.amounts);
    if (worded.size.value > 0 && has_leaves(treatment.beams[suspect.beams.front()]))
        worded.words += ", or more if the leaves hide it";
    return worded;
}

char axis_of_leaves(const DeliveredBeam& beam) { return beam.delivery.leaves_travel_along_y ? 'Y' : 'X'; }

WordedCause leaves_in_words(const std::vector<Estimate>& amounts, char axis) {
    WordedCause worded = opening_in_words("leaf bank", "Leaf bank", axis, amounts);
    const Estimate gap{amounts[0].value + amounts[1].value, std::hypot(amounts[0].sigma, amounts[1].sigma)};
    if (worded.cause.amounts.size() < 2 || std::abs(amounts[0].value - amounts[1].value) > std::abs(gap.value) / 3)
        return worded;
    return {
        .cause = {.kind = "leaf gap", .amounts = {gap}, .unit = "mm"},
        .words = fmt::format("the gap between the leaves {} mm {}", estimate_in_words({std::abs(gap.value), gap.sigma}),
                             gap.value > 0 ? "wider" : "narrower"),
        .label = "Leaf gap",
        .size = gap};
}

/// Its size is how far it stands from its planned places, on average.
WordedCause leaf_in_words(const Suspect& suspect, const Treatment& treatment) {
    const DeliveredBeam& beam = treatment.beams[suspect.beams.front()];
    const BeamChange& change = suspect.change;
    const Estimate& amount = suspect.amounts[0];
    const std::vector<ControlPoint>& planned = beam.delivery.points;
    const std::vector<ControlPoint> moved =
        changed(beam, *beam.machine, change, std::array{amount.value}).delivery.points;
    double off_mm = 0;
    for (std::size_t i = 1; i < planned.size(); ++i)
        off_mm += (planned[i].meterset_share - planned[i - 1].meterset_share) *
                  std::abs(moved[i].leaves_mm[change.leaf] - planned[i].leaves_mm[change.leaf]);
    const std::size_t pairs = beam.delivery.leaf_boundaries_mm.front().size() - 1;
    const bool is_first = change.is_of_first_bank(beam.delivery);
    const std::string bank = fmt::format("{}{}", axis_of_leaves(beam), is_first ? 1 : 2);
    const std::size_t number = change.leaf % pairs + 1;
    // Beyond a jaw, or the leaf that it faces, every place gives the same dose.
    const bool is_placed = amount.sigma < 4;
    const double out_mm = is_first ? -amount.value : amount.value;
    std::string how = "moving with its neighbours, which it does not in the plan";
    if (change.path == LeafPath::still)
        how = "standing still" + (is_placed ? fmt::format(" at {} mm", estimate_in_words(amount)) : "");
    if (change.path == LeafPath::planned)
        how = (is_placed ? estimate_in_words({std::abs(out_mm), amount.sigma}) + " mm " : "") +
              (out_mm > 0 ? "further out" : "further in");
    const Estimate size{off_mm, is_placed ? amount.sigma : 0};
    return {.cause = {.kind = "leaf", .part = fmt::format("{} {}", bank, number), .amounts = {size}, .unit = "mm"},
            .words = fmt::format("leaf {} of bank {} {}", number, bank, how),
            .label = fmt::format("Leaf {} of bank {}", number, bank),
            .size = size};
}

WordedCause wedge_in_words(const WedgeChange& change) {
    std::string part = change.turn_deg == 180 ? "reversed" : fmt::format("turned by {:g}°", change.turn_deg);
    if (change.angle_deg) part = fmt::format("{:g}°", *change.angle_deg);
    if (!change.name.empty()) part += fmt::format(" \"{}\"", change.name);
    if (change.angle_deg == 0.0)
        return {.cause = {.kind = "wedge", .part = "none"}, .words = "no wedge", .label = "Wedge"};
    return {.cause = {.kind = "wedge", .part = part},
            .words = (change.angle_deg ? "a wedge of " : "the wedge ") + part,
            .label = "Wedge"};
}

WordedCause change_in_words(const Suspect& suspect, const Treatment& treatment) {
    using enum BeamChange::Kind;
    const std::vector<Estimate>& amounts = suspect.amounts;
    switch (suspect.change.kind) {
        case isocentre:
            return isocentre_in_words(amounts, is_shift_across(suspect, treatment));
        case wedge:
            return wedge_in_words(suspect.change.wedge);
        case collimator:
            return turn_in_words("collimator", "Collimator", amounts[0]);
        case gantry:
            return turn_in_words("gantry", "Gantry", amounts[0]);
        case couch:
            return turn_in_words("couch", "Couch", amounts[0]);
        case leaves:
            return leaves_in_words(amounts, axis_of_leaves(treatment.beams[suspect.beams.front()]));
        case x_jaws:
        case y_jaws:
            return jaws_in_words(suspect, treatment);
        case leaf:
            return leaf_in_words(suspect, treatment);
        default: {
            const std::string name = name_of(suspect.change.energy);
            return {.cause = {.kind = "energy", .part = name}, .words = "the energy " + name, .label = "Energy"};
        }
    }
}

}  // namespace

std::vector<std::int32_t> numbers_of(const BeamIndices& beams, const Treatment& treatment) {
    std::vector<std::int32_t> numbers;
    for (const std::size_t beam : beams) add_once(numbers, treatment.beams[beam].meterset.beam_number);
    return numbers;
}

std::string beams_in_words(const BeamIndices& beams, const Treatment& treatment) {
    const std::vector<std::int32_t> numbers = numbers_of(beams, treatment);
    if (numbers.size() == 1) return fmt::format("beam {}", numbers.front());
    if (beams.size() == treatment.beams.size()) return "all beams";
    return fmt::format("beams {} and {}", fmt::join(std::span(numbers).first(numbers.size() - 1), ", "),
                       numbers.back());
}

std::string estimate_in_words(const Estimate& estimate) {
    return fmt::format("{:.1f} ± {:.1f}", estimate.value, std::max(0.1, estimate.sigma));
}

WordedCause in_words(const Suspect& suspect, const Treatment& treatment) {
    WordedCause worded = change_in_words(suspect, treatment);
    const std::string beams = beams_in_words(suspect.beams, treatment);
    worded.cause.beams = numbers_of(suspect.beams, treatment);
    worded.words = fmt::format("{} with {}", beams, worded.words);
    worded.label += " of " + beams;
    return worded;
}

}  // namespace bitdose::clinic
