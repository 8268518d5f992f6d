// What the kernels make of a job's tables, soft and hard parts together, against published tables and measurements.
#include <algorithm>
#include <fstream>
#include <map>
#include <numbers>
#include <sstream>

#include "bench.hpp"
#include "distribution.hpp"
#include "physics/checks.hpp"
#include "physics/constants.hpp"
#include "physics/multiple_scattering.hpp"
#include "physics/photon_cross_sections.hpp"
#include "support/shared_data.hpp"
#include "tables/table_block.hpp"

namespace bitdose::devices::cpu::bench {
namespace {

using namespace test;
using model::Particle;

model::Material material_of(const physics::Medium& medium) {
    model::Material material{"", medium.density_g_cm3, medium.mean_excitation_ev, {}, {}};
    for (const physics::Element& element : medium.elements) {
        material.atomic_numbers.push_back(element.atomic_number);
        material.mass_fractions.push_back(element.mass_fraction);
    }
    return material;
}

/// One of `count` points that crowd towards 0, where the rare events lie that count for much.
struct CrowdedPoint {
    CrowdedPoint(unsigned index, unsigned count) {
        const double root = (index + 0.5) / count;
        word = static_cast<unsigned>(std::pow(root, 3) * 0x1p32);
        weight = 3 * root * root / count;
    }

    unsigned word;
    double weight;
};

/// The length in transport paths of the step that a hinge's mean deflection stands for; see docs/methods/transport.md.
double hinge_strength(Bench& bench, const Electron& start, bool is_long) {
    constexpr unsigned points = 4000;
    double versine = 0;
    for (unsigned index = 0; index < points; ++index) {
        const CrowdedPoint point(index, points);
        Electron electron = start;
        choose_length(&electron, Mask{is_long});
        const Draw random{point.word, bench.word(), 0U, 0U};
        turn_at_hinge(&bench.world, &electron, random, hinge_versine(&bench.world, &electron, random));
        versine += point.weight * versine_between(start.direction, electron.direction);
    }
    return 2 * versine / (2 - versine);
}

/// Means for each g/cm2 of path, at one energy.
struct Rates {
    Rates(Bench& bench, Particle particle, double energy_mev) {
        const Electron start = bench.electron(particle, energy_mev);
        const Clocks clocks = clocks_of(&bench.world.setup, start.id);
        // The energy may lie between two bins of the stopping table.
        loss_mev =
            (bench.soft_mev_cm2_g(particle, energy_mev * 0.9999) + bench.soft_mev_cm2_g(particle, energy_mev)) / 2;
        const double hinges = loss_mev / (clocks.hinge_log.lanes * (energy_mev + clocks.step_offset_mev.lanes));
        const double collisions = loss_mev / clocks.hard_gap_mev.lanes;

        transport = hinges * (hinge_strength(bench, start, false) + hinge_strength(bench, start, true)) / 2;
        for (unsigned index = 0; index < sample_count; ++index) {
            // With the other words, a lattice, whose means settle far sooner than those of random numbers.
            const CrowdedPoint point(index, sample_count);
            Electron electron = start;
            if (!bench.collide(electron, {index * 0x9E3779B9U, ~point.word, index * 0x6A09E667U, bench.word()}))
                continue;
            loss_mev += collisions * point.weight * (start.energy_mev - electron.energy_mev).lanes;
            transport += collisions * point.weight * versine_between(start.direction, electron.direction);
        }
    }

