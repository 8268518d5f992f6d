// The bounds on attenuation against which photons fly: one inside a few boxes around the dense voxels, one outside.
#include <algorithm>

#include "physics/photon_cross_sections.hpp"
#include "physics/tabulation.hpp"
#include "physics/voxel_boxes.hpp"

namespace bitdose::physics {
namespace {

constexpr std::size_t most_dense_boxes = 4;
constexpr std::size_t block_voxels = 16;

/// A voxel is dense when it attenuates more than this at an energy that scattered photons often have: a little
/// over what the hardest bone does.
constexpr double dense_per_cm = 0.3;
constexpr double scattered_mev = 0.2;

/// By material; 0 where it has no such voxel.
struct HighestDensities {
    std::vector<float> ordinary_g_cm3;
    std::vector<float> dense_g_cm3;
};

struct Survey {
    HighestDensities highest;
    std::vector<VoxelBox> dense_pieces;  ///< one for each block of voxels
};

Survey survey_voxels(const Plan& plan, const std::vector<Medium>& media) {
    std::vector<double> dense_above_g_cm3;
    for (const Medium& medium : media) {
        const Attenuation mu = attenuation(medium, scattered_mev);
        dense_above_g_cm3.push_back((std::getenv("DENSE") ? std::atof(std::getenv("DENSE")) : dense_per_cm) / (mu.compton_cm2_g + mu.photoelectric_cm2_g + mu.rayleigh_cm2_g));
    }
    const auto& voxels = plan.layout.voxels;
    const auto blocks = [&](std::size_t axis) { return (voxels[axis] + block_voxels - 1) / block_voxels; };
    Survey survey{{std::vector<float>(media.size()), std::vector<float>(media.size())},
                  std::vector<VoxelBox>(blocks(0) * blocks(1) * blocks(2))};
    for (std::size_t z = 0; z < voxels[2]; ++z)
        for (std::size_t y = 0; y < voxels[1]; ++y)
            for (std::size_t x = 0; x < voxels[0]; ++x) {
                const std::uint32_t cell = plan.cells[plan.layout.cell(x, y, z)];
                const std::uint32_t material = cell & MATERIAL_MASK;
                const auto density_g_cm3 = std::bit_cast<float>(cell & ~MEDIUM_MASK);
                const bool is_dense = density_g_cm3 > dense_above_g_cm3[material];
                float& highest = (is_dense ? survey.highest.dense_g_cm3 : survey.highest.ordinary_g_cm3)[material];
                if (density_g_cm3 > highest) highest = density_g_cm3;
                if (!is_dense) continue;
                const std::size_t block = (z / block_voxels * blocks(1) + y / block_voxels) * blocks(0) + x / block_voxels;
                survey.dense_pieces[block].cover({{x, y, z}, {x + 1, y + 1, z + 1}});
            }
    return survey;
}

/// Over both rows about a bin, with room for the kernels' rounding.
double majorant_per_mm(const Tabulation& tabulation, const std::vector<float>& densities_g_cm3, std::size_t bin) {
    const kernels::EnergyTable& table = tabulation.plan.setup.attenuations;
    double most = 0;
    for (std::size_t material = 0; material < densities_g_cm3.size(); ++material)
        for (const std::size_t row : {bin, std::min<std::size_t>(bin + 1, table.rows - 1)})
            most = std::max(most, densities_g_cm3[material] * tabulation.tables.read(table, material, row, 3));
    return most * (1 + 1e-6);
}

/// A little wider than its voxels, since a flight's end and its voxel are rounded apart.
void write_box(Tabulation& tabulation, std::size_t offset, const VoxelBox& box) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::vector<double>& edges_mm = tabulation.job.grid->axes[axis].edges_mm;
        const double margin_mm = 1e-5 * (edges_mm.back() - edges_mm.front());
        tabulation.tables.write(offset + axis, {edges_mm[box.low[axis]] - edges_mm.front() - margin_mm});
        tabulation.tables.write(offset + 4 + axis, {edges_mm[box.high[axis]] - edges_mm.front() + margin_mm});
    }
}

}  // namespace

void tabulate_majorants(Tabulation& tabulation) {
    kernels::Setup& setup = tabulation.plan.setup;
    Survey survey = survey_voxels(tabulation.plan, tabulation.materials.media);
    const HighestDensities& highest = survey.highest;
    const bool is_all_dense = std::ranges::max(highest.ordinary_g_cm3) == 0;

    if (!is_all_dense) {
        const std::vector<VoxelBox> boxes = covering_boxes(std::move(survey.dense_pieces), most_dense_boxes);
        setup.dense_box_count = static_cast<std::uint32_t>(boxes.size());
        setup.dense_boxes = tabulation.tables.reserve(8 * boxes.size());
        for (std::size_t index = 0; index < boxes.size(); ++index) write_box(tabulation, setup.dense_boxes + 8 * index, boxes[index]);
    }

    setup.majorants = tabulation.tables.reserve(setup.attenuations, 1, 4);
    for (std::size_t bin = 0; bin < setup.majorants.rows; ++bin) {
        const double ordinary = majorant_per_mm(tabulation, highest.ordinary_g_cm3, bin);
        const double inside = std::max(ordinary, majorant_per_mm(tabulation, highest.dense_g_cm3, bin));
        // A flight is drawn in units of the outer path, whose rounding must stay small beside the inner one.
        const double outside = is_all_dense ? inside : std::max(ordinary, inside / 1024);
        tabulation.tables.write_row(setup.majorants, 0, bin, {1 / outside, 1 / inside, inside / outside, outside / inside});
    }
}

}  // namespace bitdose::physics
