#include "distribution.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numeric>
#include <utility>

namespace bitdose::test {
namespace {

constexpr double standard_errors = 4.5;

}  // namespace

double area_under(const Function& density, double low, double high) {
    constexpr int steps = 4000;
    constexpr double reach = 28;
    double area = 0;
    for (int step = 0; step < steps; ++step) {
        const double share = 1 / (1 + std::exp(reach * (1 - (2 * step + 1.0) / steps)));
        area += density(low + share * (high - low)) * share * (1 - share);
    }
    return area * (high - low) * 2 * reach / steps;
}

void check_density(std::vector<double> samples, const Function& density, double low, double high, double table_error) {
    BOOST_TEST_REQUIRE(samples.size() >= 5000U);
    std::ranges::sort(samples);
    const auto count = static_cast<double>(samples.size());
    BOOST_TEST(samples.front() >= low - 1e-5 * (high - low));
    BOOST_TEST(samples.back() <= high + 1e-5 * (high - low));

    const double whole = area_under(density, low, high);
    for (const double share : {0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999}) {
        const double quantile = std::clamp(samples[static_cast<std::size_t>(share * count)], low, high);
        const double below = quantile > low ? area_under(density, low, quantile) / whole : 0;
        BOOST_TEST_INFO("a share of " << share << " lies below " << quantile << ", where " << below << " should");
        BOOST_TEST(std::abs(below - share) <= standard_errors * std::sqrt(share * (1 - share) / count) + table_error);
    }

    const double mean = area_under([&](double x) { return x * density(x); }, low, high) / whole;
    const double variance =
        area_under([&](double x) { return (x - mean) * (x - mean) * density(x); }, low, high) / whole;
    const double found = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
    BOOST_TEST_INFO("the mean is " << found << " instead of " << mean);
    BOOST_TEST(std::abs(found - mean) <= (standard_errors / std::sqrt(count) + table_error) * std::sqrt(variance));
}

void check_uniform(std::vector<double> samples, double low, double high) {
    check_density(
        std::move(samples), [](double) { return 1.0; }, low, high);
}

void check_share(double count, double trials, double probability, double relative_error) {
    const double noise = std::sqrt(probability * std::max(1 - probability, 0.0) / trials);
    BOOST_TEST_INFO("the share is " << count / trials << " instead of " << probability);
    BOOST_TEST(std::abs(count / trials - probability) <= standard_errors * noise + relative_error * probability);
}

}  // namespace bitdose::test