    double loss_mev = 0;
    double transport = 0;  ///< the inverse of the first transport mean free path
};

Bench bench_of(const std::string& material) { return {material, 25, cutoffs(0.2, 0.03)}; }

double middle_of_deflection_row(const Bench& bench, double energy_mev) {
    const EnergyTable& table = bench.world.setup.deflections;
    return tables::middle_mev(table, bin_of(table, real(energy_mev)).lanes);
}

/// What XCOM adds to Compton scattering for radiative corrections, which transport leaves out.
double beyond_klein_nishina_cm2_g(const physics::Medium& medium, double energy_mev) {
    const auto by_versine_cm2 = [&](double versine) {
        const double kept = 1 / (1 + energy_mev / mass_mev * versine);
        return std::numbers::pi * std::pow(physics::electron_radius_cm * kept, 2) *
               (kept + 1 / kept - versine * (2 - versine));
    };
    const double free_cm2_g = medium.electrons_per_gram * area_under(by_versine_cm2, 0, 2);
    return std::max(physics::attenuation(medium, energy_mev).compton_cm2_g - free_cm2_g, 0.0);
}

/// The rows under a table's header, with spaces for commas.
std::vector<std::istringstream> rows_of(const std::string& file) {
    std::ifstream input(shared_path(file));
    std::vector<std::istringstream> rows;
    std::string line;
    for (std::getline(input, line); std::getline(input, line); rows.emplace_back(line))
        std::ranges::replace(line, ',', ' ');
    return rows;
}

/// The electrons, knock-ons included, that leave a thick target for each that enters it.
double number_albedo(int atomic_number, double energy_mev, double incidence_deg, int histories) {
    Bench bench(cube_job(material_of(pure(atomic_number)), energy_mev, cutoffs(0.01, 0.1)));
    const double incidence = incidence_deg * std::numbers::pi / 180;
    int escaped = 0;
    for (int history = 0; history < histories; ++history) {
        Electron primary = bench.electron(Particle::electron, energy_mev);
        primary.place_mm.z = 0.0F;
        primary.direction = direction_of(vector_from({std::sin(incidence), 0, std::cos(incidence)}));
        bench.sink.clear();
        for (auto& waiting = bench.sink.electrons = {primary}; !waiting.empty();) {
            const Electron electron = waiting.back();
            waiting.pop_back();
            escaped += bench.follow(electron) ? 1 : 0;
        }
    }
    return static_cast<double>(escaped) / histories;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(tables)

BOOST_AUTO_TEST_CASE(hinges_and_knock_ons_together_scatter_as_z_times_z_plus_one) {
    Agreement agreement("transport cross section of the kernels", 0.005);
    for (const char* name : {"water", "cortical_bone", "lead"}) {
        Bench bench = bench_of(name);
        for (const Particle particle : {Particle::electron, Particle::positron})
            for (const double near_mev : {0.5, 2.0, 20.0}) {
                const double energy_mev = middle_of_deflection_row(bench, near_mev);
                const double expected =
                    physics::MultipleScattering(built_in(name), particle, energy_mev).transport_cm2_g();
                agreement.check(Rates(bench, particle, energy_mev).transport / expected - 1, name, energy_mev);
            }
    }
}

BOOST_AUTO_TEST_CASE(the_fine_zone_lowers_the_cutoff_and_keeps_the_totals) {
    model::Job job = cube_job(model::built_in_material("water"), 25, cutoffs(0.2, 0.03));
    auto grid = std::make_shared<model::Grid>(*job.grid);
    grid->densities_g_cm3 = {0.001F};
    job.grid = grid;
    Bench fine(job);
    Bench coarse = bench_of("water");
    BOOST_TEST(electron_cutoff_mev(&fine.world.setup, fine.electron(Particle::electron, 1).id).lanes == 0.02F);
    for (const Particle particle : {Particle::electron, Particle::positron})
        for (const double near_mev : {0.5, 2.0, 20.0}) {
            const double energy_mev = middle_of_deflection_row(fine, near_mev);
            const Rates in_fine(fine, particle, energy_mev);
            const Rates in_coarse(coarse, particle, energy_mev);
            BOOST_CHECK_CLOSE_FRACTION(in_fine.loss_mev, in_coarse.loss_mev, 0.005);
            BOOST_CHECK_CLOSE_FRACTION(in_fine.transport, in_coarse.transport, 0.005);
        }
}

BOOST_AUTO_TEST_CASE(scattering_is_elsepas, *needs_shared("physics/checks")) {
    std::map<std::string, std::map<double, double>> paths_g_cm2;
    for (auto& row : rows_of("physics/checks/elastic_transport.csv")) {
        std::string material;
        std::string particle;
        std::array<double, 3> values{};
        row >> material >> particle >> values[0] >> values[1] >> values[2];
        if (particle == "electron") paths_g_cm2[material][values[0]] = values[2];
    }
    Agreement agreement("transport cross section of the kernels, against ELSEPA", 0.015);
    for (const auto& [name, z] : {std::pair{"aluminium", 13.0}, {"titanium", 22.0}, {"lead", 82.0}}) {
        Bench bench = bench_of(name);
        for (const double near_mev : {0.5, 2.0, 10.0, 20.0}) {
            const double energy_mev = middle_of_deflection_row(bench, near_mev);
            const auto above = paths_g_cm2.at(name).upper_bound(energy_mev);
            const auto below = std::prev(above);
            const double power = std::log(above->second / below->second) / std::log(above->first / below->first);
            const double path_g_cm2 = below->second * std::pow(energy_mev / below->first, power);
            agreement.check(Rates(bench, Particle::electron, energy_mev).transport * path_g_cm2 * z / (z + 1) - 1, name,
                            energy_mev);
        }
    }
}

BOOST_AUTO_TEST_CASE(soft_and_hard_losses_add_up_to_estar, *needs_shared("physics/checks")) {
    Agreement agreement("total stopping power of the kernels", 0.01);
    for (const CheckRow& row : check_rows("estar.csv")) {
        if (row.energy_mev != 0.5 && row.energy_mev != 3 && row.energy_mev != 20) continue;
        Bench bench(cube_job(material_of(row.medium), row.energy_mev, cutoffs(0.2, 0.03)));
        const double loss_mev = Rates(bench, Particle::electron, row.energy_mev).loss_mev;
        agreement.check(loss_mev / (row.values[0] + row.values[1]) - 1, row.material, row.energy_mev);
    }
}

BOOST_AUTO_TEST_CASE(attenuation_is_nists_without_comptons_radiative_corrections, *needs_shared("physics/checks")) {
    const std::vector<CheckRow> rows = check_rows("photon_mu.csv");
    Agreement agreement("attenuation of the kernels", 0.001);
    std::map<std::string, Bench> benches;
    for (const CheckRow& row : rows) {
        // An edge is spread over one row of the table.
        const auto is_edge = [&](const CheckRow& other) {
            return &other != &row && other.material == row.material &&
                   std::abs(other.energy_mev / row.energy_mev - 1) < 0.025;
        };
        if (std::ranges::any_of(rows, is_edge)) continue;
        const World& world =
            benches.try_emplace(row.material, cube_job(material_of(row.medium), 20)).first->second.world;
        double mu_cm2_g = 0;
        for (unsigned nudge = 0; nudge <= SPARE_MASK; ++nudge) {
            const Word node = node_of(world.setup.attenuations, real(row.energy_mev), nudge);
            mu_cm2_g +=
                10.0 *
                attenuations_at(world.tables, offset_of(world.setup.attenuations, 0U, node, ROW_WIDTH)).rayleigh.lanes /
                (SPARE_MASK + 1);
        }
        mu_cm2_g += beyond_klein_nishina_cm2_g(row.medium, row.energy_mev);
        agreement.check(mu_cm2_g / row.values[0] - 1, row.material, row.energy_mev);
    }
}

// Only the kernels can count particles, so this measurement is met here instead of in validation/.
BOOST_AUTO_TEST_CASE(number_albedos_are_lockwoods, *needs_shared("physics/measured")) {
    constexpr int histories = 10000;
    const std::map<std::string, int> elements{{"Al", 13}, {"Ti", 22}, {"Mo", 42}, {"Ta", 73}, {"U", 92}};
    int compared = 0;
    for (auto& row : rows_of("physics/measured/lockwood_albedo.csv")) {
        std::string element;
        std::string quantity;
        double energy_mev = 0;
        double incidence_deg = 0;
        double measured = 0;
        row >> element >> energy_mev >> incidence_deg >> quantity >> measured;
        const bool is_chosen =
            (energy_mev == 1.033 && incidence_deg == 60) || (energy_mev == 0.521 && incidence_deg == 0);
        if (!is_chosen || quantity != "number" || !elements.contains(element)) continue;
        const double found = number_albedo(elements.at(element), energy_mev, incidence_deg, histories);
        BOOST_TEST_MESSAGE("number albedo of " << element << " at " << energy_mev << " MeV and " << incidence_deg
                                               << " degrees: " << found << ", off by " << found / measured - 1);
        BOOST_TEST(std::abs(found - measured) <=
                   0.05 * measured + 3 * std::sqrt(measured * (1 - measured) / histories));
        ++compared;
    }
    BOOST_TEST(compared == 10);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace bitdose::devices::cpu::bench
