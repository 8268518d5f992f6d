// The check tables, and what the tests of cross sections share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "physics/medium.hpp"

namespace bitdose::test {

struct CheckRow {
    std::string material;
    physics::Medium medium;
    double energy_mev = 0;
    std::vector<double> values;  ///< the numbers that follow the energy
};

/// A table in physics/checks whose rows begin with a material and an energy.
std::vector<CheckRow> check_rows(const std::string& file);

/// One such row, of a built-in material.
CheckRow check_row(const std::string& material, double energy_mev, std::vector<double> values);

physics::Medium built_in(const std::string& name);

/// One element, at 1 g/cm3 unless it is hydrogen or helium.
physics::Medium pure(int atomic_number);

/// From low to high, both included, in equal ratios.
std::vector<double> geometric(double low, double high, int count);

/// The midpoint rule in ln x.
double integral(const std::function<double(double)>& function, double low, double high);

/// Checks errors against one tolerance, and logs the worst when it goes out of scope.
class Agreement {
public:
    Agreement(std::string what, double tolerance);
    Agreement(const Agreement&) = delete;
    Agreement& operator=(const Agreement&) = delete;
    ~Agreement();

    void check(double error, const std::string& material, double energy_mev);

private:
    std::string what_;
    double tolerance_;
    double worst_ = 0;
    std::string where_;
};

}  // namespace bitdose::test
