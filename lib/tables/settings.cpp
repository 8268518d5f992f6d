#include "tables/settings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "model/delivery_steps.hpp"
#include "physics/constants.hpp"
#include "support/portable_math.hpp"
#include "tables/beam_width.hpp"
#include "tables/fine_zone.hpp"
#include "tables/source_summary.hpp"
#include "tables/tabulated_job.hpp"

namespace bitdose::tables {
namespace {

/// The thinnest voxel side, in millimetres of water where the whole phantom is lighter than water.
double resolution_mm(const model::Grid& grid) {
    double thinnest_mm = std::numeric_limits<double>::infinity();
    for (const model::Axis& axis : grid.axes)
        for (std::size_t index = 0; index < axis.count(); ++index)
            thinnest_mm = std::min(thinnest_mm, axis.width_mm(index));
    float densest_g_cm3 = 0;
    for (const float density_g_cm3 : grid.densities_g_cm3) {
        densest_g_cm3 = std::max(densest_g_cm3, density_g_cm3);
        if (densest_g_cm3 >= 1) return thinnest_mm;
    }
    return thinnest_mm * densest_g_cm3;
}

/// Such as lead or gold, which send most slow electrons back.
bool has_heavy_metal(const model::Job& job) {
    constexpr double heavy_atomic_number = 40;
    for (std::size_t index = 0; index < job.materials.size(); ++index) {
        const model::Material& material = job.materials[index];
        const double mean_atomic_number = std::inner_product(
            material.mass_fractions.begin(), material.mass_fractions.end(), material.atomic_numbers.begin(), 0.0);
        if (mean_atomic_number > heavy_atomic_number && std::ranges::count(job.grid->materials, index) > 0) return true;
    }
    return false;
}

/// An electron of 200 keV goes 0.45 mm in water, and range goes as energy to the 5/3: the cutoff keeps that share of
/// a voxel. Slow beams need more of their path followed than that, and so does backscatter from heavy metal.
double default_electron_cutoff_mev(const model::Job& job, const SourceSummary& sources, double resolution_mm) {
    double cutoff_mev =
        0.2 * portable::pow(std::min(has_heavy_metal(job) ? resolution_mm / 3 : resolution_mm, 1.0), 0.6);
    const double for_photons_mev =
        std::min(sources.slowest_photon_mev / 2, std::max(sources.slowest_photon_mev / 8, 0.05));
    cutoff_mev = std::min({cutoff_mev, sources.slowest_charged_mev / 10, for_photons_mev});
    // The lower it is, the less the fine zone's border shows, and the better slow electrons leave a narrow field.
    if (has_gas(*job.grid) || sources.narrowest_mm < narrow_field_mm) cutoff_mev = std::min(cutoff_mev, 0.1);
    return std::max(cutoff_mev, 0.01);
}

/// A step takes a tenth of the energy plus six times the cutoff, within the limits that docs/methods/transport.md
/// explains.
Stepping stepping_for(const SourceSummary& sources, double resolution_mm, double cutoff_mev, double step_scale) {
    constexpr double water_mev_per_mm = 0.2;
    constexpr double longest_beam_step_mm = 4;
    const double beam_mev = sources.highest_charged_mev;
    // Under a slanting beam, the first step or two decide who leaves through the surface.
    const double slant = sources.has_slanting_charged ? 0.5 : 1;
    double offset_mev = 6 * cutoff_mev;

    // Fine voxels shorten all steps. So does a narrow beam, whose spread comes from its first few deflections.
    const double longest_mev =
        water_mev_per_mm * std::clamp(sources.narrowest_charged_mm / 2, resolution_mm, 10 * resolution_mm);
    double hinge_log = longest_mev / (std::max(beam_mev, sources.highest_photon_mev) + offset_mev);
    if (const double slow_mev = sources.slowest_charged_mev; std::isfinite(slow_mev)) {
        // And a slow one. Over one transport path in water, an electron loses about 0.43 (p beta c)^2 per MeV; this is
        // 3.5% of that.
        const double p_beta_mev =
            slow_mev * (slow_mev + 2 * physics::electron_mass_mev) / (slow_mev + physics::electron_mass_mev);
        hinge_log = std::min(hinge_log, slant * 0.015 * p_beta_mev * p_beta_mev / (slow_mev + offset_mev));
    }
    // In a field that is narrow beside the electrons' range, most of the dose depends on how they leave it.
    hinge_log = std::clamp(hinge_log, 0.01, sources.narrowest_mm < narrow_field_mm ? 0.05 : 0.1);

    // A fast beam's sharp edges need its first steps short, but not its last.
    const double last_mev = hinge_log * (cutoff_mev + offset_mev);
    const double first_mev = std::max(slant * water_mev_per_mm * longest_beam_step_mm, 2 * last_mev);
    if (sources.is_charged() && hinge_log * (beam_mev + offset_mev) > first_mev) {
        hinge_log = (first_mev - last_mev) / (beam_mev - cutoff_mev);
        offset_mev = last_mev / hinge_log - cutoff_mev;
    }
    return {.cutoff_mev = cutoff_mev, .hinge_log = step_scale * hinge_log, .step_offset_mev = offset_mev};
}

/// Into how many parts a primary photon of the mean weight splits. That spreads the cost of its source, which only a
/// linac's makes worth while, and leaves the more. Parts that collide in one voxel add noise, so coarse voxels take
/// fewer.
double parts_per_ray(const model::Job& job) {
    const double coarsest_mm = coarsest_side_mm(*job.grid);
    double parts = 16;
    for (const model::Source& source : job.sources) {
        const auto* linac = std::get_if<model::LinacSource>(&source.shape);
        if (linac == nullptr || linac->delivery->head.emitters.front().spectrum.particle != model::Particle::photon)
            return 1;
        parts = std::min(parts, (linac->delivery->head.layers.empty() ? 10 : 40) / coarsest_mm);
    }
    return std::max(parts, 1.0);
}

/// The dose of a photon's collision falls with its energy, and the cost hardly does. Where the fastest particles are
/// light, they stay so: the quantum leaves room only for a few times the heaviest history's energy.
kernels::Weights weights_for(const SourceSummary& sources, double parts_per_ray) {
    const double mean_part = sources.mean_weight / parts_per_ray;
    const double most_of_fast =
        sources.highest_weighted_mev / std::max(sources.highest_charged_mev, sources.highest_photon_mev);
    const double slow_mev = std::min(0.6 * sources.mean_weighted_mev / sources.mean_weight, 1.4);
    return {.of_fast = static_cast<float>(std::min(mean_part, most_of_fast / parts_per_ray)),
            .times_mev = static_cast<float>(mean_part * slow_mev),
            .of_slow = static_cast<float>(12 * mean_part)};
}

/// The energy of an electron whose range is a third of a voxel. Few faster ones lie that far from every face.
double trapped_mev(double resolution_mm) { return 0.2 * portable::pow(std::min(resolution_mm / 3, 2.0) / 0.45, 0.6); }

/// A stream would have to be read, and a source by mass is tied to the job's own voxels.
bool suits_a_pilot(const model::Source& source) {
    const auto* volume = std::get_if<model::Volume>(&source.shape);
    return !std::holds_alternative<model::StreamedParticles>(source.shape) && (volume == nullptr || !volume->by_mass);
}

}  // namespace

Settings settings_for(const model::Job& job) {
    const SourceSummary sources = summarise(job);
    const double resolution = resolution_mm(*job.grid);
    const double source_mev = std::max(sources.highest_charged_mev, sources.highest_photon_mev);
    const double slowest_mev = std::min(sources.slowest_charged_mev, sources.slowest_photon_mev);

    Settings settings{.physics = job.physics};
    model::Physics& physics = settings.physics;
    if (physics.electron_cutoff_mev == 0)
        physics.electron_cutoff_mev = default_electron_cutoff_mev(job, sources, resolution);
    if (physics.photon_cutoff_mev == 0) physics.photon_cutoff_mev = std::clamp(slowest_mev / 20, 0.001, 0.03);

    settings.highest_mev = source_mev + (sources.has_positrons ? 2 * physics::electron_mass_mev : 0);
    int exponent = 0;
    std::frexp(sources.highest_weighted_mev, &exponent);
    settings.quantum_mev = std::ldexp(1.0, exponent - history_bits);

    // An electron of 20 keV crosses 8 mm of air.
    const double gas_cutoff_mev = std::min(physics.electron_cutoff_mev, std::clamp(source_mev / 20, 0.01, 0.02));
    settings.coarse = stepping_for(sources, resolution, physics.electron_cutoff_mev, physics.step_scale);
    settings.fine = stepping_for(sources, resolution, gas_cutoff_mev, physics.step_scale);

    if (physics.variance_reduction) {
        // Where each channel has as many histories, each column counts by itself, and their number sets the time.
        const bool seeks_one_dose = !job.channels || !job.channels->even_histories;
        settings.parts_per_ray = seeks_one_dose ? parts_per_ray(job) : 1;
        settings.weights = weights_for(sources, settings.parts_per_ray);
        // Dose to water depends on the energy at each step of the path.
        if (!physics.dose_to_water) settings.trapped_mev = trapped_mev(resolution);
        settings.has_pilot = seeks_one_dose && !sources.is_charged() && !(job.channels && job.channels->row_map) &&
                             std::ranges::all_of(job.sources, suits_a_pilot);
    }
    return settings;
}

model::Physics resolved_physics(const model::Job& job) { return settings_for(job).physics; }

}  // namespace bitdose::tables
