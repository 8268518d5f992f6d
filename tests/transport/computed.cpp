#include "computed.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "clinic/read_job.hpp"

namespace bitdose::test {
namespace {

constexpr double mev_g_per_gy = 1 / 1.602176634e-10;

Owned<bitdose_engine> cpu_engine(const char* cpu_target) {
    bitdose_engine_options options;
    bitdose_engine_options_init(&options, sizeof options);
    options.devices = "cpu";
    options.cpu_target = cpu_target;
    bitdose_engine* engine = nullptr;
    call(bitdose_engine_create, &engine, &options);
    return {engine, bitdose_engine_free};
}

Owned<bitdose_result> compute(const ReadJob& job) {
    bitdose_run_options options;
    bitdose_run_options_init(&options, sizeof options);
    call(bitdose_job_file_run_options, &options, job.file());
    return compute_on_cpu(bitdose_job_file_job(job.file()), options, nullptr);
}

double face_mm(const bitdose_grid& grid, std::size_t axis, std::size_t index) {
    const double* edges_mm = std::array{grid.x_edges_mm, grid.y_edges_mm, grid.z_edges_mm}[axis];
    return edges_mm != nullptr ? edges_mm[index]
                               : grid.corner_mm[axis] + grid.voxel_mm[axis] * static_cast<double>(index);
}

Voxel empty_voxel(const bitdose_grid& grid, std::size_t number) {
    Voxel voxel{};
    voxel.mass_g = voxel.density_g_cm3 = grid.densities_g_cm3[number];
    for (std::size_t axis = 0; axis < 3; number /= grid.voxels[axis++]) {
        const double low_mm = face_mm(grid, axis, number % grid.voxels[axis]);
        const double high_mm = face_mm(grid, axis, number % grid.voxels[axis] + 1);
        voxel.centre_mm[axis] = (low_mm + high_mm) / 2;
        voxel.mass_g *= (high_mm - low_mm) / 10;
    }
    return voxel;
}

}  // namespace

Owned<bitdose_result> compute_on_cpu(const bitdose_job* job, const bitdose_run_options& options,
                                     const char* cpu_target) {
    const auto engine = cpu_engine(cpu_target);
    bitdose_run* run = nullptr;
    call(bitdose_run_start, &run, engine.get(), job, &options);
    const Owned<bitdose_run> owned_run(run, bitdose_run_free);
    bitdose_result* result = nullptr;
    call(bitdose_run_wait, &result, run);
    return {result, bitdose_result_free};
}

Computed::Computed(const std::string& job, const std::string& changes) {
    auto text = nlohmann::json::parse('{' + job + '}');
    text.merge_patch(nlohmann::json::parse('{' + changes + '}'));
    const ReadJob read(Scratch(), text.dump());
    const auto result = compute(read);

    bitdose_summary_init(&summary, sizeof summary);
    call(bitdose_result_summary, &summary, result.get());
    std::vector<float> dose_gy(summary.voxel_count);
    std::vector<float> sigma_gy(summary.voxel_count);
    call(bitdose_result_dose, dose_gy.data(), dose_gy.size(), result.get());
    call(bitdose_result_sigma, sigma_gy.data(), sigma_gy.size(), result.get());
    const bitdose_grid grid = read.grid();
    for (std::size_t number = 0; number < dose_gy.size(); ++number) {
        Voxel& voxel = voxels.emplace_back(empty_voxel(grid, number));
        voxel.dose_mev_g = dose_gy[number] * mev_g_per_gy;
        voxel.sigma_mev_g = sigma_gy[number] * mev_g_per_gy;
    }
}

Point Computed::centroid_mm() const {
    const double total_mev = energy_mev();
    Point centroid_mm{};
    for (const Voxel& voxel : voxels)
        for (std::size_t axis = 0; axis < 3; ++axis)
            centroid_mm[axis] += voxel.centre_mm[axis] * voxel.dose_mev_g * voxel.mass_g / total_mev;
    return centroid_mm;
}

double rms_deviation(const Computed& first, const Computed& second) {
    BOOST_TEST_REQUIRE(first.voxels.size() == second.voxels.size());
    const double highest = std::ranges::max(first.voxels, {}, &Voxel::dose_mev_g).dose_mev_g;
    double squares = 0;
    int count = 0;
    for (std::size_t number = 0; number < first.voxels.size(); ++number) {
        const Voxel& a = first.voxels[number];
        const Voxel& b = second.voxels[number];
        if (std::max(a.dose_mev_g, b.dose_mev_g) < highest / 5) continue;
        squares += std::pow((a.dose_mev_g - b.dose_mev_g) / std::hypot(a.sigma_mev_g, b.sigma_mev_g), 2);
        ++count;
    }
    BOOST_TEST_REQUIRE(count >= 100);
    return std::sqrt(squares / count);
}

}  // namespace bitdose::test
