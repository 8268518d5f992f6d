#include "physics/elastic.hpp"

#include <array>
#include <boost/test/unit_test.hpp>
#include <boost/tokenizer.hpp>
#include <cmath>
#include <fstream>
#include <map>
#include <numbers>
#include <sstream>

#include "model/material.hpp"
#include "physics/constants.hpp"
#include "physics/medium.hpp"
#include "support/shared_data.hpp"

using namespace bitdose;
using model::Particle;
using physics::ElasticCrossSection;

namespace {

std::vector<std::vector<std::string>> check_rows(const std::string& name) {
    std::ifstream file(test::shared_path("physics/checks/" + name));
    std::vector<std::vector<std::string>> rows;
    std::string line;
    std::getline(file, line);
    while (std::getline(file, line)) {
        const boost::tokenizer<boost::escaped_list_separator<char>> fields(line);
        rows.emplace_back(fields.begin(), fields.end());
    }
    BOOST_REQUIRE(!rows.empty());
    return rows;
}

Particle particle_named(const std::string& name) {
    return name == "electron" ? Particle::electron : Particle::positron;
}

std::map<std::string, model::Material> check_materials() {
    std::map<std::string, model::Material> materials;
    for (const auto& row : check_rows("materials.csv")) {
        model::Material material{row[0], std::stod(row[1]), std::stod(row[2]), {}, {}};
        std::istringstream parts(row[3]);
        char colon = 0;
        double fraction = 0;
        for (int z = 0; parts >> z >> colon >> fraction;) {
            material.atomic_numbers.push_back(z);
            material.mass_fractions.push_back(fraction);
        }
        materials.emplace(row[0], material);
    }
    return materials;
}

void check_mott_ratio(int z, const std::string& particle, double energy_mev, double angle_deg, double expected) {
    const ElasticCrossSection atom(z, particle_named(particle), energy_mev);
    const double ratio = atom.mott_ratio(std::sin(angle_deg * std::numbers::pi / 360));
    BOOST_TEST(std::abs(ratio / expected - 1) < 0.002, z << ' ' << particle << ' ' << angle_deg);
}

/// The first and the second transport mean free path, for a point nucleus.
void check_transport_paths(const model::Material& material, const std::string& particle, double energy_mev,
                           const std::array<double, 2>& expected_g_cm2) {
    const physics::Medium medium(material);
    for (const std::size_t moment : {0U, 1U}) {
        double sum_cm2_g = 0;
        for (const auto& element : medium.elements) {
            const ElasticCrossSection atom(element.atomic_number, particle_named(particle), energy_mev);
            sum_cm2_g += element.atoms_per_gram * atom.transport_cm2()[moment];
        }
        const double error = sum_cm2_g * expected_g_cm2.at(moment) - 1;
        BOOST_TEST(
            std::abs(error) < (material.name == "lead" ? 0.012 : 0.003),
            material.name << ' ' << particle << ' ' << energy_mev << " MeV, moment " << moment + 1 << ": " << error);
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(elastic)

// Computed with ELSEPA (Salvat, Jablonski and Powell, Comput. Phys. Commun. 165, 157) for free atoms: Dirac-Fock
// densities, Furness-McCarthy exchange, no polarisation or absorption, and a point nucleus from 1 MeV.
BOOST_AUTO_TEST_CASE(matches_a_few_values_of_elsepa) {
    check_mott_ratio(8, "electron", 10, 90, 0.5436);
    check_mott_ratio(13, "electron", 10, 30, 0.9971);
    check_mott_ratio(13, "positron", 10, 120, 0.2231);
    check_mott_ratio(82, "electron", 10, 60, 1.9172);
    check_mott_ratio(82, "electron", 10, 150, 0.4210);
    check_mott_ratio(82, "positron", 10, 90, 0.3507);
    check_transport_paths(model::built_in_material("water"), "electron", 0.5, {2.2171e-1, 7.9795e-2});
    check_transport_paths(model::built_in_material("water"), "electron", 10, {2.8045e1, 9.7293});
    check_transport_paths(model::built_in_material("water"), "positron", 2, {1.9336, 6.7664e-1});
    check_transport_paths(model::built_in_material("aluminium"), "electron", 1, {3.8661e-1, 1.3783e-1});
    check_transport_paths(model::built_in_material("lead"), "electron", 5, {9.0095e-1, 3.3935e-1});
    check_transport_paths(model::built_in_material("lead"), "positron", 20, {1.4164e1, 4.8788});
}

BOOST_AUTO_TEST_CASE(mott_ratio_matches_elsepa, *test::needs_shared("physics/checks")) {
    for (const auto& row : check_rows("mott_ratio.csv"))
        check_mott_ratio(std::stoi(row[0]), row[1], std::stod(row[2]), std::stod(row[3]), std::stod(row[4]));
}

BOOST_AUTO_TEST_CASE(transport_paths_match_elsepa, *test::needs_shared("physics/checks")) {
    const auto materials = check_materials();
    for (const auto& row : check_rows("elastic_transport.csv")) {
        const double energy_mev = std::stod(row[2]);
        if (energy_mev < 0.5) continue;
        check_transport_paths(materials.at(row[0]), row[1], energy_mev, {std::stod(row[4]), std::stod(row[5])});
    }
}

// McKinley and Feshbach, Phys. Rev. 74, 1759, give the ratio to first order in Z alpha.
BOOST_AUTO_TEST_CASE(hydrogen_matches_the_second_born_approximation) {
    for (const Particle particle : {Particle::electron, Particle::positron}) {
        const double attraction = -static_cast<int>(particle) * physics::fine_structure;
        for (const double energy_mev : {0.01, 0.05, 0.3, 2.0, 64.0}) {
            const double beta = std::sqrt(1 - std::pow(1 + energy_mev / physics::electron_mass_mev, -2));
            for (const double s : {0.0, 0.01, 0.2, 0.5, 0.9, 1.0}) {
                const double born = 1 - beta * beta * s * s + std::numbers::pi * attraction * beta * s * (1 - s);
                BOOST_TEST(std::abs(ElasticCrossSection(1, particle, energy_mev).mott_ratio(s) / born - 1) < 0.002);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(refuses_what_it_does_not_cover) {
    BOOST_CHECK_THROW(ElasticCrossSection(0, Particle::electron, 1), std::domain_error);
    BOOST_CHECK_THROW(ElasticCrossSection(93, Particle::electron, 1), std::domain_error);
    BOOST_CHECK_THROW(ElasticCrossSection(8, Particle::photon, 1), std::domain_error);
    BOOST_CHECK_THROW(ElasticCrossSection(8, Particle::electron, 0.001), std::domain_error);
    BOOST_CHECK_THROW(ElasticCrossSection(8, Particle::electron, 200), std::domain_error);
}

BOOST_AUTO_TEST_SUITE_END()
