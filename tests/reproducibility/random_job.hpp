// Seeded random jobs, over the ranges that a job may have.
#pragma once

#include <cstdint>
#include <string>

namespace bitdose::test {

/// How many to draw: `usual` times BITDOSE_EFFORT, where that is set.
std::uint32_t random_job_count(std::uint32_t usual);

/// A job file's text. Each axis has from `least_voxels` to a dozen more.
std::string random_job(std::uint32_t seed, std::uint32_t least_voxels = 1);

}  // namespace bitdose::test
