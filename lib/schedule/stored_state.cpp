#include "schedule/stored_state.hpp"

#include <algorithm>
#include <cstring>

#include "model/job_hash.hpp"
#include "model/particle_stream.hpp"
#include "schedule/settings_fields.hpp"
#include "schedule/state_bytes.hpp"

namespace bitdose::schedule {
namespace {

constexpr std::array<std::uint8_t, 8> magic{'b', 'i', 't', 'd', 'o', 's', 'e', 0};

/// Format 2 is that of a job with channels.
constexpr std::uint32_t latest_format = 2;

std::uint32_t format_of(const State& state) { return state.scoring ? 2 : 1; }

/// Of the arrays that are stored.
const CellLayout& stored_layout(const State& state) { return state.scoring ? state.scoring->layout : state.layout; }

/// A merge only adds sums, by batches that have been the same since this version.
constexpr std::uint32_t earliest_physics_of_parts = 2;

template <class Archive, class AnyStageSums>
void transfer_sums(Archive& archive, AnyStageSums& sums) {
    auto& whole = sums.whole;
    archive.values(whole.histories, whole.whole_batches, whole.tally.ledger);
    if (whole.histories != 0) {
        archive.array(whole.tally.sums);
        archive.array(whole.tally.squares);
    }
    archive.list(sums.open, [&](auto& open) {
        archive.values(open.histories, open.tally.ledger);
        archive.array(open.tally.sums);
    });
}

template <class Archive, class AnyState>
void transfer_channels(Archive& archive, AnyState& state) {
    const auto transfer_column = [&](auto& column) {
        archive.values(column.channel, column.histories);
        archive.entries(column.entries);
    };
    archive.list(state.columns, transfer_column);
    archive.list(state.stage_columns.closed, transfer_column);
    archive.values(state.stage_columns.ledger);
    archive.list(state.stage_columns.open, [&](auto& sums) { transfer_sums(archive, sums); });
}

/// The format after its header, for a StateWriter and a const State or for a StateReader and a new one.
template <class Archive, class AnyState>
void transfer_body(Archive& archive, AnyState& state) {
    for_each_field<Settings>([&](const auto& field) { archive.values(state.settings.*field.member); });
    archive.values(state.quantum_mev, state.uncertainty_percent, state.elapsed_s);
    archive.list(state.shares, [&](auto& share) {
        archive.string(share.id);
        archive.string(share.name);
        archive.string(share.failure);
        archive.values(share.histories, share.audited_histories, share.busy_s);
    });

    archive.values(state.totals.histories, state.totals.ledger);
    if (state.totals.histories != 0 && !state.scoring) {
        archive.array(state.totals.sums);
        archive.array(state.totals.variances);
    }

    archive.values(state.stage.first_round, state.stage.histories);
    if (state.scoring)
        transfer_channels(archive, state);
    else
        transfer_sums(archive, state.stage_sums);
}

/// Returns the size without the checksum.
std::size_t write_state(std::uint8_t* bytes, const State& state, StoredKind kind) {
    StateWriter writer(bytes, stored_layout(state));
    writer.values(magic, format_of(state), state.physics_version);
    writer.string(BITDOSE_RELEASE);
    writer.values(kind, state.job_hash);
    transfer_body(writer, state);
    return writer.size();
}

model::Hash checksum(std::span<const std::uint8_t> bytes) {
    model::Hasher hasher;
    hasher.add_bytes(std::as_bytes(bytes));
    return hasher.hash();
}

std::string name_of(StoredKind kind) { return kind == StoredKind::part ? "part" : "checkpoint"; }

/// Returns what lies between the magic and the checksum.
std::span<const std::uint8_t> checked_content(std::string_view field, std::span<const std::uint8_t> bytes,
                                              StoredKind kind) {
    if (bytes.size() < magic.size() || !std::equal(magic.begin(), magic.end(), bytes.begin())) {
        throw BadInput(field, "it is not a bitdose " + name_of(kind) + ", or its start is damaged");
    }
    if (bytes.size() >= magic.size() + sizeof(model::Hash)) {
        const auto covered = bytes.first(bytes.size() - sizeof(model::Hash));
        const model::Hash expected = checksum(covered);
        if (std::memcmp(&expected, &bytes[covered.size()], sizeof expected) == 0) return covered.subspan(magic.size());
    }
    throw BadInput(field, "the " + name_of(kind) + " is damaged or cut short: its checksum is wrong");
}

/// Returns the physics version.
std::uint32_t read_header(StateReader& reader, std::string_view field, StoredKind kind, const model::Hash& job_hash) {
    const auto stored_format = reader.next<std::uint32_t>();
    const auto stored_physics = reader.next<std::uint32_t>();
    std::string release;
    reader.string(release);
    const std::string subject = "the " + name_of(kind);
    if (stored_format < 1 || stored_format > latest_format) {
        throw BadInput(field, subject + " has format " + to_text(stored_format) + ", written by bitdose " + release +
                                  "; this release reads formats up to " + to_text(latest_format));
    }
    const std::uint32_t earliest_physics =
        kind == StoredKind::part ? earliest_physics_of_parts : tables::physics_version;
    if (stored_physics < earliest_physics || stored_physics > tables::physics_version) {
        throw BadInput(field, subject + " has physics version " + to_text(stored_physics) + ", and this release has " +
                                  to_text(tables::physics_version) + "; use bitdose " + release + ", which wrote it");
    }
    const auto stored_kind = reader.next<StoredKind>();
    if (stored_kind != kind) throw BadInput(field, "it is a " + name_of(stored_kind) + ", not a " + name_of(kind));
    const auto stored_job = reader.next<model::Hash>();
    if (stored_job != job_hash) {
        const bool is_earlier = stored_physics != tables::physics_version;
        throw BadInput(field, subject + " belongs to another job, with the hash " + stored_job.hex() + ", not " +
                                  job_hash.hex() + (is_earlier ? "; bitdose " + release + " wrote it" : ""));
    }
    return stored_physics;
}

bool has_sound_counts(const State& state, const model::Job& job) {
    const Settings& settings = state.settings;
    if (!is_within(settings.histories, limits::histories)) return false;
    if (settings.part < 1 || settings.part > settings.part_count) return false;
    if (state.totals.histories > settings.histories) return false;
    if (state.stage.histories > settings.histories - state.totals.histories) return false;
    return state.stage.histories == 0 ? state.totals.histories != 0 : state.stage.histories >= least_histories(job);
}

bool are_sound(const StageSums& sums, const Stage& stage) {
    return std::ranges::all_of(sums.open, [&](const auto& open) {
        return open.first < stage.batch_count() && open.second.histories < stage.batch(open.first).size();
    });
}

bool is_sound(const model::Column& column, const model::Scoring& scoring) {
    std::size_t least_cell = 0;
    for (const model::ColumnEntry& entry : column.entries.span()) {
        if (entry.cell < least_cell || entry.cell >= scoring.masses_mg.size() || scoring.masses_mg[entry.cell] == 0)
            return false;
        if (!(entry.sum > 0 && entry.variance >= 0)) return false;
        least_cell = entry.cell + 1;
    }
    return column.channel < scoring.channels.size() && column.histories != 0;
}

bool has_sound_channels(const State& state) {
    const std::size_t count = state.scoring->channels.size();
    if (state.columns.size() != (state.totals.histories == 0 ? 0 : count)) return false;
    const auto is_whole = [&](const model::Column& column) { return is_sound(column, *state.scoring); };
    const auto is_open = [&](const auto& open) {
        return open.first < count && state.stage.division && are_sound(open.second, state.stage);
    };
    return std::ranges::all_of(state.columns, is_whole) && std::ranges::all_of(state.stage_columns.closed, is_whole) &&
           std::ranges::all_of(state.stage_columns.open, is_open);
}

bool has_sound_sums(const State& state, StoredKind kind) {
    if (!are_sound(state.stage_sums, state.stage) || (state.scoring && !has_sound_channels(state))) return false;
    const std::uint64_t share = state.settings.share_of(state.stage).size();
    return kind == StoredKind::part ? state.stage_histories() == share : state.stage_histories() <= share;
}

}  // namespace

StateEncoder::StateEncoder(const State& state, StoredKind kind)
    : state_(state), kind_(kind), byte_count_(write_state(nullptr, state, kind) + sizeof(model::Hash)) {}

void StateEncoder::write(std::span<std::uint8_t> bytes) const {
    const std::size_t covered = write_state(bytes.data(), state_, kind_);
    const model::Hash hash = checksum(bytes.first(covered));
    std::memcpy(&bytes[covered], &hash, sizeof hash);
}

State decode_state(std::string_view field, std::span<const std::uint8_t> bytes, StoredKind kind,
                   const model::Job& job) {
    State state;
    state.job_hash = model::job_hash(job);
    state.layout = layout_of(*job.grid);
    state.stage.paging = model::paging_of(job.sources);
    state.scoring = model::scoring_of(job);
    StateReader reader(field, checked_content(field, bytes, kind), stored_layout(state));
    state.physics_version = read_header(reader, field, kind, state.job_hash);
    transfer_body(reader, state);
    reader.require(reader.is_at_end() && has_sound_counts(state, job));
    state.stage.divide(state.scoring.get(), state.settings.uncertainty_percent);
    reader.require(has_sound_sums(state, kind));
    if (!state.columns.empty()) in_own_arena(1, [&] { sum_columns(state.totals, state.columns, *state.scoring, job); });
    return state;
}

void require_same_settings(std::string_view field, const Settings& stored, const Settings& expected) {
    for_each_field<Settings>([&](const auto& setting) {
        if (stored.*setting.member == expected.*setting.member) return;
        throw BadInput(field, "it belongs to another run, with " + std::string(setting.name) + " " +
                                  to_text(stored.*setting.member) + ", not " + to_text(expected.*setting.member));
    });
}

}  // namespace bitdose::schedule
