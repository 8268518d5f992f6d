// Checkpoints and parts as bytes. docs/methods/scheduling.md gives the format.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "schedule/state.hpp"

namespace bitdose::schedule {

enum class StoredKind : std::uint32_t { checkpoint = 1, part = 2 };

/// Lays a state out for storing. The state must not change while this lives. Runs its loops in the caller's arena.
class StateEncoder {
public:
    StateEncoder(const State& state, StoredKind kind);

    [[nodiscard]] std::size_t byte_count() const { return byte_count_; }
    void write(std::span<std::uint8_t> bytes) const;

private:
    const State& state_;
    StoredKind kind_;
    std::size_t byte_count_;
};

/// Throws BadInput, in the name of `field`, for bytes that are damaged, of another kind, or of another job or a later
/// format; and for another physics version, unless they are a part of an earlier one.
State decode_state(std::string_view field, std::span<const std::uint8_t> bytes, StoredKind kind, const model::Job& job);

/// Throws BadInput, in the name of `field`, naming the first setting that differs.
void require_same_settings(std::string_view field, const Settings& stored, const Settings& expected);

}  // namespace bitdose::schedule
