#include "clinic/qa/dose_checks.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "clinic/base/side_by_side.hpp"
#include "clinic/domain/structures/measures.hpp"
#include "clinic/qa/region_noise.hpp"

namespace bitdose::clinic {
namespace {

using CheckKind = VerdictCheck::Kind;

VerdictCheck rate_check(CheckKind kind, std::string name, double percent, const Limits& limits) {
    return {.kind = kind,
            .name = std::move(name),
            .value = percent,
            .tolerance = limits.tolerance,
            .action_limit = limits.action,
            .bound = VerdictCheck::Bound::at_least};
}

/// The rms over gamma's points, each as a share of its own dose.
double local_noise_percent(const DoseGrid& computed, const DoseGrid& planned, const GammaResult& gamma) {
    double sum = 0;
    for (std::size_t i = 0; i < gamma.gamma.size(); ++i) {
        if (gamma.gamma[i] != gamma_not_evaluated) sum += std::pow(computed.sigmas[i] / planned.values[i], 2);
    }
    return 100 * std::sqrt(sum / static_cast<double>(gamma.points));
}

std::vector<double> gamma_histogram(const GammaResult& gamma, double max_gamma) {
    std::vector<double> percents(static_cast<std::size_t>(std::lround(max_gamma / gamma_bin)));
    for (const float value : gamma.gamma) {
        if (value == gamma_not_evaluated) continue;
        const double bin = std::clamp(std::ceil(value / gamma_bin) - 1, 0.0, static_cast<double>(percents.size() - 1));
        percents[static_cast<std::size_t>(bin)] += 100 / static_cast<double>(gamma.points);
    }
    return percents;
}

/// Returns gamma between the denoised doses, good only to tell pass from fail. Noise in the evaluated dose makes gamma
/// lenient, and that shows how much.
std::vector<float> add_gamma(Findings& findings, const Comparison& comparison) {
    GammaCriteria criteria = comparison.limits.gamma;
    criteria.normalisation = comparison.most_gy;
    const VoxelFlags& compared = comparison.roles.compared;
    GammaCriteria pass_or_fail = criteria;
    pass_or_fail.is_pass_enough = true;
    GammaResult result;
    GammaResult quiet;
    side_by_side([&] { result = compute_gamma(comparison.planned, findings.computed, criteria, compared); },
                 [&] {
                     // The filter may leave no point above a threshold that is near the maximum.
                     fault_of([&] {
                         quiet =
                             compute_gamma(comparison.quiet_planned, comparison.quiet_computed, pass_or_fail, compared);
                     });
                 });
    if (quiet.points == 0) quiet = result;
    const std::string name = fmt::format("{:g}%/{:g} mm", criteria.dose_percent, criteria.distance_mm);
    const double noise_percent =
        std::max(findings.uncertainty_percent,
                 criteria.local ? local_noise_percent(findings.computed, comparison.planned, result) : 0);
    VerdictCheck& check = findings.checks.emplace_back(
        rate_check(CheckKind::gamma, "Gamma " + name, result.pass_percent, comparison.limits.gamma_rate));
    if (check.passes()) check.sigma = std::max(0.0, result.pass_percent - quiet.pass_percent) / 2;
    findings.gamma = {
        .criteria = fmt::format("{}, {}, above {:g}% of the planned maximum of {:.4g} Gy, inside the body", name,
                                criteria.local ? "local" : "global", criteria.threshold_percent, comparison.most_gy),
        .pass_percent = result.pass_percent,
        .mean = result.mean_gamma,
        .points = result.points,
        .values = {},
        .noise_percent = noise_percent,
        .histogram_percent = gamma_histogram(result, criteria.max_gamma)};
    findings.gamma->values = std::move(result.gamma);
    return std::move(quiet.gamma);
}

struct MeanDoses {
    double planned_gy;
    double excess_gy;
    double allowance_gy;
    RegionNoise noise;

    MeanDoses(const Region& region, const Findings& findings, const Comparison& comparison)
        : planned_gy(region.mean_of(comparison.planned.values)),
          excess_gy(region.mean_of(findings.computed.values) - planned_gy),
          allowance_gy(region.mean_of(comparison.blurred_computed.values) -
                       region.mean_of(comparison.quiet_computed.values)),
          noise(region, findings.computed) {}

