// A job's text, computed on the CPU through the C interface.
#pragma once

#include <bitdose/bitdose.h>

#include <array>
#include <boost/test/unit_test.hpp>
#include <memory>
#include <string>
#include <vector>

namespace bitdose::test {

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
    bitdose_error error{};
    if (function(arguments..., &error) != BITDOSE_OK) throw std::runtime_error(error.message);
}

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// `cpu_target` may be null, for the best.
Owned<bitdose_result> compute_on_cpu(const bitdose_job* job, const bitdose_run_options& options,
                                     const char* cpu_target);

using Point = std::array<double, 3>;

struct Voxel {
    Point centre_mm;
    double mass_g;
    double density_g_cm3;
    double dose_mev_g;  ///< for each history
    double sigma_mev_g;
};

struct Computed {
    /// `changes` is a JSON merge patch on the job. Both leave out their outer braces.
    explicit Computed(const std::string& job, const std::string& changes = "");

    /// For each history, in the voxels whose centres `is_counted` takes.
    template <class Predicate>
    [[nodiscard]] double energy_mev(Predicate is_counted) const {
        double sum_mev = 0;
        for (const Voxel& voxel : voxels)
            if (is_counted(voxel.centre_mm)) sum_mev += voxel.dose_mev_g * voxel.mass_g;
        return sum_mev;
    }

    [[nodiscard]] double energy_mev() const {
        return energy_mev([](const Point&) { return true; });
    }

    [[nodiscard]] double between_depths_mev(double from_mm, double to_mm) const {
        return energy_mev([&](const Point& at) { return from_mm < at[2] && at[2] < to_mm; });
    }

    /// Of the deposited energy.
    [[nodiscard]] Point centroid_mm() const;

    [[nodiscard]] std::string hash() const { return summary.dose_hash; }

    bitdose_summary summary{};
    std::vector<Voxel> voxels;
};

/// The rms of the doses' difference over its standard uncertainty, where either is above a fifth of the maximum.
/// It is near 1 for two runs with the same expectation.
double rms_deviation(const Computed& first, const Computed& second);

}  // namespace bitdose::test

#define CHECK_WITHIN(found, expected, tolerance) BOOST_CHECK_SMALL((found) - (expected), static_cast<double>(tolerance))
#define CHECK_RATIO(found, expected, tolerance) CHECK_WITHIN((found) / (expected), 1, tolerance)
