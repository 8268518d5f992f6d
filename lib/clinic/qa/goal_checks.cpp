#include "clinic/qa/goal_checks.hpp"

#include <fmt/format.h>

#include <cmath>

#include "clinic/qa/region_noise.hpp"

namespace bitdose::clinic {
namespace {

/// The noise of a hot spot is far above the mean noise of a large organ.
Region part_with_dose(const Region& whole, const DoseGrid& dose, double dose_gy) {
    Region near;
    for (const auto& [voxel, part_mm3] : whole.parts) {
        if (std::abs(dose.values[voxel.place] - dose_gy) <= dose_gy / 10) near.add(voxel, part_mm3);
    }
    return near.parts.empty() ? whole : near;
}

VerdictCheck goal_check(const DoseGoal& goal, const StructureFindings& structure, const Region& region,
                        const DoseGrid& computed, double prescription_gy) {
    using enum DoseGoal::Figure;
    constexpr double action_share = 0.05;
    const double figure = goal.figure_in(structure.computed, prescription_gy);
    const double dose_gy =
        (goal.figure == volume_at_dose ? goal.dose.value : figure) * (goal.dose.is_percent ? prescription_gy / 100 : 1);
    const RegionNoise noise(goal.figure == mean ? region : part_with_dose(region, computed, dose_gy), computed);
    const double sigma_gy = goal.figure == mean                           ? noise.mean_gy
                            : goal.figure == least || goal.figure == most ? noise.extreme_gy / 2
                                                                          : noise.to_volume_gy;
    double sigma = goal.dose.is_percent ? 100 * sigma_gy / prescription_gy : sigma_gy;
    if (goal.figure == volume_at_dose) {
        DoseGoal lower = goal;
        DoseGoal higher = goal;
        lower.dose.value -= sigma;
        higher.dose.value += sigma;
        sigma = (lower.figure_in(structure.computed, prescription_gy) -
                 higher.figure_in(structure.computed, prescription_gy)) /
                2;
    }
    const double limit = goal.limit().value;
    return {.kind = VerdictCheck::Kind::goal,
            .name = fmt::format("{}: {}", structure.name, goal.text),
            .value = figure,
            .tolerance = limit,
            .action_limit = limit * (goal.is_ceiling ? 1 + action_share : 1 - action_share),
            .sigma = sigma,
            .bound = goal.is_ceiling ? VerdictCheck::Bound::at_most : VerdictCheck::Bound::at_least,
            .unit = goal.unit()};
}

/// Whether the whole structure misses the goal, whatever dose the rest of it has.
bool is_broken_by_part(const DoseGoal& goal, const Dvh& part, double prescription_gy) {
    using enum DoseGoal::Figure;
    if (part.volume_cm3 == 0 || goal.figure == mean) return false;
    const double excess = goal.figure_in(part, prescription_gy) - goal.limit().value;
    if (goal.figure == least) return !goal.is_ceiling && excess < 0;
    const bool grows_with_part =
        goal.figure == most || (!goal.volume.is_percent && goal.volume.value <= part.volume_cm3);
    return grows_with_part && goal.is_ceiling && excess > 0;
}

/// What a dose in percent is of: the structure's own prescription, or else the highest; or 0. Among several, the
/// highest need not be that of a target which the plan does not name.
double prescription_gy_of(const StructureFindings& structure, const Findings& findings, const TreatmentPlan& plan) {
    const double own_gy = plan.prescription_gy(structure.structure->number, structure.name);
    if (own_gy > 0) return own_gy;
    return structure.is_target && plan.has_dose_levels() ? 0 : findings.prescription_gy.value_or(0);
}

/// Empty if it can be.
std::string why_goal_is_not_checked(const DoseGoal& goal, const StructureFindings& structure, double prescription_gy,
                                    const Treatment& treatment) {
    if (treatment.part().fraction_group || treatment.has_other_fractions()) return "the dose is of a part of the plan";
    if (goal.dose.is_percent && prescription_gy == 0) return "the plan states no prescription for it";
    const bool is_covered = structure.covered_percent >= 99 && structure.computed.volume_cm3 > 0;
    return is_covered || is_broken_by_part(goal, structure.computed, prescription_gy)
               ? ""
               : "the dose does not cover the structure";
}

}  // namespace

void add_goals(Findings& findings, const CheckedCase& checked, const VoxelFlags& counted) {
    std::vector<std::string> absent;
    for (const DoseGoal& goal : checked.settings.goals) {
        bool has_structure = false;
        for (std::size_t i = 0; i < findings.structures.size(); ++i) {
            const StructureFindings& structure = findings.structures[i];
            if (!goal.applies_to(structure.name)) continue;
            has_structure = true;
            const double prescription_gy = prescription_gy_of(structure, findings, checked.treatment.plan);
            if (const std::string why = why_goal_is_not_checked(goal, structure, prescription_gy, checked.treatment);
                !why.empty()) {
                findings.not_checked.push_back(
                    fmt::format("the goal {} in \"{}\": {}", goal.text, structure.name, why));
                continue;
            }
            if (goal.dose.is_percent && prescription_gy != findings.prescription_gy)
                findings.remarks.note(fmt::format(R"(goals in percent for "{}" are of its own prescription, {:g} Gy)",
                                                  structure.name, prescription_gy));
            const Region region = region_of(structure.mask, findings.computed.geometry, counted);
            VerdictCheck check = goal_check(goal, structure, region, findings.computed, prescription_gy);
            check.structure = i;
            GoalFindings& found = findings.goals.emplace_back(GoalFindings{.structure = i,
                                                                           .goal = goal.text,
                                                                           .unit = check.unit,
                                                                           .computed = check.value,
                                                                           .planned = {},
                                                                           .is_met = check.passes()});
            if (structure.planned) found.planned = goal.figure_in(*structure.planned, prescription_gy);
            if (checked.is_judged()) findings.checks.push_back(check);
        }
        if (!has_structure) add_once(absent, goal.structure);
    }
    if (!absent.empty())
        findings.not_checked.push_back(
            fmt::format("the goals for \"{}\": no structure is so named", fmt::join(absent, "\", \"")));
}

}  // namespace bitdose::clinic
