#include "clinic/io/grids/matrix_file.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/base/memory_limit.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/settings.hpp"
#include "clinic/domain/stored_grid.hpp"
#include "clinic/io/grids/npz.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::uint64_t matrix_format_version = 1;

std::string edges_name(std::size_t axis) { return fmt::format("{}_edges_mm", "xyz"[axis]); }

/// One array at a time, since each may take gigabytes.
void add_entries(NpzWriter& npz, const bitdose_result* result, const bitdose_summary& summary) {
    std::vector<std::int64_t> starts(summary.channel_count + 1);
    const std::size_t count = summary.nonzero_count;
    auto rows = std::make_unique_for_overwrite<std::int32_t[]>(count);
    call_engine(bitdose_result_matrix, starts.data(), starts.size(), rows.get(), nullptr, nullptr, count, result);
    npz.add("indptr", starts);
    npz.add<std::int32_t>("indices", std::span(rows.get(), count));
    rows.reset();
    const auto values = std::make_unique_for_overwrite<float[]>(count);
    call_engine(bitdose_result_matrix, nullptr, starts.size(), nullptr, values.get(), nullptr, count, result);
    npz.add<float>("data", std::span(values.get(), count));
    call_engine(bitdose_result_matrix, nullptr, starts.size(), nullptr, nullptr, values.get(), count, result);
    npz.add<float>("sigma", std::span(values.get(), count));
}

std::vector<float> read_row_values(const Path& path, std::string_view name, std::size_t count) {
    std::vector<float> values = read_npz_floats(path, name, count);
    if (values.size() != count || !std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
        refuse("its \"{}\" is not a finite number for each of {} voxels", name, count);
    return values;
}

}  // namespace

bool is_matrix_path(const Path& path) { return lower_case(text_of(path.extension())) == ".npz"; }

void write_matrix(StagedFile& file, const bitdose_result* result, const DoseGrid& whole,
                  const std::vector<std::string>& names, std::string_view unit) {
    const bitdose_summary summary = summary_of(result);
    NpzWriter npz(file);
    npz.add_text("version", std::to_string(matrix_format_version));
    std::vector<std::int64_t> voxels;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        voxels.push_back(static_cast<std::int64_t>(whole.geometry[axis].count()));
        npz.add(edges_name(axis), whole.geometry[axis].edges_mm);
    }
    npz.add("voxels", voxels);
    npz.add_text("dose_to", dose_to_name(summary.dose_to));
    npz.add_text("dose_hash", summary.dose_hash);
    npz.add_text("total_unit", name_of_unit(whole.unit));
    npz.add("total_dose", whole.values);
    npz.add("total_sigma", whole.sigmas);

    std::vector<double> weights(summary.channel_count);
    std::vector<std::uint64_t> histories(summary.channel_count);
    call_engine(bitdose_result_channel_weights, weights.data(), histories.data(), weights.size(), result);
    npz.add_texts("names", names);
    npz.add("weights", weights);
    npz.add("histories", histories);
    npz.add_text("unit", unit);

    npz.add_text("format", "csc");
    npz.add("shape", std::vector{static_cast<std::int64_t>(summary.row_count),
                                 static_cast<std::int64_t>(summary.channel_count)});
    add_entries(npz, result, summary);
    npz.finish();
}

DoseGrid read_whole_dose_of_matrix(const Path& path) {
    if (read_npz_text(path, "version") != std::to_string(matrix_format_version))
        refuse("is a matrix in a format that needs a later release");
    DoseGrid dose;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        std::vector<double> edges_mm = read_npz_doubles(path, edges_name(axis), max_voxels_along_axis + 1);
        if (edges_mm.size() < 2) refuse("its \"{}\" has under two faces", edges_name(axis));
        dose.geometry[axis] = axis_from_faces(std::move(edges_mm), edges_name(axis));
    }
    const std::size_t count = voxel_count(dose.geometry);
    if (count > max_voxels || count * sizeof(float) > std::filesystem::file_size(path))
        refuse("is cut short: it cannot hold its {} voxels", count);
    require_memory_to_read(count);
    dose.values = read_row_values(path, "total_dose", count);
    dose.sigmas = read_row_values(path, "total_sigma", count);
    const bool is_in_gray = read_npz_text(path, "total_unit") == name_of_unit(DoseUnit::gray);
    dose.unit = is_in_gray ? DoseUnit::gray : DoseUnit::gray_per_history;
    return dose;
}

}  // namespace bitdose::clinic
