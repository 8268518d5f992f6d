#include "clinic/qa/judgement.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/base/side_by_side.hpp"
#include "clinic/domain/dose/markers.hpp"
#include "clinic/domain/dose/noise.hpp"
#include "clinic/qa/beam_checks.hpp"
#include "clinic/qa/coverage.hpp"
#include "clinic/qa/delivery/delivery_checks.hpp"
#include "clinic/qa/delivery/own_dose.hpp"
#include "clinic/qa/differences.hpp"
#include "clinic/qa/dose_checks.hpp"
#include "clinic/qa/goal_checks.hpp"
#include "clinic/qa/isocentres.hpp"

namespace bitdose::clinic {
namespace {

/// Not in gas, where the dose of any Monte Carlo has peaks.
double maximum_gy(const DoseGrid& dose, VoxelFlags compared, const Findings& findings) {
    for (std::size_t i = 0; i < compared.size(); ++i) {
        if (findings.densities_g_cm3[i] < gas_up_to_g_cm3) compared[i] = 0;
    }
    return highest_dose(dose, compared);
}

/// The voxel of the high dose that is nearest to its centroid. With no dose, all voxels count.
Vector focus_of(const DoseGrid& dose, double least_gy, const VoxelFlags& compared) {
    std::vector<Vector> centres_mm;
    for (const Voxel& voxel : voxels_where(dose.geometry, [&](std::size_t place, const VoxelIndex& /*voxel*/) {
             return least_gy <= 0 || (compared[place] != 0 && dose.values[place] >= least_gy);
         }))
        centres_mm.push_back(centre_of(dose.geometry, voxel.index));
    Vector mean_mm{};
    for (const Vector& centre_mm : centres_mm) {
        for (std::size_t i = 0; i < 3; ++i) mean_mm[i] += centre_mm[i] / static_cast<double>(centres_mm.size());
    }
    return std::ranges::min(centres_mm, {}, [&](const Vector& centre_mm) {
        return std::hypot(centre_mm[0] - mean_mm[0], centre_mm[1] - mean_mm[1], centre_mm[2] - mean_mm[2]);
    });
}

/// The system's dose goes through the filter too, so that what that does to a dose cancels, and so does its own noise.
void compare_doses(Findings& findings, const CheckedCase& checked, const VoxelRoles& roles, double most_gy,
                   const DoseGrid& transported, const DoseGrid& planned) {
    DoseGrid quiet;
    Comparison comparison{.limits = checked.settings.limits,
                          .planned = planned,
                          .roles = roles,
                          .most_gy = most_gy,
                          .quiet_computed = quiet,
                          .quiet_planned = {},
                          .blurred_computed = {}};
    side_by_side([&] { findings.computed = on_report_grid(transported, roles, checked); },
                 [&] { findings.planned = planned; });
    side_by_side(
        [&] {
            quiet = denoised(findings.computed, findings.computed.sigmas);
            side_by_side([&] { add_histograms(findings, quiet, roles); },
                         [&] { comparison.blurred_computed = blurred(quiet, comparison.limits.blur_mm); });
        },
        [&] {
            comparison.quiet_planned = denoised(planned, findings.computed.sigmas,
                                                std::max(1.0, noise_ratio(planned, findings.computed, most_gy / 4)));
        });
    add_dose_checks(findings, comparison);
    add_regions_of_difference(findings, comparison);
    if (checked.planned != nullptr) check_planned_dose_serves(findings, checked, comparison, transported);
}

/// The beams are judged beside the doses, since each takes long, and the search for causes may wait for a device.
void judge_by_planned_dose(Findings& findings, const CheckedCase& checked, const VoxelRoles& roles, double most_gy,
                           const PlanRun& run) {
    const QaLimits& limits = checked.settings.limits;
    findings.focus_mm = focus_of(checked.planned->grid, most_gy * limits.high_dose_percent / 100, roles.compared);
    Findings of_beams;
    of_beams.delivery = findings.delivery;
    of_beams.focus_mm = findings.focus_mm;
    of_beams.uncertainty_percent = findings.uncertainty_percent;
    side_by_side([&] { add_beams_with_diagnosis(of_beams, checked, roles, most_gy, run); },
                 [&] { compare_doses(findings, checked, roles, most_gy, run.transported, checked.planned->grid); });
    findings.beams = std::move(of_beams.beams);
    findings.points = std::move(of_beams.points);
    findings.diagnosis = std::move(of_beams.diagnosis);
    std::ranges::move(of_beams.checks, std::back_inserter(findings.checks));
    std::ranges::move(of_beams.not_checked, std::back_inserter(findings.not_checked));
    add_region_to_diagnosis(findings, limits);
}

void judge_by_own_dose(Findings& findings, const CheckedCase& checked, const VoxelRoles& roles, const PlanRun& run,
                       const bitdose_result* as_planned) {
    const QaLimits& limits = checked.settings.limits;
    const DoseGrid planned = on_report_grid(checked.calculation.dose_of(as_planned), roles, checked);
    const double most_gy = maximum_gy(planned, roles.compared, findings);
    if (most_gy <= 0) refuse("the dose is 0 throughout the body, or the phantom");
    findings.focus_mm = focus_of(planned, most_gy * limits.high_dose_percent / 100, roles.compared);
    compare_doses(findings, checked, roles, most_gy, run.transported, planned);
    judge_correlated_doses(findings, checked, roles, most_gy, run.result, as_planned);
    add_beams_by_points(findings, checked, run.result);
    add_region_to_diagnosis(findings, limits);
}

void judge_by_points(Findings& findings, const CheckedCase& checked, const VoxelRoles& roles, const PlanRun& run) {
    findings.computed = on_report_grid(run.transported, roles, checked);
    const double most_gy = maximum_gy(findings.computed, roles.compared, findings);
    if (checked.planned != nullptr) {
        findings.planned = checked.planned->grid;
        findings.remarks.object("the RTDOSE is 0 throughout the patient, or lies outside it");
    } else if (most_gy <= 0) {
        refuse("the dose is 0 throughout the body, or the phantom");
    }
    findings.focus_mm =
        focus_of(findings.computed, most_gy * checked.settings.limits.high_dose_percent / 100, roles.compared);
    side_by_side([&] { add_histograms(findings, denoised(findings.computed, findings.computed.sigmas), roles); },
                 [&] { add_beams_by_points(findings, checked, run.result); });
}

}  // namespace

void add_judgement(Findings& findings, const CheckedCase& checked, const VoxelRoles& roles,
                   const bitdose_result* result, bitdose_engine* engine, const bitdose_result* as_planned) {
    DoseGrid transported;
    double planned_gy = 0;
    side_by_side([&] { transported = checked.calculation.dose_of(result); },
                 [&] {
                     if (checked.planned != nullptr)
                         planned_gy = maximum_gy(checked.planned->grid, roles.compared, findings);
                 });
    const PlanRun run{transported, result, engine};
    if (as_planned != nullptr) {
        judge_by_own_dose(findings, checked, roles, run, as_planned);
    } else if (planned_gy > 0) {
        judge_by_planned_dose(findings, checked, roles, planned_gy, run);
    } else {
        judge_by_points(findings, checked, roles, run);
    }
    add_delivery_checks(findings);
    if (!findings.checks.empty()) check_isocentres(findings, checked);
    add_goals(findings, checked, roles.counted);
}

}  // namespace bitdose::clinic