    /// In percent of `whole_gy`.
    [[nodiscard]] VerdictCheck check(CheckKind kind, std::string name, const Limits& limits, double whole_gy) const {
        const double percent = 100 / whole_gy;
        return difference_check(kind, std::move(name), {percent * excess_gy, percent * noise.mean_gy}, limits,
                                percent * allowance_gy);
    }
};

void add_high_dose_check(Findings& findings, const Comparison& comparison) {
    const QaLimits& limits = comparison.limits;
    const Region high = region_where(comparison.planned.geometry, [&](std::size_t place, const VoxelIndex& /*voxel*/) {
        return comparison.roles.compared[place] != 0 &&
               comparison.planned.values[place] >= comparison.most_gy * limits.high_dose_percent / 100;
    });
    const MeanDoses means(high, findings, comparison);
    findings.checks.push_back(means.check(CheckKind::mean_dose,
                                          fmt::format("Mean dose in the region above {:g}%", limits.high_dose_percent),
                                          limits.mean_dose, means.planned_gy));
    // Some systems label the dose of one fraction as that of all.
    if (findings.fractions < 2 || findings.delivery ||
        std::abs((1 + means.excess_gy / means.planned_gy) / findings.fractions - 1) > 0.1)
        return;
    findings.remarks.warn(
        "the RTDOSE says that it is for all fractions, but looks like the dose of one; if it is, give the setting "
        "\"fractions\" as 1");
}

bool is_even_around(const DoseGrid& dose, std::size_t place, const VoxelIndex& voxel) {
    constexpr double reach_mm = 5;
    constexpr double most_slope_per_mm = 0.02;  // of the dose there
    std::size_t stride = 1;
    for (std::size_t i = 0; i < 3; ++i) {
        const Axis& axis = dose.geometry[i];
        const auto steps = static_cast<std::size_t>(std::max(1.0, std::round(reach_mm / axis.side_mm(voxel[i]))));
        if (voxel[i] < steps || voxel[i] + steps >= axis.count()) return false;
        const double rise_gy = dose.values[place + steps * stride] - dose.values[place - steps * stride];
        const double run_mm = axis.centre_mm(voxel[i] + steps) - axis.centre_mm(voxel[i] - steps);
        if (std::abs(rise_gy) > most_slope_per_mm * run_mm * dose.values[place]) return false;
        stride *= axis.count();
    }
    return true;
}

/// Where beams enter and leave, a wrong energy changes the dose by several percent of itself. That is too little of
/// the maximum for global gamma, and the targets' means may not move at all.
void add_low_dose_check(Findings& findings, const Comparison& comparison) {
    constexpr double least_volume_mm3 = 20'000;
    const DoseGrid& planned = comparison.planned;
    const Region low = region_where(planned.geometry, [&](std::size_t place, const VoxelIndex& voxel) {
        return comparison.roles.compared[place] != 0 && planned.values[place] >= comparison.threshold_gy() &&
               planned.values[place] <= comparison.most_gy / 2 && is_even_around(planned, place, voxel);
    });
    if (low.volume_mm3 < least_volume_mm3) return;
    MeanDoses means(low, findings, comparison);
    means.allowance_gy = 0;
    findings.checks.push_back(means.check(
        CheckKind::mean_dose,
        fmt::format("Mean dose in the even region from {:g} to 50%", comparison.limits.gamma.threshold_percent),
        comparison.limits.low_dose, means.planned_gy));
}

/// What is found of one structure.
struct StructureChecks {
    std::vector<VerdictCheck> checks;
    std::optional<double> gamma_pass_percent;
    Remarks remarks;
};

void add_structure_gamma(StructureChecks& found, const Region& region, std::span<const float> gamma,
                         const std::string& name, const Limits* limits) {
    constexpr double least_points = 50;  // with fewer, a few decide the rate
    double points = 0;
    double all_mm3 = 0;
    double passed_mm3 = 0;
    for (const auto& [voxel, part_mm3] : region.parts) {
        if (gamma[voxel.place] == gamma_not_evaluated) continue;
        ++points;
        all_mm3 += part_mm3;
        if (gamma[voxel.place] <= 1) passed_mm3 += part_mm3;
    }
    if (points == 0) return;
    const double share = passed_mm3 / all_mm3;
    found.gamma_pass_percent = 100 * share;
    if (limits != nullptr && points >= least_points)
        found.checks.push_back(rate_check(CheckKind::structure_gamma, "Gamma in " + name, 100 * share, *limits));
}

bool is_part_of_patient(const StructureFindings& structure) {
    constexpr std::array others{"EXTERNAL", "BOLUS", "SUPPORT", "FIXATION", "MARKER", "ISOCENTER", "REGISTRATION"};
    return !structure.is_body && std::ranges::count(others, structure.type) == 0;
}

/// Of its mean dose and its doses to volumes. `region` is its part that is compared.
void add_structure_doses(StructureChecks& found, const StructureFindings& structure, const Region& region,
                         const Findings& findings, const Comparison& comparison) {
    const QaLimits& limits = comparison.limits;
    const std::string& name = structure.name;
    const MeanDoses means(region, findings, comparison);
    const auto histogram_of = [&](const DoseGrid& dose) {
        return dvh_of(*structure.structure, dose, comparison.roles.counted, structure.computed.bin_gy,
                      structure.volume_cm3);
    };
    Dvh quiet;
    Dvh soft;
    side_by_side([&] { quiet = histogram_of(comparison.quiet_planned); },
                 [&] { soft = histogram_of(comparison.blurred_computed); });
    const auto volume_check = [&](CheckKind kind, const char* figure, double Dvh::*dose_gy, double whole_gy) {
        const double computed_gy = structure.computed.*dose_gy;
        const double percent = 100 / whole_gy;
        return difference_check(kind, fmt::format("{} in {}", figure, name),
                                {percent * (computed_gy - quiet.*dose_gy), percent * means.noise.to_volume_gy},
                                limits.volume_dose, percent * (soft.*dose_gy - computed_gy));
    };
    const double most_gy = comparison.most_gy;
    // Far outside the fields, a few percent of the dose are below both the noise and any beam model's accuracy.
    if (structure.is_target && means.planned_gy + std::max(0.0, means.excess_gy) >= comparison.threshold_gy()) {
        found.checks = {means.check(CheckKind::mean_dose, "Mean dose in " + name, limits.mean_dose,
                                    std::max(means.planned_gy, most_gy / 1000)),
                        volume_check(CheckKind::target_dose, "D95", &Dvh::d95_gy, std::max(quiet.d95_gy, most_gy / 2)),
                        volume_check(CheckKind::target_dose, "D2", &Dvh::d2_gy, std::max(quiet.d2_gy, most_gy / 2))};
        return;
    }
    found.checks = {means.check(CheckKind::organ_dose, "Mean dose in " + name, limits.mean_dose, most_gy),
                    volume_check(CheckKind::organ_dose, "D2", &Dvh::d2_gy, most_gy)};
    if (structure.is_target)
        found.remarks.note(
            fmt::format("target \"{}\" is not judged as one: its mean dose is below {:g}% of the maximum", name,
                        limits.gamma.threshold_percent));
}

StructureChecks check_structure(const StructureFindings& structure, const Findings& findings,
                                const Comparison& comparison, std::span<const float> gamma) {
    StructureChecks found;
    if (structure.is_body && !structure.is_target) return found;
    const std::string& name = structure.name;
    const Region region = region_of(structure.mask, findings.computed.geometry, comparison.roles.compared);
    if (region.parts.empty() || structure.computed.volume_cm3 == 0) {
        if (structure.is_target)
            found.remarks.warn(fmt::format("target \"{}\" is not judged: it holds no voxel that is compared", name));
        return found;
    }
    const bool is_judged = structure.is_target || is_part_of_patient(structure);
    if (is_judged) add_structure_doses(found, structure, region, findings, comparison);
    add_structure_gamma(found, region, gamma, name, is_judged ? &comparison.limits.structure_gamma_rate : nullptr);
    return found;
}

}  // namespace

void add_dose_checks(Findings& findings, const Comparison& comparison) {
    const std::vector<float> gamma = add_gamma(findings, comparison);
    add_high_dose_check(findings, comparison);
    const std::vector<StructureChecks> found = made_in_parallel(findings.structures.size(), [&](std::size_t i) {
        return check_structure(findings.structures[i], findings, comparison, gamma);
    });
    const auto add_those = [&](bool are_means) {
        for (std::size_t i = 0; i < found.size(); ++i) {
            for (const VerdictCheck& check : found[i].checks) {
                if ((check.kind == CheckKind::mean_dose) == are_means)
                    findings.checks.emplace_back(check).structure = i;
            }
        }
    };
    add_those(true);
    add_low_dose_check(findings, comparison);
    add_those(false);
    for (std::size_t i = 0; i < found.size(); ++i) {
        StructureFindings& structure = findings.structures[i];
        structure.gamma_pass_percent = found[i].gamma_pass_percent;
        for (const std::string& line : found[i].remarks.notes) findings.remarks.note(line);
        for (const std::string& line : found[i].remarks.warnings) findings.remarks.warn(line);
    }
    if (std::ranges::none_of(findings.structures, &StructureFindings::is_target))
        findings.not_checked.emplace_back("the dose in a target: no structure is a PTV, CTV, ITV or GTV");
}

}  // namespace bitdose::clinic
