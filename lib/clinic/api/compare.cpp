#include <algorithm>

#include "clinic/api/boundary.hpp"
#include "clinic/api/dose_handle.hpp"
#include "clinic/domain/dose/gamma.hpp"
#include "clinic/domain/dose/markers.hpp"
#include "support/tasks.hpp"

using namespace bitdose::clinic;

namespace {

bitdose_gamma_options default_gamma_options() {
    const GammaCriteria criteria;
    bitdose_gamma_options options{};
    options.dose_percent = criteria.dose_percent;
    options.distance_mm = criteria.distance_mm;
    options.threshold_percent = criteria.threshold_percent;
    options.max_gamma = criteria.max_gamma;
    return options;
}

/// A line for each reason to doubt that two doses mean the same. Unless `force`, stated units must agree.
std::string doubts_about_pair(const DoseGrid& reference, const DoseGrid& evaluated, bool force) {
    std::string doubts;
    const bool are_stated = reference.unit != DoseUnit::unknown && evaluated.unit != DoseUnit::unknown;
    if (are_stated && reference.unit != evaluated.unit) {
        doubts = fmt::format("the units differ: the reference's is {}, and the evaluated dose's is {}",
                             name_of_unit(reference.unit), name_of_unit(evaluated.unit));
        if (!force) refuse("{}; the setting \"force\" compares them all the same", doubts);
        doubts += '\n';
    }
    const std::string& frame = reference.frame_of_reference;
    if (!frame.empty() && !evaluated.frame_of_reference.empty() && frame != evaluated.frame_of_reference) {
        doubts += fmt::format(
            "the frames of reference differ, so equal coordinates need not be one place: {:.64} and {:.64}\n", frame,
            evaluated.frame_of_reference);
    }
    if (are_stated) return doubts;
    const double ratio = highest_dose(evaluated) / highest_dose(reference);
    if (ratio > 2 || ratio < 0.5) {
        doubts += fmt::format(
            "the units may differ: one is not stated, and the evaluated maximum is {:.3g} times the reference's\n",
            ratio);
    }
    return doubts;
}

std::string note_on_markers(const DoseGrid& reference, const GammaResult& result) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < result.gamma.size(); ++i)
        count += result.gamma[i] != gamma_not_evaluated && reference.values[i] > result.normalisation ? 1 : 0;
    if (count == 0) return "";
    return fmt::format(
        "{} reference voxels stand out like markers, so the normalisation is the maximum of the others, {:.6g}; "
        "the setting \"normalisation\" sets another\n",
        count, result.normalisation);
}

bitdose_comparison comparison_in_c(const GammaResult& result, std::string warnings) {
    if (result.points_outside > 0) {
        warnings += fmt::format(
            "{} of {} reference voxels above the threshold lie outside the evaluated grid, and do not pass\n",
            result.points_outside, result.points + result.points_outside);
    }
    const DoseDifferences& differences = result.differences;
    const auto [x, y, z] = differences.largest_at_mm;
    bitdose_comparison comparison{.size = 0,
                                  .points = result.points,
                                  .passed = result.passed,
                                  .points_outside = result.points_outside,
                                  .pass_percent = result.pass_percent,
                                  .mean_gamma = result.mean_gamma,
                                  .max_gamma = result.max_gamma,
                                  .normalisation = result.normalisation,
                                  .mean_difference_percent = differences.mean_percent,
                                  .rms_difference_percent = differences.rms_percent,
                                  .largest_difference_percent = differences.largest_percent,
                                  .largest_difference_at_mm = {x, y, z},
                                  .high_dose_difference_percent = differences.high_dose_percent,
                                  .warnings = {}};
    warnings.copy(comparison.warnings, sizeof comparison.warnings - 1);
    return comparison;
}

}  // namespace

void bitdose_gamma_options_init(bitdose_gamma_options* options, uint64_t size) {
    init_struct(options, size, default_gamma_options());
}

void bitdose_comparison_init(bitdose_comparison* comparison, uint64_t size) { init_struct(comparison, size); }

int32_t bitdose_dose_compare(bitdose_comparison* comparison, bitdose_dose** gamma, const bitdose_dose* reference,
                             const bitdose_dose* evaluated, const bitdose_gamma_options* options,
                             bitdose_error* error) {
    return guarded(error, [&] {
        if (gamma != nullptr) *gamma = nullptr;
        const DoseGrid& first = required(reference, "reference")->contents;
        const DoseGrid& second = required(evaluated, "evaluated")->contents;
        const bitdose_gamma_options chosen = read_struct(options, "options", default_gamma_options());
        const GammaCriteria criteria{chosen.dose_percent, chosen.distance_mm,   chosen.threshold_percent,
                                     chosen.local != 0,   chosen.normalisation, chosen.max_gamma};
        std::string doubts = doubts_about_pair(first, second, chosen.force != 0);
        GammaResult result;
        bitdose::in_own_arena(chosen.threads, [&] {
            result =
                compute_gamma(first, second, criteria, {chosen.mask, chosen.mask != nullptr ? first.values.size() : 0});
        });
        if (criteria.normalisation == 0) doubts += note_on_markers(first, result);
        write_struct(comparison, "comparison", comparison_in_c(result, doubts));
        if (gamma == nullptr) return;
        *gamma = new bitdose_dose{{.geometry = first.geometry,
                                   .values = std::move(result.gamma),
                                   .unit = DoseUnit::relative,
                                   .frame_of_reference = first.frame_of_reference}};
    });
}
