#include "physics/elastic.hpp"

#include <boost/test/unit_test.hpp>
#include <boost/tokenizer.hpp>
#include <cmath>
#include <fstream>
#include <map>
#include <numbers>
#include <sstream>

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

std::map<std::string, physics::Medium> check_media() {
    std::map<std::string, physics::Medium> media;
    for (const auto& row : check_rows("materials.csv")) {
        model::Material material{row[0], std::stod(row[1]), std::stod(row[2]), {}, {}};
        std::istringstream parts(row[3]);
        char colon = 0;
        double fraction = 0;
        for (int z = 0; parts >> z >> colon >> fraction;) {
            material.atomic_numbers.push_back(z);
            material.mass_fractions.push_back(fraction);
        }
        media.emplace(row[0], material);
    }
    return media;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(elastic)

BOOST_AUTO_TEST_CASE(mott_ratio_matches_elsepa, *test::needs_shared("physics/checks")) {
    for (const auto& row : check_rows("mott_ratio.csv")) {
        const ElasticCrossSection atom(std::stoi(row[0]), particle_named(row[1]), std::stod(row[2]));
        const double ratio = atom.mott_ratio(std::sin(std::stod(row[3]) * std::numbers::pi / 360));
        BOOST_TEST(std::abs(ratio / std::stod(row[4]) - 1) < 0.002, row[0] << ' ' << row[1] << ' ' << row[3]);
    }
}

BOOST_AUTO_TEST_CASE(transport_paths_match_elsepa, *test::needs_shared("physics/checks")) {
    const auto media = check_media();
    for (const auto& row : check_rows("elastic_transport.csv")) {
        const double energy_mev = std::stod(row[2]);
        if (energy_mev < 0.5) continue;
        for (const std::size_t moment : {0U, 1U}) {
            double sum_cm2_g = 0;
            for (const auto& element : media.at(row[0]).elements) {
                const ElasticCrossSection atom(element.atomic_number, particle_named(row[1]), energy_mev);
                sum_cm2_g += element.atoms_per_gram * atom.transport_cm2()[moment];
            }
            const double error = sum_cm2_g * std::stod(row[4 + moment]) - 1;
            BOOST_TEST(std::abs(error) < (row[0] == "lead" ? 0.012 : 0.003),
                       row[0] << ' ' << row[1] << ' ' << row[2] << " MeV, moment " << moment + 1 << ": " << error);
        }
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
