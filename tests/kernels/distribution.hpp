// Holding samples against a density.
#pragma once

#include <functional>
#include <vector>

namespace bitdose::test {

using Function = std::function<double(double)>;

/// By the midpoint rule, on points that crowd towards both ends.
double area_under(const Function& density, double low, double high);

/// Checks the mean, and the probability below quantiles from 0.1% to 99.9%, within 4.5 standard errors. A sampler that
/// interpolates a table gets `table_error` more, on probabilities and relative to the standard deviation.
void check_density(std::vector<double> samples, const Function& density, double low, double high,
                   double table_error = 0);

void check_uniform(std::vector<double> samples, double low, double high);

/// Checks a count of independent events within 4.5 standard errors, and `relative_error` more.
void check_share(double count, double trials, double probability, double relative_error = 0);

}  // namespace bitdose::test
