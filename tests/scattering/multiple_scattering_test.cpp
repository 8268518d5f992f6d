#include "physics/multiple_scattering.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

using namespace bitdose;
using model::Particle;
using physics::ElasticCrossSection;
using physics::Medium;
using physics::MultipleScattering;

namespace {

Medium water() { return Medium({"water", 1, 75, {1, 8}, {0.111894, 0.888106}}); }

Medium pure(int atomic_number) { return Medium({"element", 1, 100, {atomic_number}, {1}}); }

/// Falls from 1 by equal factors, and ends with 0.
std::vector<double> falling_tails(int per_octave, int octaves) {
    std::vector<double> tails(per_octave * octaves + 2);
    for (std::size_t i = 0; i + 1 < tails.size(); ++i) tails[i] = std::exp2(-static_cast<double>(i) / per_octave);
    return tails;
}

double targets_per_gram(const physics::Element& element) {
    return element.atoms_per_gram * (element.atomic_number + 1) / element.atomic_number;
}

/// The collisions in one transport path, as thin rings: a direct method that needs no Legendre series.
struct Rings {
    Rings(const Medium& medium, Particle particle, double energy_mev) {
        constexpr double log_step = 0.001;
        for (int i = 0; i < 16000; ++i) s.push_back(std::exp(-log_step * (i + 0.5)));
        collisions.resize(s.size());
        const double path_g_cm2 = 1 / MultipleScattering(medium, particle, energy_mev).transport_cm2_g();
        for (const auto& element : medium.elements) {
            ElasticCrossSection(element.atomic_number, particle, energy_mev)
                .add_cm2_sr(path_g_cm2 * targets_per_gram(element), s, collisions);
        }
        for (std::size_t i = 0; i < s.size(); ++i) collisions[i] *= 8 * std::numbers::pi * s[i] * s[i] * log_step;
    }

    /// The mean number of collisions with a greater 1 - cos(theta).
    [[nodiscard]] double beyond(double versine) const {
        double sum = 0;
        for (std::size_t i = 0; i < s.size() && 2 * s[i] * s[i] > versine; ++i) sum += collisions[i];
        return sum;
    }

