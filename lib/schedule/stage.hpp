// How histories fall into batches.
#pragma once

#include <cstdint>

#include "devices/chunk.hpp"
#include "model/source.hpp"

namespace bitdose::schedule {

inline constexpr std::uint32_t batches_per_round = 32;

/// Consecutive histories, counted from the start of their stage.
struct Span {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    [[nodiscard]] std::uint64_t size() const { return end - begin; }
    bool operator==(const Span&) const = default;
};

/// The histories between two decisions on whether to stop. It is one round, unless that would overfill its batches
/// or the job has several pages. Batches are numbered through the stage, and their sizes differ by one at most.
struct Stage {
    std::uint32_t first_round = 0;
    std::uint64_t histories = 0;
    model::Paging paging{};

    [[nodiscard]] std::uint32_t round_count() const;
    [[nodiscard]] std::uint32_t batch_count() const;
    [[nodiscard]] Span batch(std::uint32_t index) const;
    [[nodiscard]] std::uint32_t batch_of(std::uint64_t history) const;

    /// One past the last history of the round that holds `history`.
    [[nodiscard]] std::uint64_t round_end(std::uint64_t history) const;

    [[nodiscard]] bool is_whole_batches(Span span) const;

    /// The span is whole batches of one round, or lies within one batch.
    [[nodiscard]] devices::Chunk chunk(Span span, std::uint64_t seed) const;
};

}  // namespace bitdose::schedule
