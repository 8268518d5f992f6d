// Least squares whose columns have noise of their own, and whose residuals are alike in neighbouring cells.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "clinic/qa/findings.hpp"

namespace bitdose::clinic {

/// A dose in each of a fit's cells. Its noise is independent of that of any other column.
struct Column {
    std::vector<double> gy;
    std::vector<double> variances_gy2;

    Column() = default;
    explicit Column(std::size_t cells) : gy(cells), variances_gy2(cells) {}

    void add(const Column& other, double factor = 1);
    /// The factor by which `other` fits it best; 0 for a column of zeros.
    [[nodiscard]] double multiple_of(const Column& other) const;
    [[nodiscard]] double mean_variance_gy2() const;
};

struct LinearFit {
    /// Each with the larger of two uncertainties: from noise, and from how the blocks of cells disagree about it.
    std::vector<Estimate> factors;
    std::vector<double> noise_sigmas;  ///< from the columns' noise alone
    std::vector<double> residuals_gy;
};

/// `blocks` numbers each cell's block, from 0. Nothing where the columns are not independent.
std::optional<LinearFit> fit_columns(std::span<const double> target_gy, std::span<const Column* const> columns,
                                     std::span<const std::size_t> blocks);

/// Two columns of which one differs from a sum of the others by little more than noise; or nothing.
std::optional<std::array<std::size_t, 2>> columns_too_alike(std::span<const Column> columns);

}  // namespace bitdose::clinic
