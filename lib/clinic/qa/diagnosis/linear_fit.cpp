#include "clinic/qa/diagnosis/linear_fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace bitdose::clinic {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// In an order that is the same everywhere, and with four sums so that none waits for another.
double product_of(std::span<const double> one, std::span<const double> other) {
    std::array<double, 4> sums{};
    std::size_t i = 0;
    for (; i + sums.size() <= one.size(); i += sums.size()) {
        for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += one[i + j] * other[i + j];
    }
    for (; i < one.size(); ++i) sums[0] += one[i] * other[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

double variance_in(const Column& column) {
    return std::accumulate(column.variances_gy2.begin(), column.variances_gy2.end(), 0.0);
}

MatrixXd products_of(std::span<const Column* const> columns) {
    const auto count = std::ssize(columns);
    MatrixXd products(count, count);
    for (Eigen::Index i = 0; i < count; ++i) {
        for (Eigen::Index j = 0; j <= i; ++j)
            products(i, j) = products(j, i) = product_of(columns[i]->gy, columns[j]->gy);
    }
    return products;
}

/// A column of zeros, or an exact twin, gets a factor of 0 rather than none.
std::optional<MatrixXd> inverse_of(MatrixXd products) {
    products.diagonal().array() += 1e-12 * products.diagonal().maxCoeff();
    const Eigen::LLT<MatrixXd> cholesky(products);
    if (cholesky.info() != Eigen::Success) return std::nullopt;
    return cholesky.solve(MatrixXd::Identity(products.rows(), products.rows()));
}

}  // namespace

void Column::add(const Column& other, double factor) {
    for (std::size_t i = 0; i < gy.size(); ++i) {
        gy[i] += factor * other.gy[i];
        variances_gy2[i] += factor * factor * other.variances_gy2[i];
    }
}

double Column::multiple_of(const Column& other) const {
    const double square_gy2 = product_of(other.gy, other.gy);
    return square_gy2 > 0 ? product_of(gy, other.gy) / square_gy2 : 0;
}

double Column::mean_variance_gy2() const { return variance_in(*this) / static_cast<double>(variances_gy2.size()); }

/// Noise adds its variance to a column's square, which would draw the factor towards 0, so that is taken off the
/// normal equations. The uncertainties are the sandwich estimate by blocks of K.-Y. Liang and S. Zeger (Biometrika 73,
/// 13), which holds where residuals are alike within a block, as those of a wrong model are.
std::optional<LinearFit> fit_columns(std::span<const double> target_gy, std::span<const Column* const> columns,
                                     std::span<const std::size_t> blocks) {
    const auto count = std::ssize(columns);
    MatrixXd products = products_of(columns);
    const std::optional<MatrixXd> plain_inverse = inverse_of(products);
    if (!plain_inverse) return std::nullopt;
    VectorXd right(count);
    VectorXd variances(count);
    for (Eigen::Index i = 0; i < count; ++i) {
        right(i) = product_of(columns[i]->gy, target_gy);
        variances(i) = variance_in(*columns[i]);
        // Where noise is most of what sets a column apart, the rest is too ill known to divide by.
        products(i, i) -= std::min(variances(i), 0.5 / (*plain_inverse)(i, i));
    }
    const MatrixXd inverse = inverse_of(products).value_or(*plain_inverse);
    const VectorXd factors = inverse * right;

    LinearFit fit{{}, {}, {target_gy.begin(), target_gy.end()}};
    std::vector<double> noise_gy2(target_gy.size());
    for (Eigen::Index i = 0; i < count; ++i) {
        for (std::size_t cell = 0; cell < target_gy.size(); ++cell) {
            fit.residuals_gy[cell] -= factors(i) * columns[i]->gy[cell];
            noise_gy2[cell] += factors(i) * factors(i) * columns[i]->variances_gy2[cell];
        }
    }
    const auto block_count = static_cast<Eigen::Index>(std::ranges::max(blocks)) + 1;
    const double few_blocks = static_cast<double>(block_count) / std::max<double>(1, block_count - count);
    // The covariances of the right sides: by what each block pulls on them, and by the noise.
    MatrixXd pulls = MatrixXd::Zero(block_count, count);
    MatrixXd noises(count, count);
    std::vector<double> weighted(target_gy.size());
    for (Eigen::Index i = 0; i < count; ++i) {
        const std::vector<double>& column_gy = columns[i]->gy;
        for (std::size_t cell = 0; cell < weighted.size(); ++cell) {
            pulls(static_cast<Eigen::Index>(blocks[cell]), i) += column_gy[cell] * fit.residuals_gy[cell];
            weighted[cell] = column_gy[cell] * noise_gy2[cell];
        }
        for (Eigen::Index j = 0; j <= i; ++j) noises(i, j) = noises(j, i) = product_of(weighted, columns[j]->gy);
    }
    for (Eigen::Index i = 0; i < count; ++i) {
        const double noise = std::max(0.0, inverse.col(i).dot(noises * inverse.col(i)));
        const double misfit = few_blocks * (pulls * inverse.col(i)).squaredNorm();
        fit.noise_sigmas.push_back(std::sqrt(noise));
        fit.factors.push_back({factors(i), std::sqrt(std::max(noise, misfit))});
    }
    return fit;
}

std::optional<std::array<std::size_t, 2>> columns_too_alike(std::span<const Column> columns) {
    constexpr double least_square_over_noise = 4;
    std::vector<const Column*> pointers;
    for (const Column& column : columns) pointers.push_back(&column);
    const std::optional<MatrixXd> found = inverse_of(products_of(pointers));
    if (!found || columns.size() < 2) return std::nullopt;
    const MatrixXd& inverse = *found;
    VectorXd variances(inverse.rows());
    std::ranges::transform(columns, variances.begin(), variance_in);
    // Row i of the inverse gives the part of column i that no other has. This is its noise over its square.
    const VectorXd noise_shares = (inverse.cwiseAbs2() * variances).cwiseQuotient(inverse.diagonal());
    Eigen::Index worst = 0;
    if (noise_shares.maxCoeff(&worst) * least_square_over_noise < 1) return std::nullopt;
    VectorXd likeness = inverse.col(worst).cwiseAbs2().cwiseQuotient(inverse.diagonal());
    likeness(worst) = -1;
    Eigen::Index nearest = 0;
    likeness.maxCoeff(&nearest);
    return std::array{static_cast<std::size_t>(std::min(worst, nearest)),
                      static_cast<std::size_t>(std::max(worst, nearest))};
}

}  // namespace bitdose::clinic
