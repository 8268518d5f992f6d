// Four lanes, with 64-bit Arm's NEON.
#pragma once

#include <arm_neon.h>

#include <cstdint>

namespace bitdose::devices::cpu::BITDOSE_TARGET::native {

inline constexpr std::uint32_t lane_count = 4;
using Floats = float32x4_t;
using Words = uint32x4_t;
using Truths = uint32x4_t;

inline Floats splat(float value) { return vdupq_n_f32(value); }
inline Words splat(std::uint32_t value) { return vdupq_n_u32(value); }

inline Truths less(Floats a, Floats b) { return vcltq_f32(a, b); }
inline Truths less_equal(Floats a, Floats b) { return vcleq_f32(a, b); }
inline Truths equal(Floats a, Floats b) { return vceqq_f32(a, b); }
inline Truths less(Words a, Words b) { return vcltq_u32(a, b); }
inline Truths equal(Words a, Words b) { return vceqq_u32(a, b); }
inline Truths both(Truths a, Truths b) { return a & b; }
inline Truths either(Truths a, Truths b) { return a | b; }
inline Truths negated(Truths a) { return ~a; }
inline std::uint32_t lane_bits(Truths a) { return vaddvq_u32(a & Words{1, 2, 4, 8}); }
inline Floats blend(Truths first, Floats a, Floats b) { return vbslq_f32(first, a, b); }
inline Words blend(Truths first, Words a, Words b) { return vbslq_u32(first, a, b); }

// Not fmin and fmax, which order -0 under +0.
inline Floats lesser(Floats a, Floats b) { return blend(less(a, b), a, b); }
inline Floats greater(Floats a, Floats b) { return blend(less(b, a), a, b); }

inline Floats fused(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
inline Floats root(Floats x) { return vsqrtq_f32(x); }
inline Floats to_floats(Words x) { return vcvtq_f32_s32(vreinterpretq_s32_u32(x)); }
inline Words to_words(Floats x) { return vreinterpretq_u32_s32(vcvtq_s32_f32(x)); }

inline Words mul_high(Words a, Words b) {
    return vuzp2q_u32(vreinterpretq_u32_u64(vmull_u32(vget_low_u32(a), vget_low_u32(b))),
                      vreinterpretq_u32_u64(vmull_high_u32(a, b)));
}

inline Words gather(const std::uint32_t* table, Words index) {
    return Words{table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}

inline void gather_rows(const std::uint32_t* table, Words index, Floats* columns) {
    for (std::uint32_t column = 0; column < 4; ++column)
        columns[column] = vreinterpretq_f32_u32(gather(table + column, index));
}

/// For each set of lanes, the numbers of their bytes in order.
struct ByteOrders {
    std::uint32_t of[16][lane_count]{};

    constexpr ByteOrders() {
        for (std::uint32_t kept = 0; kept < 16; ++kept)
            for (std::uint32_t lane = 0, count = 0; lane < lane_count; ++lane)
                if ((kept >> lane & 1U) != 0) of[kept][count++] = 0x03020100U + 0x04040404U * lane;
    }
};
inline constexpr ByteOrders byte_orders;

/// Moves the kept lanes to the front.
struct Packer {
    uint8x16_t order;

    explicit Packer(Truths kept) : order(vreinterpretq_u8_u32(vld1q_u32(byte_orders.of[lane_bits(kept)]))) {}
    [[nodiscard]] Words pack(Words values) const {
        return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(values), order));
    }
};

}  // namespace bitdose::devices::cpu::BITDOSE_TARGET::native
