// Whether a stored dose agrees, within its noise, with new runs of its job. docs/programmer/command-line.md has the
// method.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "clinic/domain/dose/dose_grid.hpp"
#include "clinic/domain/structures/structure.hpp"

namespace bitdose::clinic {

/// Of the energy in a block of voxels, in percent of the stored or the new runs', whichever is more.
struct BlockDifference {
    Extent block;
    double percent = 0;        ///< by which the new runs have more
    double limit_percent = 0;  ///< that noise could explain

    [[nodiscard]] double share_of_limit() const { return std::abs(percent) / limit_percent; }
};

struct Agreement {
    BlockDifference whole;
    BlockDifference worst;  ///< the highest share of its limit
};

/// Neighbouring voxels share their noise, so that of a block is measured, from independent runs.
class AgreementTest {
public:
    static constexpr std::size_t run_count = 16;

    /// `masses` are of the stored dose's voxels, in any unit. Those of none are left out.
    AgreementTest(DoseGrid stored, std::vector<float> masses);

    /// One of run_count, on the stored dose's voxels.
    void add_run(std::span<const float> dose);

    /// The stored dose has at least `variance_ratio` times the variance of the runs' mean, or more where its own sigmas
    /// say so. Nothing where even the whole is too noisy to tell.
    [[nodiscard]] std::optional<Agreement> finish(double variance_ratio) const;

private:
    /// Blocks of `side` voxels each way, with the sums of their energies, and of the squares, over the runs.
    struct Scale {
        std::size_t side;
        VoxelIndex counts;
        std::vector<double> sums;
        std::vector<double> squares;

        [[nodiscard]] std::vector<double> variances_of_means() const;
        /// The sigma of each block's difference, from the sums of its voxels' variances. A block with too few events to
        /// tell its own gets the highest of all. Empty if no block has enough.
        [[nodiscard]] std::vector<double> noises(const std::vector<double>& new_variances,
                                                 const std::vector<double>& stored_variances,
                                                 double variance_ratio) const;
        /// Sums over the blocks of the next scale.
        [[nodiscard]] std::vector<double> coarser(const std::vector<double>& values) const;
        [[nodiscard]] Extent extent_of(std::size_t block, const Geometry& geometry) const;
    };

    [[nodiscard]] std::vector<double> energies_of(std::span<const float> dose) const;

    DoseGrid stored_;
    std::vector<float> masses_;
    std::vector<Scale> scales_;  ///< from single voxels to the whole
};

}  // namespace bitdose::clinic
