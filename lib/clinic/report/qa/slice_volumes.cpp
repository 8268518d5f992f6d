#include "clinic/report/qa/slice_volumes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "clinic/io/json/json_text.hpp"
#include "clinic/io/text/deflate.hpp"
#include "clinic/report/qa/qa_figures.hpp"

namespace bitdose::clinic::report {
namespace {

constexpr int slice_volumes_version = 1;
constexpr std::size_t most_outlined_structures = 16;  ///< one for each bit of a voxel

using Steps = std::vector<std::uint16_t>;

/// A value is `step` times its item, plus `zero`.
Steps steps_of(const std::vector<float>& values, double step, double zero) {
    Steps steps(values.size());
    std::ranges::transform(values, steps.begin(), [&](float value) {
        const double rounded = (value - zero) / step + 0.5;
        return static_cast<std::uint16_t>(rounded > 0 ? std::min(rounded, 65535.0) : 0);
    });
    return steps;
}

/// Targets first, and then in the set's order.
std::vector<std::size_t> structures_to_outline(const Findings& findings) {
    std::vector<std::size_t> chosen(findings.structures.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    std::stable_partition(chosen.begin(), chosen.end(),
                          [&](std::size_t i) { return findings.structures[i].is_target; });
    chosen.resize(std::min(chosen.size(), most_outlined_structures));
    return chosen;
}

void mark_structure(Steps& bits, std::size_t bit, const Mask& mask, const Geometry& geometry) {
    for (std::size_t i = 0; i < mask.shares.size(); ++i) {
        if (mask.shares[i] < 0.5F) continue;
        const std::size_t row = i / mask.count[0];
        bits[place_of(geometry, {mask.first[0] + i % mask.count[0], mask.first[1] + row % mask.count[1],
                                 mask.first[2] + row / mask.count[1]})] |= 1U << bit;
    }
}

}  // namespace

std::string slice_volumes(const Findings& findings) {
    const Geometry& geometry = findings.computed.geometry;
    const double reference_gy = std::max(reference_maximum_gy(findings), 1e-9);
    const double most_gy = std::max<double>(reference_gy, std::ranges::max(findings.computed.values));
    const double step_gy = std::max(reference_gy / 2000, most_gy / 65535);
    Json header{{"version", slice_volumes_version},
                {"edges_mm", {geometry[0].edges_mm, geometry[1].edges_mm, geometry[2].edges_mm}},
                {"reference_gy", reference_gy},
                {"focus_mm", findings.focus_mm},
                {"worst_mm", findings.worst_mm ? Json(*findings.worst_mm) : Json()},
                {"structures", Json::array()}};
    std::string arrays;
    const auto add = [&](const char* name, const Steps& steps, double step, double zero) {
        header["volumes"].push_back({{"name", name}, {"step", step}, {"zero", zero}});
        arrays.append(reinterpret_cast<const char*>(steps.data()), steps.size() * sizeof steps[0]);
    };
    const auto add_values = [&](const char* name, const std::vector<float>& values, double step, double zero) {
        if (!values.empty()) add(name, steps_of(values, step, zero), step, zero);
    };
    add_values("density", findings.densities_g_cm3, 0.005, 0);
    add_values("computed", findings.computed.values, step_gy, 0);
    if (findings.planned) add_values("planned", findings.planned->values, step_gy, 0);
    if (findings.gamma) add_values("gamma", findings.gamma->values, 0.01, -1);

    const std::vector<Colour> colours = structure_colours(findings);
    Steps bits(voxel_count(geometry));
    for (const std::size_t i : structures_to_outline(findings)) {
        const StructureFindings& structure = findings.structures[i];
        mark_structure(bits, header["structures"].size(), structure.mask, geometry);
        header["structures"].push_back({{"name", structure.name}, {"colour", fmt::format("#{:06x}", colours[i])}});
    }
    add("structures", bits, 1, 0);

    std::string line = one_line(header);
    line += line.size() % 2 == 0 ? " \n" : "\n";  // so that the arrays are aligned
    return gzipped(line + arrays);
}

}  // namespace bitdose::clinic::report
