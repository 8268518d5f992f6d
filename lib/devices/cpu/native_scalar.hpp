// One lane.
#pragma once

#include <cstdint>

namespace bitdose::devices::cpu::BITDOSE_TARGET::native {

inline constexpr std::uint32_t lane_count = 1;
using Floats = float;
using Words = std::uint32_t;
using Truths = bool;

inline Floats splat(float value) { return value; }
inline Words splat(std::uint32_t value) { return value; }

inline Truths less(Floats a, Floats b) { return a < b; }
inline Truths less_equal(Floats a, Floats b) { return a <= b; }
inline Truths equal(Floats a, Floats b) { return a == b; }
inline Truths less(Words a, Words b) { return a < b; }
inline Truths equal(Words a, Words b) { return a == b; }
inline Truths both(Truths a, Truths b) { return a && b; }
inline Truths either(Truths a, Truths b) { return a || b; }
inline Truths negated(Truths a) { return !a; }
inline std::uint32_t lane_bits(Truths a) { return a ? 1 : 0; }
inline Floats blend(Truths first, Floats a, Floats b) { return first ? a : b; }
inline Words blend(Truths first, Words a, Words b) { return first ? a : b; }
inline Floats lesser(Floats a, Floats b) { return a < b ? a : b; }
inline Floats greater(Floats a, Floats b) { return a > b ? a : b; }

#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
inline Floats fused(Floats a, Floats b, Floats c) { return __builtin_fmaf(a, b, c); }
#else
/// The product is exact in double. The sum is rounded to odd, after which rounding to float is correct
/// (Boldo and Melquiond, IEEE Trans. Comput. 57, 462).
inline Floats fused(Floats a, Floats b, Floats c) {
    const double product = static_cast<double>(a) * b;
    const double sum = product + c;
    const double c_part = sum - product;
    const double error = (product - (sum - c_part)) + (c - c_part);
    auto bits = __builtin_bit_cast(std::uint64_t, sum);
    if (error != 0 && (bits & 1U) == 0) bits = (error > 0) == (sum > 0) ? bits + 1 : bits - 1;
    return static_cast<float>(__builtin_bit_cast(double, bits));
}
#endif

inline Floats root(Floats x) { return __builtin_sqrtf(x); }
inline Floats to_floats(Words x) { return static_cast<float>(static_cast<std::int32_t>(x)); }
inline Words to_words(Floats x) { return static_cast<Words>(static_cast<std::int32_t>(x)); }
inline Words mul_high(Words a, Words b) { return static_cast<Words>(std::uint64_t{a} * b >> 32U); }
inline Words gather(const std::uint32_t* table, Words index) { return table[index]; }

inline void gather_rows(const std::uint32_t* table, Words index, Floats* columns) {
    __builtin_memcpy(columns, table + index, 4 * sizeof(float));
}

struct Packer {
    explicit Packer(Truths /*kept*/) {}
    static Words pack(Words values) { return values; }
};

}  // namespace bitdose::devices::cpu::BITDOSE_TARGET::native
