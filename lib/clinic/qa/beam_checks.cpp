#include "clinic/qa/beam_checks.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/qa/comparison.hpp"
#include "clinic/qa/delivery/delivery_checks.hpp"
#include "clinic/qa/diagnosis/diagnosis.hpp"
#include "clinic/qa/point_dose.hpp"
#include "clinic/qa/verdict.hpp"

namespace bitdose::clinic {
namespace {

/// On the transport's voxels: the inner ones where either dose is above a tenth of the maximum.
VoxelFlags fitted_voxels(const Geometry& report_grid, const VoxelRoles& roles, double most_gy,
                         std::span<const float> planned_gy, const DoseGrid& transported) {
    std::array<std::vector<std::size_t>, 3> nearest;
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t index = 0; index < transported.geometry[i].count(); ++index)
            nearest[i].push_back(voxel_near(report_grid[i], transported.geometry[i].centre_mm(index)));
    }
    VoxelFlags flags(planned_gy.size());
    for_each_voxel_in_parallel(transported.geometry, [&](std::size_t place, const VoxelIndex& voxel) {
        if (std::max(planned_gy[place], transported.values[place]) < most_gy / 10) return;
        flags[place] =
            roles.inner[place_of(report_grid, {nearest[0][voxel[0]], nearest[1][voxel[1]], nearest[2][voxel[2]]})];
    });
    return flags;
}

/// The mean where the beam's two doses together are above half their highest, within the system's grid of it.
std::optional<VerdictCheck> check_by_own_dose(const BeamFindings& beam, const Column& computed, const DoseGrid& planned,
                                              const FitCells& cells, const CheckedCase& checked) {
    const QaLimits& limits = checked.settings.limits;
    const std::vector<float> values = resampled(planned, checked.patient.geometry);
    const Column theirs = cells.column_of(values);
    const Column blur = cells.blur_of(values);
    Column both = computed;
    both.add(theirs);
    const double least_gy = std::ranges::max(both.gy) / 2;
    const Extent extent = extent_of(planned.geometry);
    Estimate computed_gy;
    double planned_gy = 0;
    double blur_gy = 0;
    for (std::size_t cell = 0; cell < cells.count(); ++cell) {
        Extent box{cells.centre_mm(cell), cells.centre_mm(cell)};
        for (std::size_t i = 0; i < 3; ++i) {
            box.min_mm[i] -= cells.side_mm();
            box.max_mm[i] += cells.side_mm();
        }
        if (both.gy[cell] <= least_gy || !extent.holds(box)) continue;
        computed_gy = {computed_gy.value + computed.gy[cell],
                       std::hypot(computed_gy.sigma, std::sqrt(computed.variances_gy2[cell]))};
        planned_gy += theirs.gy[cell];
        blur_gy += limits.blur_mm * limits.blur_mm * blur.gy[cell];
    }
    if (computed_gy.value + planned_gy == 0) return std::nullopt;
    const double percent = 100 / std::max(planned_gy, computed_gy.value / 10);
    return difference_check(VerdictCheck::Kind::beam, fmt::format("Beam {}, by its own dose", beam.number),
                            {percent * (computed_gy.value - planned_gy), percent * computed_gy.sigma}, limits.beam_dose,
                            percent * blur_gy);
}

}  // namespace

void add_beams_with_diagnosis(Findings& findings, const CheckedCase& checked, const VoxelRoles& roles, double most_gy,
                              const PlanRun& run) {
    const Treatment& treatment = checked.treatment;
    const std::vector<float> planned_gy = resampled(checked.planned->grid, run.transported.geometry);
    const FitCells cells(checked.calculation.phantom(),
                         fitted_voxels(checked.report_grid(), roles, most_gy, planned_gy, run.transported));
    PointDoses points(findings, checked);
    std::vector<std::optional<VerdictCheck>> own_checks(treatment.beams.size());
    std::vector<Column> columns = made_in_parallel(treatment.beams.size(), [&](std::size_t beam) {
        const DoseGrid dose = checked.calculation.channel_of(run.result, beam);
        Column column = cells.column_of(dose.values, dose.sigmas);
        const auto term = checked.planned->beam_terms.find(findings.beams[beam].number);
        const std::optional<DoseGrid> own =
            term != checked.planned->beam_terms.end() ? std::optional(term->second.grid()) : std::nullopt;
        points.add_beam(beam, dose, own ? &*own : nullptr);
        if (own && cells.count() > 0)
            own_checks[beam] = check_by_own_dose(findings.beams[beam], column, *own, cells, checked);
        return column;
    });
    std::vector<Estimate> own_excesses_percent;
    for (std::size_t beam = 0; beam < own_checks.size(); ++beam) {
        if (const std::optional<VerdictCheck>& check = own_checks[beam]) {
            findings.checks.emplace_back(*check).beam = beam;
            own_excesses_percent.push_back({check->value, check->sigma});
        }
    }
    // Beams' doses that only lie beside the judged dose need not add up to it, so they cannot stand for its weights.
    if (!checked.planned->terms.front().dose.is_by_beam() || own_excesses_percent.size() < own_checks.size())
        own_excesses_percent.clear();
    points.add_checks();

    constexpr std::size_t least_cells_for_each = 5;
    if (cells.count() < least_cells_for_each * (treatment.beams.size() + 1)) {
        findings.not_checked.emplace_back("the beams by the fit: too few dosed voxels lie well inside the patient");
        return;
    }
    if (is_too_noisy(findings, checked.settings.limits)) {
        findings.not_checked.emplace_back("the beams by the fit: the dose is too noisy");
        return;
    }
    const bool seeks_causes = checked.settings.seeks_causes && !has_faulty_delivery(findings);
    if (!checked.settings.seeks_causes)
        findings.not_checked.emplace_back("shifts, turns, leaves, jaws and energies: the search was turned off");
    const BeamCopies copies(run.engine, checked.calculation, treatment, run.result, cells);
    add_diagnosis(
        findings,
        BeamSum(cells, cells.column_of(planned_gy).gy, std::move(columns), cells.blur_of(run.transported.values)),
        treatment, checked.settings.limits, most_gy, seeks_causes ? &copies : nullptr, own_excesses_percent);
}

void add_beams_by_points(Findings& findings, const CheckedCase& checked, const bitdose_result* result) {
    PointDoses points(findings, checked);
    for_each_index(findings.beams.size(), [&](std::size_t beam) {
        points.add_beam(beam, checked.calculation.channel_of(result, beam), nullptr);
    });
    if (checked.settings.compares_nothing() || checked.planned != nullptr || findings.delivery) return;
    if (points.add_checks() && !checked.calculation.subject().has_unusable_dose) {
        findings.remarks.warn("there is no planned dose in space, so the plan is judged by its point doses alone");
        findings.not_checked.emplace_back("gamma, structures, regions and the fit: there is no planned dose in space");
    } else {
        findings.remarks.object(checked.why_no_planned_dose());
    }
}

}  // namespace bitdose::clinic
