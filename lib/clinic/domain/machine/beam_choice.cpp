#include "clinic/domain/machine/beam_choice.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/machine/applicators.hpp"

namespace bitdose::clinic {
namespace {

bool is_same_energy(const BeamKind& a, const BeamKind& b) {
    constexpr double tolerance = 0.01;
    return a.radiation == b.radiation && a.is_filter_free == b.is_filter_free && a.fluence_mode == b.fluence_mode &&
           std::abs(a.nominal_energy - b.nominal_energy) < tolerance;
}

using Sides = std::array<double, 2>;

bool has_applicator_name(const BeamModel& model, std::string_view name) {
    const auto is_it = [&](const std::string& own) { return is_same_name(own, name); };
    return !name.empty() && model.applicator && std::ranges::any_of(model.applicator->names, is_it);
}

/// At the isocentre, of a size that holds at `distance_mm` from the target.
Sides projected_sides(Sides sides_mm, double distance_mm, const Collimators& collimators) {
    for (double& side_mm : sides_mm) side_mm = std::round(10 * side_mm * collimators.isocentre_mm / distance_mm) / 10;
    return sides_mm;
}

double sides_difference_mm(const BeamModel& model, const Sides& sides_mm) {
    const Sides own_mm = kind_of(model).applicator_mm;
    return std::abs(own_mm[0] - sides_mm[0]) + std::abs(own_mm[1] - sides_mm[1]);
}

BeamModel adapted_to(const BeamModel& measured, const Sides& field_mm) {
    const Sides own_mm = kind_of(measured).applicator_mm;
    BeamModel model = with_applicator(measured, field_mm);
    model.notes.push_back(fmt::format("adapted from the {:g} x {:g} mm applicator, without an output factor of its own",
                                      own_mm[0], own_mm[1]));
    return model;
}

bool are_alike_applicators(const BeamModel& one, const BeamModel& other) {
    const auto is_shared = [&](const std::string& name) { return has_applicator_name(other, name); };
    return kind_of(one) == kind_of(other) || (one.applicator && std::ranges::any_of(one.applicator->names, is_shared));
}

std::vector<BeamModel> models_of_energy(const Machine& machine, const BeamKind& kind) {
    std::vector<BeamModel> models;
    for (const BeamModel& model : machine.beams) {
        if (is_same_energy(kind_of(model), kind))
            std::ranges::move(models_by_applicator(model), std::back_inserter(models));
    }
    return models;
}

std::string names_of_models(const Machine& machine, Radiation radiation) {
    std::string names;
    for (const BeamModel& model : machine.beams) {
        if (model.radiation != radiation) continue;
        names += (names.empty() ? "" : ", ") + name_of(kind_of(model));
        for (const OtherApplicator& other : model.other_applicators)
            names += fmt::format(" or {:g} x {:g}", other.field_mm[0], other.field_mm[1]);
    }
    return names.empty() ? "none of that radiation" : names;
}

}  // namespace

BeamKind kind_of(const BeamModel& model) {
    return {.radiation = model.radiation,
            .nominal_energy = model.nominal_energy,
            .is_filter_free = model.is_filter_free,
            .applicator_mm = model.applicator ? model.applicator->field_mm : std::array<double, 2>{},
            .fluence_mode = model.fluence_mode};
}

std::string name_of(const BeamKind& kind) {
    if (kind.radiation == Radiation::photon) {
        return fmt::format("{:g} MV{}{}{}", kind.nominal_energy, kind.is_filter_free ? " FFF" : "",
                           kind.fluence_mode.empty() ? "" : " ", kind.fluence_mode);
    }
    if (kind.applicator_mm[0] == 0) {
        return fmt::format("{:g} MeV with the applicator \"{}\"", kind.nominal_energy, kind.applicator_name);
    }
    return fmt::format("{:g} MeV with a {:g} x {:g} mm applicator", kind.nominal_energy, kind.applicator_mm[0],
                       kind.applicator_mm[1]);
}

bool are_alike(const BeamModel& one, const BeamModel& other) {
    if (!is_same_energy(kind_of(one), kind_of(other))) return false;
    const std::vector<BeamModel> others = models_by_applicator(other);
    return std::ranges::any_of(models_by_applicator(one), [&](const BeamModel& mine) {
        return std::ranges::any_of(others, [&](const BeamModel& its) { return are_alike_applicators(mine, its); });
    });
}

bool repeats_an_applicator(const BeamModel& model) {
    const std::vector<BeamModel> models = models_by_applicator(model);
    for (auto one = models.begin(); one != models.end(); ++one) {
        if (std::any_of(models.begin(), one,
                        [&](const BeamModel& other) { return are_alike_applicators(*one, other); }))
            return true;
    }
    return false;
}

std::optional<std::array<double, 2>> applicator_size_in(std::string_view name) {
    std::string plain = caseless(name);
    if (plain.find_first_of("x*") != std::string::npos) std::erase(plain, ' ');
    std::string_view numbers = plain;
    const bool has_letter = numbers.starts_with('a');
    if (has_letter) numbers.remove_prefix(1);
    if (numbers.ends_with("cm") || numbers.ends_with("mm")) numbers.remove_suffix(2);
    const std::size_t times = numbers.find_first_of("x*");
    const bool is_product = times != std::string_view::npos;
    if ((!is_product && !has_letter) || numbers.find_first_not_of("0123456789.x*") != std::string_view::npos)
        return std::nullopt;
    const Sides sides{parse_number(numbers.substr(0, times)).value_or(0),
                      parse_number(numbers.substr(is_product ? times + 1 : 0)).value_or(0)};
    constexpr double widest_cm = 40;
    const double mm_per_unit = std::ranges::max(sides) <= widest_cm && !plain.ends_with("mm") ? 10 : 1;
    if (std::ranges::min(sides) * mm_per_unit < (is_product ? 10 : 40)) return std::nullopt;
    return Sides{sides[0] * mm_per_unit, sides[1] * mm_per_unit};
}

BeamModel beam_model_for(const Machine& machine, const BeamKind& kind) {
    const std::vector<BeamModel> of_energy = models_of_energy(machine, kind);
    for (const BeamModel& model : of_energy) {
        if (has_applicator_name(model, kind.applicator_name)) return model;
    }
    if (kind.radiation == Radiation::electron && kind.applicator_mm[0] == 0 && !of_energy.empty()) {
        refuse(
            "the applicator \"{}\", of unknown size, is not among the \"names\" of an applicator at {:g} MeV of the "
            "machine \"{}\"",
            kind.applicator_name, kind.nominal_energy, machine.name);
    }
    const bool is_nominal = applicator_size_in(kind.applicator_name) == kind.applicator_mm;
    const double named_at_mm = machine.collimators.applicator_size_distance_mm;
    const Sides field_mm = is_nominal && named_at_mm > 0 && machine.is_generic
                               ? projected_sides(kind.applicator_mm, named_at_mm, machine.collimators)
                               : kind.applicator_mm;
    const auto nearest =
        std::ranges::min_element(of_energy, {}, [&](auto& model) { return sides_difference_mm(model, field_mm); });
    if (nearest != of_energy.end() && sides_difference_mm(*nearest, field_mm) < 1) return *nearest;
    if (nearest != of_energy.end() && machine.is_generic) return adapted_to(*nearest, field_mm);
    // A size in a name may hold at the insert. Clinics round its projection to a millimetre or so.
    for (const BeamModel& model : of_energy) {
        const double insert_mm = named_at_mm > 0 ? named_at_mm : model.applicator.value_or(Applicator{}).distance_mm;
        if (is_nominal && sides_difference_mm(model, projected_sides(field_mm, insert_mm, machine.collimators)) < 3)
            return model;
    }
    refuse("the machine \"{}\" has no model of {}; it has {}", machine.name, name_of(kind),
           names_of_models(machine, kind.radiation));
}

}  // namespace bitdose::clinic
