#include "clinic/record/dose_output.hpp"

#include <list>

#include "clinic/dose/dose_file.hpp"
#include "clinic/record/record_text.hpp"

namespace bitdose::clinic {
namespace {

std::vector<float> values_of(decltype(bitdose_result_dose) read, const bitdose_result* result, std::size_t count) {
    std::vector<float> values(count);
    call_engine(read, values.data(), values.size(), result);
    return values;
}

/// The template is the job's plan, or else its CT.
RtDoseOptions rt_dose_options_of(const JobFile& file, const bitdose_summary& summary) {
    RtDoseOptions options;
    options.hash = summary.dose_hash;
    options.comment = fmt::format("Monte Carlo dose to {}", dose_to_name(summary.dose_to));
    const std::string_view key = file.plan ? "source.plan" : "phantom.ct";
    const auto input = std::ranges::find(file.inputs.files, key, &Input::key);
    if (input != file.inputs.files.end()) options.template_path = file.inputs.folder / input->path;
    return options;
}

}  // namespace

void check_output_path(const Path& path, const JobFile& file, std::uint64_t byte_count) {
    std::error_code ignored;
    const auto is_same = [&](const Path& input) { return std::filesystem::equivalent(path, input, ignored); };
    const auto is_input = [&](const Input& input) { return is_same(file.inputs.folder / input.path); };
    if (is_same(file.path) || std::any_of(file.inputs.files.begin(), file.inputs.files.end(), is_input)) {
        refuse("{}: is one of the job's own files", text_of(path));
    }
    check_writable(path, byte_count);
}

void check_result_of(const JobFile& file, const bitdose_summary& summary) {
    const bool ran_all = summary.complete != 0 && file.run.uncertainty_percent == 0;
    if (summary.voxel_count != voxel_count(file.phantom.geometry) || summary.seed != file.run.seed ||
        summary.histories > file.run.histories || (ran_all && summary.histories != file.run.histories)) {
        refuse("result: was not run with this job's grid, seed and histories");
    }
}

Path record_path(Path dose) { return dose.replace_extension(".record.json"); }

DoseGrid dose_of(const JobFile& file, const bitdose_result* result) {
    const std::size_t count = voxel_count(file.phantom.geometry);
    return {file.phantom.geometry, values_of(bitdose_result_dose, result, count),
            values_of(bitdose_result_sigma, result, count),
            file.is_in_gray() ? DoseUnit::gray : DoseUnit::gray_per_history, ""};
}

void check_dose_path(const Path& path, const JobFile& file) {
    for (const Path& output : dose_file_paths(path)) check_output_path(output, file, 0);
    check_dose_file(path, file.phantom.geometry);
    check_output_path(record_path(path), file, 0);
}

void write_dose(const Path& path, const JobFile& file, const bitdose_result* result) {
    const bitdose_summary summary = summary_of(result);
    if (summary.complete == 0) refuse("result: is not complete");
    check_result_of(file, summary);
    check_dose_path(path, file);

    std::list<StagedFile> staged;
    stage_dose_file(staged, path, dose_of(file, result), rt_dose_options_of(file, summary),
                    dose_to_name(summary.dose_to));
    std::vector<OutputFile> outputs;
    for (StagedFile& output : staged) {
        output.close();
        outputs.push_back({text_of(output.target().filename()), output.hash()});
    }
    StagedFile& record = staged.emplace_back(record_path(path));
    record.write(record_text(record.target(), file, result, outputs));
    record.close();
    for (StagedFile& output : staged) output.commit();
}

}  // namespace bitdose::clinic
