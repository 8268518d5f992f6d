// XXH3-128, for the hashes of jobs and doses and for checksums. It finds accidents, and is no defence against forgery.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <type_traits>

namespace bitdose::model {

static_assert(std::endian::native == std::endian::little, "hashes and stored formats are little-endian");

struct Hash {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    bool operator==(const Hash&) const = default;

    /// 32 digits, as xxh128sum prints them.
    [[nodiscard]] std::string hex() const;
};

class Hasher {
public:
    Hasher();
    ~Hasher();
    Hasher(const Hasher&) = delete;
    Hasher& operator=(const Hasher&) = delete;

    void add_bytes(std::span<const std::byte> bytes);

    /// Each value is of a type without padding.
    template <class... Values>
    void add(const Values&... values) {
        static_assert((std::is_trivially_copyable_v<Values> && ...));
        (add_bytes(std::as_bytes(std::span(&values, 1))), ...);
    }

    /// Adds the count, then the values.
    template <class Values>
    void add_list(const Values& values) {
        add(std::uint64_t{values.size()});
        add_bytes(std::as_bytes(std::span(values)));
    }

    [[nodiscard]] Hash hash() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The hash of a list, in hexadecimal.
template <class Values>
std::string hex_hash(const Values& values) {
    Hasher hasher;
    hasher.add_list(values);
    return hasher.hash().hex();
}

/// Keeps the hash of something large that no longer changes. A copy may yet change, so it starts empty.
class HashCache {
public:
    HashCache() = default;
    HashCache(const HashCache& /*other*/) {}
    HashCache& operator=(const HashCache& other) {
        if (this != &other) hash_.reset();
        return *this;
    }
    ~HashCache() = default;

    template <class Compute>
    Hash get(const Compute& compute) const {
        const std::scoped_lock lock(mutex_);
        if (!hash_) hash_ = compute();
        return *hash_;
    }

private:
    mutable std::mutex mutex_;
    mutable std::optional<Hash> hash_;
};

}  // namespace bitdose::model
