#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>
#include <vector>

#include "checks.hpp"
#include "physics/bremsstrahlung.hpp"
#include "physics/constants.hpp"
#include "physics/stopping_power.hpp"
#include "support/shared_data.hpp"

using namespace bitdose;
using namespace bitdose::physics;
using boost::test_tools::tolerance;
using enum model::Particle;

namespace {

/// Moller's or Bhabha's cross section for passing `share` of the kinetic energy, over Rutherford's.
double over_rutherford(model::Particle particle, double gamma, double share) {
    const double a = std::pow((gamma - 1) / gamma, 2);
    if (particle == electron) {
        const double ratio = share / (1 - share);
        return 1 + ratio * ratio - ratio + a * (share * share + ratio);
    }
    const double b = a / std::pow(gamma + 1, 2);
    const double b1 = a * (2 * std::pow(gamma + 1, 2) - 1) / (gamma * gamma - 1);
    const double b2 = b * (3 * std::pow(gamma + 1, 2) + 1);
    return 1 - share * (b1 - share * (b2 - share * b * (gamma - 1) * (2 * gamma - share * (gamma - 1))));
}

double hard_loss_mev_cm2_g(const Medium& medium, model::Particle particle, double energy_mev, double cut_mev) {
    const double gamma = 1 + energy_mev / electron_mass_mev;
    const double scale = 2 * std::numbers::pi * electron_radius_cm * electron_radius_cm * electron_mass_mev *
                         medium.electrons_per_gram / (1 - 1 / (gamma * gamma));
    const auto loss = [&](double share) { return over_rutherford(particle, gamma, share) / share; };
    return scale * test::integral(loss, cut_mev / energy_mev, particle == electron ? 0.5 : 1);
}

double radiative_mev_cm2_g(const Medium& medium, model::Particle particle, double energy_mev) {
    return BremsstrahlungSpectrum(medium, particle, energy_mev).stopping_mev_cm2_g(energy_mev);
}

/// A row's values begin with the collision and radiative stopping powers in MeV cm2/g, and end with the density effect.
void check_against_estar(const std::vector<test::CheckRow>& rows) {
    test::Agreement collision("collision stopping power", 1e-3);
    test::Agreement radiative("radiative stopping power", 1e-2);
    test::Agreement delta("density effect", 0.002);
    for (const auto& [name, medium, energy, values] : rows) {
        const CollisionLoss loss(medium);
        collision.check(loss.stopping_mev_cm2_g(electron, energy, energy) / values.at(0) - 1, name, energy);
        radiative.check(radiative_mev_cm2_g(medium, electron, energy) / values.at(1) - 1, name, energy);
        delta.check(loss.density_effect(energy) - values.back(), name, energy);
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(electrons)

// Berger, Coursey, Zucker and Chang, ESTAR, NIST Standard Reference Database 124. Its water has I = 75 eV.
BOOST_AUTO_TEST_CASE(agree_with_published_values_of_estar) {
    check_against_estar({
        test::check_row("water", 0.1, {4.115, 4.228e-3, 0.000}),
        test::check_row("water", 1, {1.849, 1.280e-2, 2.428e-1}),
        test::check_row("water", 10, {1.968, 1.814e-1, 2.992}),
        test::check_row("aluminium", 1, {1.465, 2.119e-2, 3.339e-1}),
        test::check_row("titanium", 20, {1.584, 9.721e-1, 3.388}),
        test::check_row("lead", 0.1, {1.964, 4.454e-2, 7.392e-3}),
        test::check_row("lead", 10, {1.201, 1.206, 1.523}),
    });
}

BOOST_AUTO_TEST_CASE(agree_with_estar, *test::needs_shared("physics/checks")) {
    check_against_estar(test::check_rows("estar.csv"));
}

BOOST_AUTO_TEST_CASE(soft_and_hard_collisions_add_up) {
    const Medium bone = test::built_in("cortical_bone");
    const CollisionLoss loss(bone);
    test::Agreement agreement("restricted plus hard loss", 1e-6);
    for (const auto particle : {electron, positron}) {
        for (const double cut : {0.001, 0.01, 0.2}) {
            for (const double energy : test::geometric(2.5 * cut, 64, 7)) {
                const double sum =
                    loss.stopping_mev_cm2_g(particle, energy, cut) + hard_loss_mev_cm2_g(bone, particle, energy, cut);
                agreement.check(sum / loss.stopping_mev_cm2_g(particle, energy, energy) - 1, "bone", energy);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(positrons_collide_more_when_slow_and_less_when_fast) {
    const CollisionLoss water(test::built_in("water"));
    const auto ratio = [&](double energy) {
        return water.stopping_mev_cm2_g(positron, energy, energy) / water.stopping_mev_cm2_g(electron, energy, energy);
    };
    BOOST_TEST(ratio(0.01) > 1.05);
    for (const double energy : test::geometric(1, 50, 5)) BOOST_TEST((ratio(energy) > 0.97 && ratio(energy) < 0.98));
}

BOOST_AUTO_TEST_CASE(positrons_radiate_less_until_they_are_fast) {
    const Medium lead = test::built_in("lead");
    double previous = 0;
    for (const double energy : test::geometric(0.001, 64, 30)) {
        const double ratio = radiative_mev_cm2_g(lead, positron, energy) / radiative_mev_cm2_g(lead, electron, energy);
        BOOST_TEST((ratio > previous && ratio < 1));
        if (energy < 0.01) BOOST_TEST(ratio < 0.15);
        previous = ratio;
    }
    BOOST_TEST(previous > 0.9);
}

BOOST_AUTO_TEST_CASE(radiative_loss_is_the_integral_of_the_spectrum) {
    const BremsstrahlungSpectrum spectrum(test::built_in("steel"), electron, 7);
    BOOST_TEST(spectrum.stopping_mev_cm2_g(0) == 0);
    BOOST_TEST(spectrum.stopping_mev_cm2_g(70) == spectrum.stopping_mev_cm2_g(7));
    for (const double cut : {0.01, 1.0, 6.9, 7.0}) {
        const double sum = test::integral([&](double k) { return spectrum.scaled_cm2_g(k / 7); }, 1e-6 * cut, cut);
        BOOST_TEST(spectrum.stopping_mev_cm2_g(cut) == sum, tolerance(1e-4));
    }
}

BOOST_AUTO_TEST_CASE(every_element_has_finite_positive_losses) {
    const auto sound = [](double value) { return std::isfinite(value) && value > 0; };
    for (int z = 1; z <= 92; ++z) {
        const Medium medium = test::pure(z);
        const CollisionLoss loss(medium);
        for (const double energy : test::geometric(0.001, 64, 40)) {
            for (const auto particle : {electron, positron}) {
                const BremsstrahlungSpectrum spectrum(medium, particle, energy);
                const double restricted = loss.stopping_mev_cm2_g(particle, energy, 3e-4);
                const double unrestricted = loss.stopping_mev_cm2_g(particle, energy, energy);
                BOOST_TEST((sound(restricted) && sound(unrestricted - restricted) && sound(spectrum.scaled_cm2_g(0)) &&
                            sound(spectrum.scaled_cm2_g(1)) && sound(spectrum.stopping_mev_cm2_g(energy))),
                           "Z = " << z << " at " << energy << " MeV");
            }
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
