// The planned dose as a weighted sum of the beams' computed doses, and a blur.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "clinic/qa/diagnosis/fit_cells.hpp"

namespace bitdose::clinic {

using BeamIndices = std::vector<std::size_t>;  ///< in the treatment

struct SumFit {
    LinearFit linear;     ///< its factors: each group's weight, the blur's variance, and those of any further columns
    double left_gy2 = 0;  ///< the smooth square of its residuals
};

/// The blur takes up what two calculations differ by at edges, which would else lower the weights of small fields.
class BeamSum {
public:
    /// The cells must outlive it.
    BeamSum(const FitCells& cells, std::vector<double> planned_gy, std::vector<Column> beams, Column blur);

    [[nodiscard]] const FitCells& cells() const { return cells_; }
    [[nodiscard]] const Column& beam(std::size_t index) const { return beams_[index]; }
    /// Of some beams together, with the doses of `others` in the place of those beams' own.
    [[nodiscard]] Column dose_of(const BeamIndices& beams, const std::map<std::size_t, Column>& others = {}) const;
    [[nodiscard]] Column total() const;
    /// The beams that cannot be told apart share a group. One that misses the cells is in none.
    [[nodiscard]] const std::vector<BeamIndices>& groups() const { return groups_; }
    /// Neighbouring cells share about a tenth of their noise. This bounds what that adds to a smooth square, with as
    /// much again from the planned dose.
    [[nodiscard]] double noise_floor_gy2() const { return noise_gy2_ / 4; }
    /// The standard uncertainty of a smooth square, from the noise of both doses.
    [[nodiscard]] double left_sigma_gy2() const;
    /// The smooth square of the plain difference.
    [[nodiscard]] double difference_gy2() const;

    /// With the doses of `others` in the place of those beams' own.
    [[nodiscard]] std::optional<SumFit> fit(const std::map<std::size_t, Column>& others = {},
                                            std::span<const Column> further = {}) const;
    /// With one weight for all.
    [[nodiscard]] std::optional<SumFit> fit_scale() const;
    /// The mean over these beams.
    [[nodiscard]] double weight_of(const BeamIndices& beams, const SumFit& fit) const;

    void replace(std::size_t beam, Column dose);

    /// Makes one group of those with these indices, which rise.
    void merge(std::span<const std::size_t> groups);

private:
    [[nodiscard]] std::vector<Column> group_doses(const std::map<std::size_t, Column>& others) const;
    [[nodiscard]] std::optional<SumFit> fit_of(std::span<const Column> doses, std::span<const Column> further) const;

    const FitCells& cells_;
    std::vector<double> planned_gy_;
    std::vector<Column> beams_;
    Column blur_;
    std::vector<BeamIndices> groups_;
    double noise_gy2_;  ///< the mean variance of the computed dose in a cell
};

}  // namespace bitdose::clinic
