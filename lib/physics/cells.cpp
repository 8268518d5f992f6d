// The grid as the kernels read it.
#include <algorithm>

#include "physics/tabulation.hpp"

namespace bitdose::physics {
namespace {

kernels::Divisor divisor_of(std::size_t value) {
    return {static_cast<std::uint32_t>(value), static_cast<std::uint32_t>((std::uint64_t{1} << 32U) / value)};
}

kernels::GridAxis tabulate_axis(const model::Axis& axis, TableBlock& tables) {
    const std::size_t count = axis.count();
    const kernels::GridAxis tabulated{.count = static_cast<std::uint32_t>(count),
                                      .voxel_mm = static_cast<float>(axis.width_mm(0)),
                                      .voxels_per_mm = static_cast<float>(1 / axis.width_mm(0)),
                                      .extent_mm = static_cast<float>(axis.edges_mm.back() - axis.edges_mm.front()),
                                      .edges = tables.reserve(count + 1),
                                      .widths = tables.reserve(count + 2)};
    for (std::size_t index = 0; index <= count; ++index)
        tables.write(tabulated.edges + index, {axis.edges_mm[index] - axis.edges_mm.front()});
    for (std::size_t index = 0; index < count + 2; ++index)
        tables.write(tabulated.widths + index, {axis.width_mm(std::clamp<std::size_t>(index, 1, count) - 1)});
    return tabulated;
}

/// The density keeps 14 significant bits, rounded to nearest.
std::uint32_t cell_of(float density_g_cm3, std::uint32_t medium) {
    return ((std::bit_cast<std::uint32_t>(density_g_cm3) + (MEDIUM_MASK + 1) / 2) & ~MEDIUM_MASK) | medium;
}

}  // namespace

void lay_out_cells(Tabulation& tabulation, const std::vector<std::uint32_t>& step_classes) {
    const model::Grid& grid = *tabulation.job.grid;
    Plan& plan = tabulation.plan;
    plan.layout.voxels = {grid.axes[0].count(), grid.axes[1].count(), grid.axes[2].count()};
    plan.setup.x = tabulate_axis(grid.axes[0], tabulation.tables);
    plan.setup.y = tabulate_axis(grid.axes[1], tabulation.tables);
    plan.setup.z = tabulate_axis(grid.axes[2], tabulation.tables);
    plan.setup.row = divisor_of(plan.layout.row());
    plan.setup.slice = divisor_of(plan.layout.slice());
    plan.setup.is_uneven = std::ranges::any_of(grid.axes, [](const model::Axis& axis) { return axis.voxel_mm == 0; }) ? 1 : 0;

    plan.cells = ZeroedArray<std::uint32_t>::scattered(plan.layout.cell_count());
    in_parallel(plan.layout.voxels[2] + 2, [&](std::size_t z) {
        std::ranges::fill(plan.cells.span().subspan(z * plan.layout.slice(), plan.layout.slice()), cell_of(1, VACUUM_MEDIUM));
    });
    const auto& voxels = plan.layout.voxels;
    in_parallel(voxels[2], [&](std::size_t z) {
        for (std::size_t y = 0; y < voxels[1]; ++y) {
            const std::size_t first = (z * voxels[1] + y) * voxels[0];
            std::uint32_t* cells = &plan.cells[plan.layout.cell(0, y, z)];
            for (std::size_t x = 0; x < voxels[0]; ++x) {
                const std::uint32_t material = tabulation.materials.number_of[grid.materials[first + x]];
                cells[x] = cell_of(grid.densities_g_cm3[first + x], step_classes[material] << MATERIAL_BITS | material);
            }
        }
    });
}

}  // namespace bitdose::physics
