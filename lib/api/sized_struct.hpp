// Structs that begin with their size, so that programs and the library may be of different releases.
// A field that is appended later must mean "as before" when it is 0.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>

#include "api/boundary.hpp"

namespace bitdose::api {

inline constexpr model::Range struct_size{16, 4096, "bytes"};

inline bool is_struct_size(std::uint64_t size) {
    return model::is_within(size, struct_size) && size % sizeof size == 0;
}

template <class Struct>
std::size_t checked_size(const Struct* given, std::string_view name) {
    const std::uint64_t size = required(given, name).size;
    if (!is_struct_size(size)) {
        model::refuse(std::string(name) + ".size", model::text(size) + " is not a multiple of 8 within " +
                                                       model::text(struct_size) + "; call the struct's _init function");
    }
    return size;
}

/// Fields that the caller's struct lacks keep their defaults. Fields that this release lacks must be 0.
template <class Struct>
Struct read_struct(const Struct* given, Struct defaults, std::string_view name) {
    const std::size_t size = checked_size(given, name);
    const std::size_t known = std::min(size, sizeof(Struct));
    const auto unknown = std::span(reinterpret_cast<const unsigned char*>(given), size).subspan(known);
    if (std::any_of(unknown.begin(), unknown.end(), [](unsigned char byte) { return byte != 0; })) {
        model::refuse(std::string(name) + ".size", model::text(size) +
                                                       " bytes set fields that this release, which knows " +
                                                       model::text(known) + ", does not have");
    }
    std::memcpy(&defaults, given, known);
    return defaults;
}

/// Writes `size` bytes: the fields that fit, then zeros.
template <class Struct>
void fill_struct(Struct* target, std::uint64_t size, Struct value) noexcept {
    value.size = size;
    std::memset(target, 0, size);
    std::memcpy(target, &value, std::min<std::size_t>(size, sizeof(Struct)));
}

template <class Struct>
void write_struct(Struct* target, const Struct& value, std::string_view name) {
    fill_struct(target, checked_size(target, name), value);
}

/// An absurd size is only recorded, for the next call to refuse.
template <class Struct>
void init_struct(Struct* target, std::uint64_t size, const Struct& defaults = {}) noexcept {
    if (target == nullptr) return;
    if (is_struct_size(size)) {
        fill_struct(target, size, defaults);
    } else {
        target->size = size;
    }
}

}  // namespace bitdose::api
