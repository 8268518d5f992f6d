// The sources as the kernels read them.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "model/patches.hpp"
#include "support/errors.hpp"
#include "support/portable_math.hpp"
#include "tables/linac_tables.hpp"
#include "tables/mass_tables.hpp"
#include "tables/pages.hpp"
#include "tables/source_summary.hpp"
#include "tables/stretches.hpp"
#include "tables/tabulation.hpp"

namespace bitdose::tables {
namespace {

void set(float (&components)[3], const Vector& vector) { std::ranges::transform(vector, components, without_crumbs); }

/// Where the bins of each histogram lie, by its edges and weights. Thousands of sources may have the same one.
using Histograms =
    std::map<std::pair<std::vector<double>, std::vector<double>>, std::tuple<unsigned, unsigned, unsigned>>;

class SourceTables {
public:
    SourceTables(Tabulation& tabulation, LinacTables& linacs, MassTables& masses, Histograms& histograms,
                 kernels::Source& source)
        : tables_(tabulation.tables),
          grid_(*tabulation.job.grid),
          linacs_(linacs),
          masses_(masses),
          histograms_(histograms),
          source_(source) {}

    void operator()(const model::Beam& beam) {
        describe(beam.spectrum);
        source_.shape = SHAPE_BEAM;
        set(source_.origin, from_corner(grid_, beam.centre_mm));
        set(source_.x_axis, beam.x_axis);
        set(source_.y_axis, beam.y_axis);
        set(source_.axis, beam.source_distance_mm > 0 ? beam.axis : beam.direction);
        const double half_x_mm = beam.field_mm[0] / 2;
        const double half_y_mm = beam.field_mm[1] / 2;
        source_.half_x_mm = without_crumbs(half_x_mm);
        source_.half_y_mm = without_crumbs(half_y_mm);
        source_.spot_x_mm = without_crumbs(beam.spot_sigma_mm[0]);
        source_.spot_y_mm = without_crumbs(beam.spot_sigma_mm[1]);
        source_.strip_count = strips_across(beam.field_mm[0]);
        if (beam.source_distance_mm == 0) return;

        const double distance_mm = std::max(beam.source_distance_mm, 1e-9);
        const auto sine = [&](double half_mm) {
            return half_mm / std::sqrt(half_mm * half_mm + distance_mm * distance_mm);
        };
        const double half_angle = portable::asin(sine(half_x_mm) * sine(half_y_mm));
        source_.distance_mm = static_cast<float>(distance_mm);
        source_.half_angle = without_crumbs(half_angle);
        source_.sine_x = without_crumbs(half_angle > 0 ? half_angle / sine(half_y_mm) : sine(half_x_mm));
    }

    void operator()(const model::Volume& volume) {
        describe(volume.spectrum);
        source_.shape = volume.by_mass ? SHAPE_MASS : SHAPE_BOX;
        set(source_.origin, from_corner(grid_, volume.min_mm));
        set(source_.axis, {volume.max_mm[0] - volume.min_mm[0], volume.max_mm[1] - volume.min_mm[1],
                           volume.max_mm[2] - volume.min_mm[2]});
        if (volume.by_mass) masses_.describe(source_, volume);
    }

    void operator()(const model::ParticleList& list) {
        source_.shape = SHAPE_LIST;
        source_.item_count = static_cast<std::uint32_t>(list.particles->size());
        source_.items = tables_.reserve(list.particles->size() * LISTED_WIDTH);
        write_listed(tables_.words(source_.items, list.particles->size() * LISTED_WIDTH), *list.particles, grid_,
                     weight_per_history(list));
    }

    /// The Pager does the rest.
    void operator()(const model::StreamedParticles& /*streamed*/) { source_.shape = SHAPE_LIST; }

    void operator()(const model::LinacSource& linac) {
        describe(linac.delivery->head.emitters[linac.emitter].spectrum);
        linacs_.describe(source_, linac);
    }

private:
    void describe(const model::Spectrum& spectrum) {
        source_.species = species_of(spectrum.particle);
        if (spectrum.weights.empty()) {
            source_.energy_mev = static_cast<float>(spectrum.energy_mev);
            source_.energy_sigma_mev = without_crumbs(spectrum.energy_sigma_mev);
            return;
        }
        const auto [histogram, is_new] = histograms_.try_emplace({spectrum.edges_mev, spectrum.weights});
        if (is_new) histogram->second = write_histogram(spectrum);
        std::tie(source_.bin_count, source_.bin_starts, source_.bins) = histogram->second;
    }

    Histograms::mapped_type write_histogram(const model::Spectrum& spectrum) {
        const std::vector<Stretch> bins = stretches_of(spectrum.weights);
        const std::uint32_t starts = write_starts(tables_, bins);
        const std::uint32_t first = tables_.reserve(ROW_WIDTH * bins.size());
        std::size_t offset = first;
        for (const Stretch& bin : bins) {
            const double low_mev = spectrum.edges_mev[bin.index];
            const double high_mev = spectrum.edges_mev[bin.index + 1];
            tables_.store(offset, rows::SpectrumBin{
                                      .first_word = std::bit_cast<rows::Real>(bin.first),
                                      .low_mev = low_mev,
                                      .mev_per_two_words = 2 * (high_mev - low_mev) / static_cast<double>(bin.length),
                                      .high_mev = high_mev});
            offset += ROW_WIDTH;
        }
        return {static_cast<std::uint32_t>(bins.size()), starts, first};
    }

    TableBlock& tables_;
    const model::Grid& grid_;
    LinacTables& linacs_;
    MassTables& masses_;
    Histograms& histograms_;
    kernels::Source& source_;
};

}  // namespace

void tabulate_sources(Tabulation& tabulation) {
    const model::Job& job = tabulation.job;
    std::vector<kernels::Source>& sources = tabulation.tabulated.sources;
    LinacTables linacs(tabulation);
    MassTables masses(tabulation);
    Histograms histograms;
    std::map<std::size_t, kernels::Source> emitters;  // which many channels may share
    const auto described = [&](const model::ChannelMember& member) {
        kernels::Source source{};
        const auto& shape = job.sources[member.source].shape;
        if (!emitters.contains(member.source))
            std::visit(SourceTables(tabulation, linacs, masses, histograms, source), shape);
        if (const auto* linac = std::get_if<model::LinacSource>(&shape)) {
            source = emitters.try_emplace(member.source, source).first->second;
            linacs.write_patches(source, std::span(*linac->patches).subspan(member.first_patch, member.patch_count));
        }
        return source;
    };

    std::vector<std::uint32_t> starts{0};
    for (const model::Channel& channel : model::channels_of(job)) {
        std::vector<double> weights(channel.members.size());
        std::ranges::transform(channel.members, weights.begin(), &model::ChannelMember::weight);
        for (const Stretch& stretch : stretches_of(weights)) {
            give_stretch(sources.emplace_back(described(channel.members[stretch.index])), stretch);
            tabulation.source_indices.push_back(channel.members[stretch.index].source);
        }
        starts.push_back(static_cast<std::uint32_t>(sources.size()));
    }
    if (sources.empty()) throw BadInput("source", "no channel emits anything: each has no area or no monitor units");
    const std::uint32_t offset = tabulation.tabulated.setup.channel_sources = tabulation.tables.reserve(starts.size());
    std::ranges::copy(starts, tabulation.tables.words(offset, starts.size()).begin());
}

}  // namespace bitdose::tables
