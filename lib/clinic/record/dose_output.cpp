#include "clinic/record/dose_output.hpp"

#include <list>

#include "clinic/base/text.hpp"
#include "clinic/formats/dose_files.hpp"
#include "clinic/record/record_text.hpp"

namespace bitdose::clinic {
namespace {

bool is_metaimage(const Path& path) {
    const std::string extension = lower_case(text_of(path.extension()));
    if (extension != ".mha" && extension != ".3ddose")
        refuse("{}: a dose's name ends in .mha or .3ddose", text_of(path));
    return extension == ".mha";
}

Path sigma_path(Path path) { return path.replace_extension(Path(".sigma") += path.extension()); }

Path record_path(Path path) { return path.replace_extension(".record.json"); }

std::vector<float> values_of(decltype(bitdose_result_dose) read, const bitdose_result* result, std::size_t count) {
    std::vector<float> values(count);
    call_engine(read, values.data(), values.size(), result);
    return values;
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

void check_dose_path(const Path& path, const JobFile& file) {
    constexpr std::size_t text_bytes_per_value = 14;
    const std::size_t bytes_per_value = is_metaimage(path) ? sizeof(float) : text_bytes_per_value;
    check_output_path(path, file, 2 * bytes_per_value * voxel_count(file.phantom.geometry));
    if (is_metaimage(path)) check_output_path(sigma_path(path), file, 0);
    check_output_path(record_path(path), file, 0);
}

void write_dose(const Path& path, const JobFile& file, const bitdose_result* result) {
    const bitdose_summary summary = summary_of(result);
    if (summary.complete == 0) refuse("result: is not complete");
    check_result_of(file, summary);
    check_dose_path(path, file);

    const Geometry& geometry = file.phantom.geometry;
    const auto dose = [&] { return values_of(bitdose_result_dose, result, summary.voxel_count); };
    const auto sigma = [&] { return values_of(bitdose_result_sigma, result, summary.voxel_count); };
    std::list<StagedFile> staged;
    if (is_metaimage(path)) {
        const std::string_view dose_to = dose_to_name(summary.dose_to);
        write_metaimage(staged.emplace_back(path), geometry, dose(), {"dose", dose_to, summary.dose_hash});
        write_metaimage(staged.emplace_back(sigma_path(path)), geometry, sigma(),
                        {"sigma", dose_to, summary.dose_hash});
    } else {
        write_3ddose(staged.emplace_back(path), geometry, dose(), sigma());
    }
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
