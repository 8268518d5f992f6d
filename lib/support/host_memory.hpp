// The host memory that a run may need, for the engine's check and for a reader's before it builds a grid.
// docs/methods/scheduling.md itemises it.
#pragma once

#include <cstdint>

#include "support/refusal.hpp"

namespace bitdose {

/// A cell is a voxel, or part of the layer around the voxels.
namespace bytes_per_cell {

inline constexpr std::uint64_t job_and_tables = 5 + 5 + 4;  ///< with the caller's own copy of the grid
inline constexpr std::uint64_t reducer = 12 + 24 + 8;
inline constexpr std::uint64_t each_device = 24 + 4;
inline constexpr std::uint64_t each_cpu_thread = 4;
inline constexpr std::uint64_t channels = 2 * (4 + 4);  ///< masses and rows, for the tables and for the reducer
inline constexpr std::uint64_t checkpoint = reducer;
inline constexpr std::uint64_t any_run = job_and_tables + reducer + each_device;

}  // namespace bytes_per_cell

/// The program itself, its threads and the tables of physics.
inline constexpr std::uint64_t fixed_mib = 24;

/// Throws BITDOSE_OUT_OF_MEMORY, with the field "host_memory_mib", past a limit that is not 0.
inline void require_host_memory(std::uint64_t bytes, std::uint64_t limit_mib) {
    constexpr std::uint64_t bytes_per_mib = 1U << 20U;
    const std::uint64_t needed_mib = fixed_mib + (bytes + bytes_per_mib - 1) / bytes_per_mib;
    if (limit_mib == 0 || needed_mib <= limit_mib) return;
    throw Failure(BITDOSE_OUT_OF_MEMORY, "host_memory_mib",
                  "the run may need " + to_text(needed_mib) + " MiB, and the limit is " + to_text(limit_mib));
}

}  // namespace bitdose
