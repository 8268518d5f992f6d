// The tables of condensed history. docs/methods/transport.md derives them.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "physics/bremsstrahlung.hpp"
#include "physics/multiple_scattering.hpp"
#include "support/portable_math.hpp"
#include "tables/knock_on.hpp"
#include "tables/quantiles.hpp"
#include "tables/slowing.hpp"
#include "tables/tabulation.hpp"

namespace bitdose::tables {
namespace {

using kernels::EnergyTable;
using model::Particle;

/// By step class.
constexpr std::array<double, STEP_CLASS_COUNT> relative_steps{1, 1 / 2.5, 1.0 / 7};

/// Under the cutoff a particle goes straight for this share of its range, which puts the centre of its deposits where
/// scattering in tissue would. It is the same in all materials, so that their doses keep Bragg and Gray's ratio.
constexpr double final_straight_share = 0.75;

/// A variant is a material and a charge.
Particle particle_of(std::size_t variant) { return variant % 2 == 0 ? Particle::electron : Particle::positron; }

/// The mean of 1 - cos(theta) that gives a walk of equal straight steps, each `strength` transport paths long, the true
/// diffusion constant.
double hinge_versine(double strength) { return std::min(2 * strength / (2 + strength), 0.98); }

/// A tail table with tan^2(theta / 2) scaled so that the kernels draw the given mean of 1 - cos(theta) from it.
std::vector<double> stretched(std::vector<double> versines, double mean) {
    for (int pass = 0; pass < 50; ++pass) {
        const double found = tail_table_mean(versines);
        const double factor = mean * (2 - found) / (found * (2 - mean));
        if (std::abs(factor - 1) < 1e-4) break;
        for (double& versine : versines) versine = std::min(2 * factor * versine / (2 + (factor - 1) * versine), 2.0);
    }
    return versines;
}

/// Tabulates one variant.
class VariantTables {
public:
    VariantTables(Tabulation& tabulation, std::size_t variant)
        : tables_(tabulation.tables),
          setup_(tabulation.tabulated.setup),
          settings_(tabulation.settings),
          variant_(variant),
          particle_(particle_of(variant)),
          medium_(tabulation.media[variant / 2]),
          stepping_(medium_.is_fine ? settings_.fine : settings_.coarse),
          slowing_(medium_, particle_, settings_, stepping_.cutoff_mev) {}

    void write_stopping() {
        std::optional<Slowing> water;
        if (settings_.physics.dose_to_water)
            water.emplace(physics::Medium(model::built_in_material("water")), particle_, settings_, cutoff_mev());
        for (std::uint32_t bin = 0; bin < leg_bins.rows && edge_mev(leg_bins, bin) <= settings_.highest_mev * 1.05;
             ++bin) {
            const double energy_mev = middle_mev(leg_bins, bin);
            const double soft = slowing_.soft_mev_cm2_g(energy_mev);
            const double spread = length_spread(energy_mev);
            const double final = final_mev_cm2_g(slowing_, energy_mev);
            const auto write = [&](std::uint32_t offset, double short_leg, double long_leg, double final_leg) {
                const std::size_t entry = offset + variant_ * LEG_POSITRON + bin;
                tables_.write(entry, {short_leg});
                tables_.write(entry + LEG_LONG, {long_leg});
                tables_.write(entry + LEG_FINAL, {final_leg});
                tables_.write(entry + LEG_FINAL + LEG_LONG, {final_leg});
            };
            write(setup_.stopping, soft / (1 - spread) * cm_per_mm, soft / (1 + spread) * cm_per_mm, final * cm_per_mm);
            if (!water) continue;
            const double ratio = water->soft_mev_cm2_g(energy_mev) / soft;
            write(setup_.water_ratios, ratio, ratio, final_mev_cm2_g(*water, energy_mev) / final);
        }
    }

    /// Of an electron at the top of each row, if all its legs are long ones. The margin covers their binning.
    void write_reaches() {
        constexpr double margin = 1.03;
        double low_mev = cutoff_mev();
        double path_g_cm2 = final_straight_share * slowing_.range_g_cm2(low_mev);
        for (std::size_t row = 0; row < setup_.reaches.rows; ++row) {
            const double high_mev = std::max(edge_mev(setup_.reaches, row + 1), low_mev);
            path_g_cm2 += (1 + std::max(length_spread(low_mev), length_spread(high_mev))) *
                          (slowing_.range_g_cm2(high_mev) - slowing_.range_g_cm2(low_mev));
            tables_.write(offset_of(setup_.reaches, variant_ / 2, row, 1), {margin * path_g_cm2 / cm_per_mm});
            low_mev = high_mev;
        }
    }

