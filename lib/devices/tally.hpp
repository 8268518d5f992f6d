// The exact sums that a device hands back, in quanta.
#pragma once

#include <cstdint>

#include "model/zeroed_array.hpp"

namespace bitdose::devices {

__extension__ using Uint128 = unsigned __int128;

struct Ledger {
    Uint128 emitted = 0;
    Uint128 deposited = 0;
    Uint128 escaped = 0;
    Uint128 roulette_removed = 0;
    Uint128 roulette_added = 0;

    bool operator==(const Ledger&) const = default;
    Ledger& operator+=(const Ledger& other) {
        emitted += other.emitted;
        deposited += other.deposited;
        escaped += other.escaped;
        roulette_removed += other.roulette_removed;
        roulette_added += other.roulette_added;
        return *this;
    }
};

struct Tally {
    ZeroedArray<std::uint64_t> sums;  ///< by cell
    ZeroedArray<Uint128> squares;     ///< by cell, the sum of each batch's sum squared; empty for a slice
    Ledger ledger;
};

}  // namespace bitdose::devices
