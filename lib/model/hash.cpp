#include "model/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cinttypes>
#include <cstdio>

namespace bitdose::model {

std::string Hash::hex() const {
    std::array<char, 33> digits{};
    static_cast<void>(std::snprintf(digits.data(), digits.size(), "%016" PRIx64 "%016" PRIx64, high, low));
    return digits.data();
}

struct Hasher::State {
    XXH3_state_t xxh3;
};

Hasher::Hasher() : state_(std::make_unique<State>()) { XXH3_128bits_reset(&state_->xxh3); }

Hasher::~Hasher() = default;

void Hasher::add_bytes(std::span<const std::byte> bytes) {
    if (!bytes.empty()) XXH3_128bits_update(&state_->xxh3, bytes.data(), bytes.size());
}

Hash Hasher::hash() const {
    const XXH128_hash_t digest = XXH3_128bits_digest(&state_->xxh3);
    return {digest.low64, digest.high64};
}

}  // namespace bitdose::model