    /// One distribution serves two rows and both lengths, stretched to each one's own mean.
    void write_deflections() {
        std::vector<double> versines;
        for (std::size_t row = 0; row < setup_.deflections.rows; ++row) {
            if (edge_mev(setup_.deflections, row + 1) < cutoff_mev()) continue;
            const double energy_mev = middle_mev(setup_.deflections, row);
            const physics::MultipleScattering scattering(medium_, particle_, energy_mev);
            // Z (Z + 1) counts the hard knock-ons too, which deflect by themselves (Kawrakow, Med. Phys. 24, 505).
            const double soft_cm2_g =
                scattering.transport_cm2_g() -
                medium_.electrons_per_gram * knock_on_transport_cm2(particle_, energy_mev, cutoff_mev());
            const double strength = soft_cm2_g * step_mev(energy_mev) / slowing_.soft_mev_cm2_g(energy_mev);
            if (row % 2 == 0 || versines.empty())
                versines = scattering.quantiles(-portable::log(1 - hinge_versine(strength)), tail_probabilities());
            const double spread = length_spread(energy_mev);
            tables_.write_row(setup_.deflections, 2 * variant_, row,
                              stretched(versines, hinge_versine(strength * (1 - spread))));
            tables_.write_row(setup_.deflections, 2 * variant_ + 1, row,
                              stretched(versines, hinge_versine(strength * (1 + spread))));
        }
    }

    /// Returns the most tentative hard collisions that it has for each MeV of soft loss.
    double find_hard_collisions() {
        const EnergyTable& table = setup_.hard_collisions;
        double most = 0;
        for (std::size_t row = 0; row < table.rows; ++row) {
            const double energy_mev = middle_mev(table, row);
            const double per_mev =
                edge_mev(table, row + 1) < cutoff_mev() ? 0 : 1 / slowing_.soft_mev_cm2_g(energy_mev);
            const double electrons = medium_.electrons_per_gram * per_mev;
            const double knock_on = electrons * knock_on_envelope_cm2(particle_, energy_mev, cutoff_mev());
            const double photon = knock_on + per_mev * bremsstrahlung_envelope_cm2_g(energy_mev);
            const double all =
                photon + (particle_ == Particle::positron ? electrons * annihilation_envelope_cm2(energy_mev) : 0);
            collisions_per_mev_.push_back({knock_on, photon, all});
            most = std::max(most, all);
        }
        return most;
    }

    void write_hard_collisions(double gap_mev) {
        for (std::size_t row = 0; row < collisions_per_mev_.size(); ++row) {
            const auto [knock_on, photon, all] = collisions_per_mev_[row];
            tables_.store(offset_of(setup_.hard_collisions, variant_, row),
                          rows::HardChances{.knock_on = knock_on * gap_mev,
                                            .bremsstrahlung = photon * gap_mev,
                                            .annihilation = all * gap_mev,
                                            .unused = 0});
        }
    }

    /// Both charges share the electron's shapes.
    void find_spectra() {
        for (std::size_t row = 0; row < setup_.bremsstrahlung.rows; ++row) {
            const physics::BremsstrahlungSpectrum spectrum(medium_, Particle::electron,
                                                           middle_mev(setup_.bremsstrahlung, row));
            Shape& shape = spectra_.emplace_back();
            for (std::size_t index = 0; index < shape.size(); ++index)
                shape[index] = spectrum.scaled_cm2_g(static_cast<double>(index) / BREMSSTRAHLUNG_INTERVALS);
            const double highest = std::ranges::max(shape);
            for (double& value : shape) value /= highest;
            if (particle_ == Particle::electron) tables_.write_row(setup_.bremsstrahlung, variant_ / 2, row, shape);
        }
    }

private:
    using Shape = std::array<double, BREMSSTRAHLUNG_WIDTH>;

    [[nodiscard]] double cutoff_mev() const { return stepping_.cutoff_mev; }

    [[nodiscard]] double step_mev(double energy_mev) const {
        return stepping_.hinge_log * relative_steps[medium_.step_class] * (energy_mev + stepping_.step_offset_mev);
    }

    /// Two lengths, 1 plus and minus this, each half the time, give a step the variance of its soft losses.
    [[nodiscard]] double length_spread(double energy_mev) const {
        const double variance =
            slowing_.straggling_mev2_cm2_g(energy_mev) / (slowing_.soft_mev_cm2_g(energy_mev) * step_mev(energy_mev));
        return std::min(std::sqrt(variance), 0.6);
    }

    [[nodiscard]] double final_mev_cm2_g(const Slowing& slowing, double energy_mev) const {
        const double folded_g_cm2 =
            (1 - final_straight_share) * slowing.range_g_cm2(std::min(energy_mev, cutoff_mev()));
        return energy_mev / (slowing.range_g_cm2(energy_mev) - folded_g_cm2);
    }

