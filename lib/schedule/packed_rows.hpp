// Arrays by cell, stored row by row: one byte for a width, then the low `width` bytes of each voxel's value.
// That halves a typical tally, and a row without dose takes one byte.
#pragma once

#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "devices/tally.hpp"
#include "schedule/parallel.hpp"

namespace bitdose::schedule {

template <class Value>
std::uint8_t packed_width(const Value* cells, const Row& row) {
    devices::Uint128 all_bits = 0;
    for (std::size_t x = 0; x < row.length; ++x) {
        devices::Uint128 bits = 0;
        std::memcpy(&bits, &cells[row.first_cell + x], sizeof(Value));
        all_bits |= bits;
    }
    std::uint8_t width = 0;
    for (; all_bits != 0; all_bits >>= 8U) ++width;
    return width;
}

/// Where each block of rows begins, and where the last one ends.
template <class Value>
std::vector<std::size_t> packed_offsets(const Value* cells, const Rows& rows) {
    std::vector<std::size_t> offsets(rows.block_count() + 1);
    for_each_index(rows.block_count(), [&](std::size_t block) {
        std::size_t size = 0;
        rows.visit_block(block, [&](const Row& row) { size += 1 + row.length * packed_width(cells, row); });
        offsets[block + 1] = size;
    });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
}

template <class Value>
void pack_rows(std::uint8_t* bytes, const Value* cells, const Rows& rows, std::span<const std::size_t> offsets) {
    for_each_index(rows.block_count(), [&](std::size_t block) {
        std::uint8_t* next = bytes + offsets[block];
        rows.visit_block(block, [&](const Row& row) {
            const std::uint8_t width = packed_width(cells, row);
            *next++ = width;
            for (std::size_t x = 0; width != 0 && x < row.length; ++x, next += width) {
                std::memcpy(next, &cells[row.first_cell + x], width);
            }
        });
    });
}

/// `packed` follows the row's width, and `cells` start as zeros.
template <class Value>
void unpack_row(Value* cells, const Row& row, std::span<const std::uint8_t> packed) {
    const std::size_t width = packed.size() / row.length;
    for (std::size_t x = 0; width != 0 && x < row.length; ++x) {
        std::memcpy(&cells[row.first_cell + x], &packed[x * width], width);
    }
}

}  // namespace bitdose::schedule