    std::vector<double> s;
    std::vector<double> collisions;
};

/// Each particle's 1 - cos(theta) after a Poisson number of collisions.
std::vector<double> simulate(const Rings& rings, double strength, int particles) {
    std::mt19937_64 random(2);
    std::poisson_distribution<int> collisions(strength * rings.beyond(0));
    std::discrete_distribution<std::size_t> ring(rings.collisions.begin(), rings.collisions.end());
    std::uniform_real_distribution<double> azimuth(0, std::numbers::pi);
    std::vector<double> versines(particles);
    for (double& versine : versines) {
        for (int left = collisions(random); left > 0; --left) {
            const double turn = 2 * std::pow(rings.s[ring(random)], 2);
            const double sines = std::sqrt(versine * (2 - versine) * turn * (2 - turn));
            versine = std::clamp(versine + turn - versine * turn + sines * std::cos(azimuth(random)), 0.0, 2.0);
        }
    }
    return versines;
}

double second_over_first_moment(const Medium& medium, Particle particle, double energy_mev) {
    double second_cm2_g = 0;
    for (const auto& element : medium.elements) {
        const ElasticCrossSection atom(element.atomic_number, particle, energy_mev);
        second_cm2_g += targets_per_gram(element) * atom.transport_cm2()[1];
    }
    return second_cm2_g / MultipleScattering(medium, particle, energy_mev).transport_cm2_g();
}

void check_moments(const Medium& medium, Particle particle, double energy_mev, double strength) {
    static const auto tails = falling_tails(256, 34);
    const auto versines = MultipleScattering(medium, particle, energy_mev).quantiles(strength, tails);
    double first = 0;
    double second = 0;
    for (std::size_t i = 0; i + 1 < tails.size(); ++i) {
        const double versine = (versines[i] + versines[i + 1]) / 2;
        first += (tails[i] - tails[i + 1]) * versine;
        second += (tails[i] - tails[i + 1]) * 1.5 * versine * (2 - versine);
    }
    const double second_strength = strength * second_over_first_moment(medium, particle, energy_mev);
    BOOST_TEST_CONTEXT("Z " << medium.elements.back().atomic_number << ", " << energy_mev << " MeV, " << strength) {
        BOOST_TEST(std::abs(first / -std::expm1(-strength) - 1) < 2e-4);
        BOOST_TEST(std::abs(second / -std::expm1(-second_strength) - 1) < 2e-4);
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(multiple_scattering)

BOOST_AUTO_TEST_CASE(quantiles_keep_two_legendre_moments) {
    for (const Medium& medium : {water(), pure(1), pure(22), pure(82)}) {
        for (const Particle particle : {Particle::electron, Particle::positron}) {
            for (const double energy_mev : {0.01, 0.1, 1.0, 10.0, 64.0}) {
                for (const double strength : {1e-5, 0.002, 0.03, 0.3, 3.0, 100.0}) {
                    check_moments(medium, particle, energy_mev, strength);
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(quantiles_match_simulated_collisions) {
    struct Case {
        Medium medium;
        Particle particle;
        double energy_mev;
        double strength;
    };
    constexpr int particles = 100000;
    const auto tails = falling_tails(4, 11);
    for (const auto& [medium, particle, energy_mev, strength] :
         {Case{water(), Particle::electron, 0.01, 0.002}, Case{water(), Particle::electron, 1, 0.002},
          Case{water(), Particle::positron, 10, 1e-5}, Case{pure(82), Particle::electron, 64, 1e-5},
          Case{pure(82), Particle::electron, 0.1, 1}}) {
        const auto expected = MultipleScattering(medium, particle, energy_mev).quantiles(strength, tails);
        const Rings rings(medium, particle, energy_mev);
        const auto simulated = simulate(rings, strength, particles);
        const double collided = -std::expm1(-strength * rings.beyond(0));
        for (std::size_t i = 1; i + 1 < tails.size(); ++i) {
            const double share = std::min(tails[i], collided);
            const auto count = std::ranges::count_if(simulated, [&](double versine) { return versine > expected[i]; });
            const double sigmas = (count - particles * share) / std::sqrt(particles * share * (1 - share));
            BOOST_TEST(std::abs(sigmas) < 4, energy_mev << " MeV, tail " << tails[i] << ": " << sigmas << " sigma");
        }
    }
}

BOOST_AUTO_TEST_CASE(the_far_tail_is_single_scattering) {
    const std::vector tails{0x1p-16, 0x1p-19, 0x1p-22};
    constexpr double strength = 1e-5;
    for (const Medium& medium : {water(), pure(82)}) {
        for (const double energy_mev : {0.1, 1.0, 10.0, 64.0}) {
            const Rings rings(medium, Particle::electron, energy_mev);
            const auto versines = MultipleScattering(medium, Particle::electron, energy_mev).quantiles(strength, tails);
            for (std::size_t i = 0; i < tails.size(); ++i) {
                BOOST_TEST(std::abs(strength * rings.beyond(versines[i]) / tails[i] - 1) < 0.01);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(every_element_gives_rising_angles) {
    const auto tails = falling_tails(8, 22);
    for (int atomic_number = 1; atomic_number <= 92; ++atomic_number) {
        for (const Particle particle : {Particle::electron, Particle::positron}) {
            for (const double energy_mev : {0.005, 0.01, 0.3, 5.0, 64.0, 128.0}) {
                const MultipleScattering scattering(pure(atomic_number), particle, energy_mev);
                BOOST_TEST((std::isfinite(scattering.transport_cm2_g()) && scattering.transport_cm2_g() > 0));
                for (const double strength : {1e-5, 0.002, 0.1, 3.0}) {
                    const auto versines = scattering.quantiles(strength, tails);
                    BOOST_TEST(std::isfinite(std::reduce(versines.begin(), versines.end())));
                    BOOST_TEST(std::ranges::is_sorted(versines));
                    BOOST_TEST((versines.front() == 0 && versines.back() == 2));
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(no_path_turns_nothing_and_a_negative_one_is_refused) {
    const MultipleScattering scattering(water(), Particle::electron, 1);
    const auto tails = falling_tails(1, 22);
    BOOST_TEST(scattering.quantiles(0, tails) == std::vector<double>(tails.size()));
    BOOST_CHECK_THROW(static_cast<void>(scattering.quantiles(-1, tails)), std::domain_error);
}

BOOST_AUTO_TEST_SUITE_END()
