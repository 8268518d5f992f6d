#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

#include "support/shared_data.hpp"

namespace bitdose::test {
namespace {

/// The rows under the header, with spaces for separators.
std::vector<std::istringstream> rows_of(const std::string& file) {
    std::ifstream input(shared_path("physics/checks") / file);
    std::vector<std::istringstream> rows;
    std::string line;
    std::getline(input, line);
    while (std::getline(input, line)) {
        std::replace(line.begin(), line.end(), ',', ' ');
        std::replace(line.begin(), line.end(), ':', ' ');
        rows.emplace_back(line);
    }
    BOOST_REQUIRE(!rows.empty());
    return rows;
}

std::map<std::string, physics::Medium> check_media() {
    std::map<std::string, physics::Medium> media;
    for (auto& row : rows_of("materials.csv")) {
        model::Material material;
        row >> material.name >> material.density_g_cm3 >> material.mean_excitation_ev;
        for (int z = 0; row >> z;) {
            material.atomic_numbers.push_back(z);
            row >> material.mass_fractions.emplace_back();
        }
        media.emplace(material.name, material);
    }
    return media;
}

}  // namespace

std::vector<CheckRow> check_rows(const std::string& file) {
    const auto media = check_media();
    std::vector<CheckRow> rows;
    for (auto& fields : rows_of(file)) {
        std::string material;
        double energy_mev = 0;
        fields >> material >> energy_mev;
        rows.push_back({material, media.at(material), energy_mev, {}});
        for (double value = 0; fields >> value;) rows.back().values.push_back(value);
    }
    return rows;
}

CheckRow check_row(const std::string& material, double energy_mev, std::vector<double> values) {
    return {material, built_in(material), energy_mev, std::move(values)};
}

physics::Medium built_in(const std::string& name) { return physics::Medium(model::built_in_material(name)); }

physics::Medium pure(int atomic_number) {
    return physics::Medium({"element", atomic_number > 2 ? 1 : 0.1, 0, {atomic_number}, {1}});
}

std::vector<double> geometric(double low, double high, int count) {
    std::vector<double> values;
    values.reserve(count);
    for (int i = 0; i < count; ++i) values.push_back(low * std::pow(high / low, i / (count - 1.0)));
    return values;
}

double integral(const std::function<double(double)>& function, double low, double high) {
    constexpr int steps = 4000;
    const double step = std::log(high / low) / steps;
    double sum = 0;
    for (int i = 0; i < steps; ++i) {
        const double x = low * std::exp((i + 0.5) * step);
        sum += function(x) * x * step;
    }
    return sum;
}

Agreement::Agreement(std::string what, double tolerance) : what_(std::move(what)), tolerance_(tolerance) {}

Agreement::~Agreement() { BOOST_TEST_MESSAGE(what_ << ": worst error " << worst_ << where_); }

void Agreement::check(double error, const std::string& material, double energy_mev) {
    const std::string where = " in " + material + " at " + std::to_string(energy_mev) + " MeV";
    BOOST_CHECK_MESSAGE(std::abs(error) <= tolerance_, what_ << " is off by " << error << where);
    if (std::abs(error) > std::abs(worst_)) {
        worst_ = error;
        where_ = where;
    }
}

}  // namespace bitdose::test
