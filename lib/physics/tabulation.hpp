// The steps by which a job becomes a plan. Each fills its own part of the Setup and of the tables.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/setup.h"
#include "model/job.hpp"
#include "physics/medium.hpp"
#include "physics/plan.hpp"
#include "physics/settings.hpp"
#include "physics/table_block.hpp"

namespace bitdose::physics {

inline constexpr double cm_per_mm = 0.1;

/// The materials that some voxel holds, numbered afresh.
struct UsedMaterials {
    std::vector<Medium> media;
    std::vector<std::uint32_t> number_of;  ///< by the job's number
};

struct Tabulation {
    const model::Job& job;
    Settings settings;
    UsedMaterials materials;
    Plan& plan;
    TableBlock tables;
};

/// Runs the tasks, numbered from 0, on any threads, each in the strict floating-point mode.
void in_parallel(std::size_t task_count, const std::function<void(std::size_t)>& task);

/// Returns each material's step class.
std::vector<std::uint32_t> tabulate_electrons(Tabulation& tabulation);

void tabulate_field(Tabulation& tabulation);
void tabulate_photons(Tabulation& tabulation);
void lay_out_cells(Tabulation& tabulation, const std::vector<std::uint32_t>& step_classes);

/// Needs the photon tables and the cells.
void tabulate_majorants(Tabulation& tabulation);

void tabulate_sources(Tabulation& tabulation);

}  // namespace bitdose::physics