    /// The rate at which the tabulated shape, as it is sampled, radiates the true hard stopping power.
    [[nodiscard]] double bremsstrahlung_envelope_cm2_g(double energy_mev) const {
        const double lowest = settings_.physics.photon_cutoff_mev / energy_mev;
        if (lowest >= 1) return 0;
        const EnergyTable& table = setup_.bremsstrahlung;
        const Shape& shape =
            spectra_[std::min((word_of(energy_mev) - table.lowest_bits) >> table.shift, table.rows - 1)];
        double area = 0;
        for (std::size_t index = 0; index < BREMSSTRAHLUNG_INTERVALS; ++index) {
            const double from = std::clamp(lowest * BREMSSTRAHLUNG_INTERVALS - static_cast<double>(index), 0.0, 1.0);
            area += (1 - from) * (shape[index] + (1 + from) / 2 * (shape[index + 1] - shape[index])) /
                    BREMSSTRAHLUNG_INTERVALS;
        }
        return -portable::log(lowest) * slowing_.hard_photons_mev_cm2_g(energy_mev) / (energy_mev * area);
    }

    TableBlock& tables_;
    const kernels::Setup& setup_;
    const Settings& settings_;
    std::size_t variant_;
    Particle particle_;
    const UsedMedium& medium_;
    const Stepping& stepping_;
    Slowing slowing_;
    std::vector<Shape> spectra_;
    std::vector<std::array<double, 3>> collisions_per_mev_;
};

void reserve_tables(Tabulation& tabulation) {
    kernels::Setup& setup = tabulation.tabulated.setup;
    TableBlock& tables = tabulation.tables;
    const Settings& settings = tabulation.settings;
    const std::size_t material_count = tabulation.media.size();
    const bool has_fine = std::ranges::any_of(tabulation.media, &UsedMedium::is_fine);
    const double lowest_mev = (has_fine ? settings.fine : settings.coarse).cutoff_mev;
    const auto rows = [&](unsigned per_octave) { return energy_rows(lowest_mev, settings.highest_mev, per_octave); };
    setup.stopping = tables.reserve(material_count << LEG_BITS);
    if (settings.physics.dose_to_water) setup.water_ratios = tables.reserve(material_count << LEG_BITS);
    setup.deflections = tables.reserve(rows(8), 4 * material_count, TAIL_WIDTH);
    setup.hard_collisions = tables.reserve(rows(32), 2 * material_count, ROW_WIDTH);
    setup.bremsstrahlung = tables.reserve(rows(4), material_count, BREMSSTRAHLUNG_WIDTH);
    // Close to the cutoff, asking would cost more than the one leg that it saves.
    if (const double trapped_mev = std::min(settings.trapped_mev, settings.highest_mev);
        trapped_mev > 1.5 * lowest_mev) {
        setup.trapped_mev = static_cast<float>(trapped_mev);
        setup.reaches = tables.reserve(energy_rows(lowest_mev, trapped_mev, 32), material_count, 1);
    }
}

/// The most tentative hard collisions for each MeV of soft loss, by step class and charge.
using CollisionRates = std::array<std::array<double, 2>, STEP_CLASS_COUNT>;

double gap_mev(double collisions_per_mev) { return 1 / std::max(collisions_per_mev, 1e-6); }

kernels::Zone zone_of(const Stepping& stepping, const CollisionRates& rates) {
    const auto step_class = [&](std::size_t index) {
        const double hinge_log = stepping.hinge_log * relative_steps[index];
        return kernels::StepClass{.hinge_log = static_cast<float>(hinge_log),
                                  .hinge_keep = static_cast<float>(portable::exp(-hinge_log)),
                                  .electron_gap_mev = static_cast<float>(gap_mev(rates[index][0])),
                                  .positron_gap_mev = static_cast<float>(gap_mev(rates[index][1]))};
    };
    return {.cutoff_mev = static_cast<float>(stepping.cutoff_mev),
            .step_offset_mev = static_cast<float>(stepping.step_offset_mev),
            .light = step_class(0),
            .middling = step_class(1),
            .heavy = step_class(2)};
}

}  // namespace

void tabulate_electrons(Tabulation& tabulation) {
    reserve_tables(tabulation);
    std::vector<std::optional<VariantTables>> variants(2 * tabulation.media.size());
    std::vector<double> most_per_mev(variants.size());
    for_each_index(variants.size(), [&](std::size_t variant) {
        VariantTables& tables = variants[variant].emplace(tabulation, variant);
        tables.write_stopping();
        if (particle_of(variant) == Particle::electron) tables.write_reaches();
        tables.write_deflections();
        tables.find_spectra();
        most_per_mev[variant] = tables.find_hard_collisions();
    });

    CollisionRates coarse{};
    CollisionRates fine{};
    const auto shared_rate = [&](std::size_t variant) -> double& {
        const UsedMedium& medium = tabulation.media[variant / 2];
        return (medium.is_fine ? fine : coarse)[medium.step_class][variant % 2];
    };
    for (std::size_t variant = 0; variant < variants.size(); ++variant)
        shared_rate(variant) = std::max(shared_rate(variant), most_per_mev[variant]);
    for (std::size_t variant = 0; variant < variants.size(); ++variant)
        variants[variant]->write_hard_collisions(gap_mev(shared_rate(variant)));
    tabulation.tabulated.setup.coarse = zone_of(tabulation.settings.coarse, coarse);
    tabulation.tabulated.setup.fine = zone_of(tabulation.settings.fine, fine);
}

}  // namespace bitdose::tables
