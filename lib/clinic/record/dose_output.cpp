#include "clinic/record/dose_output.hpp"

#include <list>

#include "clinic/calculate/channels.hpp"
#include "clinic/domain/plan_sum.hpp"
#include "clinic/io/grids/dose_file.hpp"
#include "clinic/io/grids/matrix_file.hpp"
#include "clinic/record/record_text.hpp"

namespace bitdose::clinic {
namespace {

/// RTDOSE can name a whole plan, or a fraction group or some of its beams, for all of its fractions or for one.
void check_rt_dose_can_name(const Treatment& treatment) {
    if (treatment.history) return;
    const std::vector<FractionGroup>& groups = treatment.plan.fraction_groups;
    if (groups.size() > 1 && !treatment.choice.fraction_group &&
        (!treatment.choice.beams.empty() || treatment.choice.fractions))
        refuse(R"(an RTDOSE cannot name some "beams" or "fractions" of several fraction groups; choose one group)");
    if (!treatment.has_other_fractions() || treatment.fractions == 1) return;
    const std::uint32_t planned =
        std::ranges::find(groups, treatment.fraction_group, &FractionGroup::number)->fractions;
    if (planned != 0)
        refuse("an RTDOSE is for one fraction or for the plan's {}, and the job is for {}", planned,
               treatment.fractions);
}

/// The whole dose, with one value for each row of the channels.
DoseGrid on_scoring_grid(DoseGrid dose, const ScoringGrid& grid) {
    if (grid.rows.empty()) return dose;
    const std::vector<float> zeros(voxel_count(grid.geometry));
    DoseGrid scored{.geometry = grid.geometry, .values = zeros, .sigmas = zeros, .unit = dose.unit};
    for (std::size_t voxel = 0; voxel < grid.rows.size(); ++voxel) {
        if (grid.rows[voxel] < 0) continue;
        const auto row = static_cast<std::size_t>(grid.rows[voxel]);
        scored.values[row] = dose.values[voxel];
        scored.sigmas[row] = dose.sigmas[voxel];
    }
    return scored;
}

void check_matrix_path(const Path& path, const Calculation& calculation) {
    if (!calculation.subject().channels)
        refuse("{}: a matrix needs a run with the setting \"channels\"", text_of(path));
    const std::size_t least_bytes = 2 * sizeof(float) * voxel_count(calculation.scoring().geometry);
    check_output_path(path, calculation.subject().origin, least_bytes);
}

void check_grid_path(const Path& path, const Calculation& calculation) {
    if (!dose_format_of(path))
        refuse("{}: a dose's name ends in .dcm, .mha or .3ddose, and a matrix's in .npz", text_of(path));
    for (const Path& output : dose_file_paths(path)) check_output_path(output, calculation.subject().origin, 0);
    check_dose_file(path, calculation.subject().patient.geometry);
    if (const std::optional<Treatment>& treatment = calculation.subject().treatment;
        treatment && dose_format_of(path) == DoseFormat::rt_dose)
        within(text_of(path), [&] { check_rt_dose_can_name(*treatment); });
}

}  // namespace

void check_output_path(const Path& path, const Origin& origin, std::uint64_t byte_count) {
    std::error_code ignored;
    const auto is_same = [&](const Path& input) { return std::filesystem::equivalent(path, input, ignored); };
    const auto is_input = [&](const Input& input) { return is_same(origin.inputs.folder / input.path); };
    if (is_same(origin.job_path) || std::ranges::any_of(origin.inputs.files, is_input)) {
        refuse("{}: is one of the job's own files", text_of(path));
    }
    check_writable(path, byte_count);
}

void check_result_of(const Calculation& calculation, const bitdose_summary& summary) {
    if (calculation.job_hash() != summary.job_hash) refuse_field("result", "is of another job");
    const Settings& run = calculation.subject().settings;
    const bool ran_all = summary.complete != 0 && run.uncertainty_percent == 0;
    const auto [least, most] = histories_run_for(calculation.jobs(), summary.channel_count, run.most_histories());
    if (summary.seed != run.seed || summary.histories > most || (ran_all && summary.histories < least)) {
        refuse_field("result", "was not run with this job's seed and histories");
    }
}

void check_dose_path(const Path& path, const Calculation& calculation) {
    is_matrix_path(path) ? check_matrix_path(path, calculation) : check_grid_path(path, calculation);
    check_output_path(record_path(path), calculation.subject().origin, 0);
}

void write_dose(const Path& path, const Calculation& calculation, const bitdose_result* result) {
    const bitdose_summary summary = summary_of(result);
    if (summary.complete == 0) refuse_field("result", "is not complete");
    check_result_of(calculation, summary);
    check_dose_path(path, calculation);

    std::list<StagedFile> staged = staged_dose(path, calculation.dose_of(result), calculation, result, "Monte Carlo");
    for (StagedFile& output : staged) output.commit();
}

std::list<StagedFile> staged_dose(const Path& path, const DoseGrid& dose, const Calculation& calculation,
                                  const bitdose_result* result, std::string_view label,
                                  std::optional<std::size_t> beam) {
    const bitdose_summary summary = summary_of(result);
    const Case& subject = calculation.subject();
    RtDoseOptions options;
    options.lineage = subject.origin.lineage;
    if (const std::optional<Treatment>& treatment = subject.treatment) {
        options.part = beam ? treatment->narrowed_to(treatment->beams.at(*beam)).part() : treatment->part();
        name_own_plan(options.lineage.header, options.part, treatment->plan);
    }
    options.hash = summary.dose_hash;
    options.comment = fmt::format("{} dose to {}", label, dose_to_name(summary.dose_to));
    std::list<StagedFile> staged;
    if (is_matrix_path(path)) {
        write_matrix(staged.emplace_back(path), result, on_scoring_grid(dose, calculation.scoring()),
                     channel_names(subject), channel_unit(subject));
    } else {
        stage_dose_file(staged, path, dose, options, dose_to_name(summary.dose_to));
    }
    std::vector<OutputFile> outputs;
    for (StagedFile& output : staged) {
        output.close();
        outputs.push_back({text_of(output.target().filename()), output.hash()});
    }
    StagedFile& record = staged.emplace_back(record_path(path));
    record.write(record_text(record.target(), calculation, result, outputs, beam));
    record.close();
    return staged;
}

}  // namespace bitdose::clinic
