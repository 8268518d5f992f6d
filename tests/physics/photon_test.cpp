#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>
#include <vector>

#include "checks.hpp"
#include "physics/constants.hpp"
#include "physics/photon_cross_sections.hpp"
#include "support/shared_data.hpp"

using namespace bitdose;
using namespace bitdose::physics;
using boost::test_tools::tolerance;

namespace {

constexpr double thomson_scale_cm2 = std::numbers::pi * electron_radius_cm * electron_radius_cm;

double total_cm2_g(const Medium& medium, double energy_mev) {
    const Attenuation parts = attenuation(medium, energy_mev);
    return parts.compton_cm2_g + parts.pair_cm2_g + parts.photoelectric_cm2_g + parts.rayleigh_cm2_g;
}

/// The two sides of the absorption edge whose energy, to four digits, is this.
std::pair<double, double> edge_sides_mev(const Medium& medium, double rounded_mev) {
    double below = rounded_mev * (1 - 5e-4);
    double above = rounded_mev * (1 + 5e-4);
    const double halfway_cm2_g = (total_cm2_g(medium, below) + total_cm2_g(medium, above)) / 2;
    while (above - below > 1e-9) {
        const double middle = (below + above) / 2;
        (total_cm2_g(medium, middle) < halfway_cm2_g ? below : above) = middle;
    }
    return {below, above};
}

/// Klein and Nishina's cross section times S, integrated over mu = 1 - cos(theta).
double bound_compton_cm2_g(const Medium& medium, double energy_mev) {
    const FormFactors factors(medium);
    const auto density = [&](double mu) {
        const double kept = 1 / (1 + mu * energy_mev / electron_mass_mev);
        return kept * kept * (kept + 1 / kept - mu * (2 - mu)) * factors.incoherent(energy_mev * std::sqrt(2 * mu));
    };
    return thomson_scale_cm2 * medium.electrons_per_gram * test::integral(density, 1e-7, 2);
}

/// Thomson's cross section times F squared, likewise.
double rayleigh_cm2_g(const Medium& medium, double energy_mev) {
    const FormFactors factors(medium);
    double forward = 0;
    for (const Element& element : medium.elements)
        forward += element.atoms_per_gram * std::pow(element.atomic_number, 2);
    const auto density = [&](double mu) {
        return (2 - mu * (2 - mu)) * factors.coherent_squared(energy_mev * std::sqrt(2 * mu));
    };
    return thomson_scale_cm2 * forward * test::integral(density, 1e-14, 2);
}

/// Bethe and Heitler's Born spectrum for a bare nucleus, exact at any energy (Motz, Olsen, Koch, Rev. Mod. Phys. 41,
/// 581, formula 3D-0000).
double born_pair_density(double photon_mev, double share) {
    const double k = photon_mev / electron_mass_mev;
    const double e1 = 1 + share * (k - 2);
    const double e2 = k - e1;
    const double p1 = std::sqrt(e1 * e1 - 1);
    const double p2 = std::sqrt(e2 * e2 - 1);
    const double e = e1 * e2;
    const double p = p1 * p2;
    const double l1 = 2 * std::log(e1 + p1) / std::pow(p1, 3);
    const double l2 = 2 * std::log(e2 + p2) / std::pow(p2, 3);
    const double bracket = k * k * (e * e + p * p) / std::pow(p, 3) - 8 * e / (3 * p) -
                           k / (2 * p) * ((e - p1 * p1) * l1 + (e - p2 * p2) * l2 + 2 * k * e / (p * p));
    return p * (-4.0 / 3 - 2 * e * (p1 * p1 + p2 * p2) / (p * p) + l1 * e2 + l2 * e1 - l1 * l2 * p * p +
                2 * std::log((e + p + 1) / k) * bracket);
}

double mean_lesser_share(const std::function<double(double)>& density) {
    return test::integral([&](double share) { return share * density(share); }, 1e-4, 0.5) /
           test::integral(density, 1e-4, 0.5);
}

/// A row's first value is the attenuation in cm2/g. Two rows of one energy are the sides of an absorption edge.
void check_against_nist(const std::vector<test::CheckRow>& rows) {
    test::Agreement agreement("attenuation", 1e-3);
    // Between lead's L2 and L1 edges the two NIST tables themselves differ by 0.25%: XCOM has 141.25 cm2/g.
    test::Agreement with_xcom("attenuation against XCOM's own row", 1e-3);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto& [name, medium, energy, values] = rows[i];
        double exact = energy;
        if (i + 1 < rows.size() && rows[i + 1].energy_mev == energy) exact = edge_sides_mev(medium, energy).first;
        if (i > 0 && rows[i - 1].energy_mev == energy) exact = edge_sides_mev(medium, energy).second;
        if (name == "lead" && energy == 0.01553) {
            with_xcom.check(total_cm2_g(medium, 0.015527) / 141.25 - 1, name, energy);
        } else {
            agreement.check(total_cm2_g(medium, exact) / values.at(0) - 1, name, energy);
        }
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(photons)

// Mass attenuation coefficients in cm2/g, with coherent scattering: Hubbell and Seltzer, NIST Standard Reference
// Database 126.
BOOST_AUTO_TEST_CASE(agree_with_published_values_of_nist) {
    check_against_nist({
        test::check_row("water", 0.03, {3.756e-1}),
        test::check_row("water", 0.1, {1.707e-1}),
        test::check_row("water", 1, {7.072e-2}),
        test::check_row("water", 10, {2.219e-2}),
        test::check_row("aluminium", 0.05, {3.681e-1}),
        test::check_row("titanium", 0.01, {1.107e2}),
        test::check_row("lead", 0.1, {5.549}),
        test::check_row("lead", 1, {7.102e-2}),
        test::check_row("lead", 20, {6.206e-2}),
    });
}

BOOST_AUTO_TEST_CASE(agree_with_nist, *test::needs_shared("physics/checks")) {
    check_against_nist(test::check_rows("photon_mu.csv"));
}

BOOST_AUTO_TEST_CASE(compton_follows_klein_nishina_between_table_rows) {
    const Medium water = test::built_in("water");
    const auto ratio = [&](double energy) {
        return attenuation(water, energy).compton_cm2_g / bound_compton_cm2_g(water, energy);
    };
    const std::vector<std::pair<double, double>> neighbouring_rows_mev{
        {0.01, 0.015}, {0.015, 0.02}, {0.02, 0.03}, {0.03, 0.04}, {0.06, 0.08}, {0.1, 0.15}, {0.15, 0.2},
        {0.3, 0.4},    {1.022, 1.25}, {2.2, 2.6},   {3, 4},       {4, 5},       {30, 40},    {60, 80}};
    test::Agreement agreement("Compton midway between rows", 1e-3);
    for (const auto& [low, high] : neighbouring_rows_mev) {
        const double middle = std::sqrt(low * high);
        agreement.check(ratio(middle) - (ratio(low) + ratio(high)) / 2, "water", middle);
    }
}

// XCOM's Compton cross section has radiative corrections of up to 1%, and its Rayleigh cross section comes from
// relativistic form factors, which part from EPDL97's in heavy elements.
BOOST_AUTO_TEST_CASE(form_factors_integrate_to_the_cross_sections) {
    test::Agreement compton("Compton integral", 0.015);
    test::Agreement rayleigh("Rayleigh integral", 0.015);
    for (const std::string name : {"water", "cortical_bone", "steel", "lead"}) {
        const Medium medium = test::built_in(name);
        for (const double energy : test::geometric(0.01, 64, 20)) {
            const Attenuation parts = attenuation(medium, energy);
            compton.check(bound_compton_cm2_g(medium, energy) / parts.compton_cm2_g - 1, name, energy);
            if (name != "lead") rayleigh.check(rayleigh_cm2_g(medium, energy) / parts.rayleigh_cm2_g - 1, name, energy);
        }
    }
}

BOOST_AUTO_TEST_CASE(pair_production_follows_born_between_table_rows) {
    const Medium water = test::built_in("water");
    BOOST_TEST(attenuation(water, 2 * electron_mass_mev).pair_cm2_g == 0);
    double scale = 0;
    for (const Element& element : water.elements) scale += element.atoms_per_gram * std::pow(element.atomic_number, 2);
    scale *= fine_structure * electron_radius_cm * electron_radius_cm;
    test::Agreement agreement("Born pair integral over the attenuation of water", 1e-3);
    for (const double energy : test::geometric(1.05, 2.5, 30)) {
        const double k = energy / electron_mass_mev;
        const double half = test::integral([&](double share) { return born_pair_density(energy, share); }, 1e-3, 0.5);
        const double born = scale * 2 * half * (k - 2) / (k * k * k);
        agreement.check((attenuation(water, energy).pair_cm2_g - born) / total_cm2_g(water, energy), "water", energy);
    }
}

BOOST_AUTO_TEST_CASE(pairs_share_their_energy_as_born_says) {
    const PairSpectrum spectrum(test::built_in("water"));
    test::Agreement agreement("mean share of a pair's slower member", 0.01);
    for (const double energy : test::geometric(1.1, 30, 20)) {
        const double ours = mean_lesser_share([&](double share) { return spectrum.density(energy, share); });
        const double born = mean_lesser_share([&](double share) { return born_pair_density(energy, share); });
        agreement.check(ours - born, "water", energy);
        BOOST_TEST(spectrum.density(energy, 0.2) == spectrum.density(energy, 0.8), tolerance(1e-12));
    }
    BOOST_TEST(spectrum.density(1, 0.5) == 0);
}

BOOST_AUTO_TEST_CASE(k_lines_appear_at_the_edge) {
    const Medium lead = test::built_in("lead");
    BOOST_TEST(k_fluorescence(lead, 0.0879).empty());
    const auto lines = k_fluorescence(lead, 0.0881);
    BOOST_REQUIRE(lines.size() == 1);
    BOOST_TEST(lines[0].probability == 0.79 * 0.96, tolerance(0.01));  // the K shell's share, and its yield
    BOOST_TEST(k_fluorescence(test::built_in("cerrobend"), 0.089).size() == 3);

    double sum = 0;
    for (const Fluorescence& line : k_fluorescence(test::built_in("cerrobend"), 0.2)) sum += line.probability;
    BOOST_TEST(sum == lines[0].probability, tolerance(0.02));
}

BOOST_AUTO_TEST_CASE(k_lines_follow_moseley) {
    const auto root = [](int z) { return std::sqrt(k_fluorescence(test::pure(z), 1).at(0).line_mev); };
    for (int z = 12; z < 92; ++z) BOOST_TEST(root(z + 1) - root(z) == root(z) - root(z - 1), tolerance(0.05));
    BOOST_TEST(root(29) * root(29) == 0.00813, tolerance(0.005));  // K alpha at 8.04 keV, and a ninth at 8.90
}

BOOST_AUTO_TEST_CASE(every_element_has_finite_positive_cross_sections) {
    const auto sound = [](double value) { return std::isfinite(value) && value > 0; };
    for (int z = 1; z <= 92; ++z) {
        const Medium medium = test::pure(z);
        const FormFactors factors(medium);
        const PairSpectrum pairs(medium);
        BOOST_TEST((factors.incoherent(0) == 0 && factors.coherent_squared(0) == 1));
        BOOST_TEST(factors.incoherent(200) == 1, tolerance(1e-9));
        for (const double energy : test::geometric(0.001, 64, 300)) {
            const Attenuation parts = attenuation(medium, energy);
            const bool pairs_sound =
                energy > 2 * electron_mass_mev
                    ? sound(parts.pair_cm2_g) && sound(pairs.density(energy, 0.01)) && pairs.density(energy, 0) >= 0
                    : parts.pair_cm2_g == 0;
            BOOST_TEST((sound(parts.compton_cm2_g) && sound(parts.photoelectric_cm2_g) && sound(parts.rayleigh_cm2_g) &&
                        pairs_sound && sound(factors.incoherent(energy)) && sound(factors.coherent_squared(energy))),
                       "Z = " << z << " at " << energy << " MeV");
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()
