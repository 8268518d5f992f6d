#include <fmt/core.h>

#include <map>
#include <numeric>

#include "clinic/base/parallel.hpp"
#include "clinic/report/qa/delivery_section.hpp"
#include "clinic/report/qa/qa_figures.hpp"
#include "clinic/report/slices.hpp"

namespace bitdose::clinic::report {
namespace {

constexpr std::array<std::size_t, 3> qa_plane_normals{2, 1, 0};
constexpr std::size_t max_outlined_structures = 8;
constexpr double difference_reach_percent = 10;

using QaPlanes = std::array<Plane, 3>;

template <class Values>
QaPlanes planes_at(const Findings& findings, const Vector& point_mm, const Values& values) {
    QaPlanes planes;
    for (std::size_t i = 0; i < 3; ++i) {
        planes[i] = plane_of(findings.computed.geometry, values, qa_plane_normals[i], point_mm);
    }
    return planes;
}

/// As near to the middle of `wanted` as the grid allows.
Range range_within(const Axis& axis, const Range& wanted, double length_mm) {
    const Range grid{axis.edges_mm.front(), axis.edges_mm.back()};
    const double length = std::min(grid.length(), length_mm);
    const double from = std::max(grid.from, std::min(wanted.at(0.5) - length / 2, grid.to - length));
    return wanted.is_empty() ? grid : Range{from, from + length};
}

std::array<Range, 3> window_round_point(const Geometry& geometry, const Vector& point_mm) {
    constexpr double side_mm = 120;
    std::array<Range, 3> window;
    for (std::size_t i = 0; i < 3; ++i) window[i] = range_within(geometry[i], {point_mm[i], point_mm[i]}, side_mm);
    return window;
}

/// The washed part of the planes with a margin, and along no axis much shorter than along the others.
std::array<Range, 3> window_round_dose(const Geometry& geometry, const std::vector<QaPlanes>& doses, double least_gy) {
    std::array<Range, 3> window;
    for (const QaPlanes& planes : doses) {
        for (const Plane& plane : planes) {
            const auto [across, up] = plane_axes(plane.normal);
            const std::size_t columns = plane.axis(0).count();
            for (std::size_t i = 0; i < plane.grid.values.size(); ++i) {
                if (!(plane.grid.values[i] >= least_gy)) continue;
                window[across].include(plane.axis(0).centre_mm(i % columns));
                window[up].include(plane.axis(1).centre_mm(i / columns));
            }
        }
    }
    double longest_mm = 0;
    for (const Range& range : window) longest_mm = std::max(longest_mm, range.length());
    for (std::size_t axis = 0; axis < 3; ++axis)
        window[axis] =
            range_within(geometry[axis], window[axis], std::max(window[axis].length(), 0.85 * longest_mm) + 30);
    return window;
}

/// Targets first, then by falling dose.
std::vector<std::size_t> structures_by_interest(const Findings& findings) {
    std::vector<std::size_t> order(findings.structures.size());
    std::iota(order.begin(), order.end(), 0);
    const auto interest = [&](std::size_t index) {
        const StructureFindings& structure = findings.structures[index];
        return std::tuple(structure.is_target, structure.is_body, structure.computed.d2_gy);
    };
    std::stable_sort(order.begin(), order.end(),
                     [&](auto first, auto second) { return interest(first) > interest(second); });
    return order;
}

/// What rows show besides their values.
struct SliceBackdrop {
    std::array<Slice, 3> of_doses;
    std::array<Slice, 3> of_comparisons;        ///< with only the targets, which hide little of them
    std::map<std::size_t, LegendEntry> legend;  ///< by the structure's index
};

using QaContours = std::array<std::vector<Polyline>, 3>;

QaContours contours_at(const Findings& findings, const Vector& point_mm, const Mask& mask) {
    const QaPlanes shares =
        planes_at(findings, point_mm, VoxelValue([&](const VoxelIndex& voxel) { return mask.share(voxel); }));
    return {contours_of(shares[0], 0.5), contours_of(shares[1], 0.5), contours_of(shares[2], 0.5)};
}

void add_structure_outline(SliceBackdrop& backdrop, const StructureFindings& structure, const QaContours& contours_mm,
                           std::size_t index, Colour colour) {
    for (std::size_t i = 0; i < 3; ++i) {
        if (contours_mm[i].empty()) continue;
        backdrop.of_doses[i].outlines.push_back({{colour, structure.is_body ? 0.6 : 1.1}, contours_mm[i]});
        if (structure.is_target) backdrop.of_comparisons[i].outlines.push_back({{colour, 0.6}, contours_mm[i]});
        backdrop.legend[index] = {fmt::format("{}. {}", index + 1, structure.name), {colour, 1.4}};
    }
}

SliceBackdrop slice_backdrop(const Findings& findings, std::span<const Colour> colours, const Vector& point_mm) {
    SliceBackdrop backdrop;
    if (!findings.densities_g_cm3.empty()) {
        QaPlanes densities = planes_at(findings, point_mm, findings.densities_g_cm3);
        for (std::size_t i = 0; i < 3; ++i) backdrop.of_doses[i].densities = std::move(densities[i]);
        backdrop.of_comparisons = backdrop.of_doses;
    }
    const std::vector<QaContours> contours_mm = made_in_parallel(findings.structures.size(), [&](std::size_t index) {
        return contours_at(findings, point_mm, findings.structures[index].mask);
    });
    for (const std::size_t index : structures_by_interest(findings)) {
        if (backdrop.legend.size() < max_outlined_structures)
            add_structure_outline(backdrop, findings.structures[index], contours_mm[index], index, colours[index]);
    }
    for (Slice& slice : backdrop.of_doses) std::reverse(slice.outlines.begin(), slice.outlines.end());
    return backdrop;
}

SliceRow row_over(const std::array<Slice, 3>& backdrop, std::string title, ColourScale scale, const QaPlanes& values) {
    SliceRow row{std::move(title), std::move(scale), {backdrop.begin(), backdrop.end()}};
    for (std::size_t i = 0; i < 3; ++i) row.slices[i].values = values[i];
    return row;
}

/// In percent of the maximum, where either dose is washed.
QaPlanes dose_differences(QaPlanes computed, const QaPlanes& planned, double max_gy) {
    for (std::size_t i = 0; i < 3; ++i) {
        std::vector<float>& values = computed[i].grid.values;
        std::transform(values.begin(), values.end(), planned[i].grid.values.begin(), values.begin(),
                       [&](float ours, float theirs) {
                           const bool is_washed = std::max(ours, theirs) >= least_washed_share * max_gy;
                           return is_washed ? static_cast<float>(100 * (ours - theirs) / max_gy) : NAN;
                       });
    }
    return computed;
}

/// Of the dose, the planned one first where there is one.
std::vector<SliceRow> qa_slice_rows(const Findings& findings, const Vector& point_mm, const SliceBackdrop& backdrop,
                                    const std::vector<QaPlanes>& doses, double max_gy) {
    const ColourScale dose = dose_colours({0, max_gy}, "Gy", true);
    const DoseNames names = dose_names(findings);
    std::vector<SliceRow> rows;
    if (findings.planned) rows.push_back(row_over(backdrop.of_doses, names.planned_title, dose, doses.front()));
    rows.push_back(row_over(backdrop.of_doses, names.computed, dose, doses.back()));
    if (findings.planned) {
        const ColourScale difference{.map = ColourMap::difference,
                                     .quantity = {"Difference", "%"},
                                     .range = {-difference_reach_percent, difference_reach_percent},
                                     .opacity = 0.9};
        rows.push_back(row_over(backdrop.of_comparisons,
                                fmt::format("{}, in percent of the maximum", names.difference_title), difference,
                                dose_differences(doses.back(), doses.front(), max_gy)));
    }
    if (findings.gamma) {
        rows.push_back(row_over(
            backdrop.of_comparisons, "Gamma, which fails above 1",
            {.map = ColourMap::gamma, .quantity = {"Gamma"}, .range = {0, 2}, .least_shown = 0, .opacity = 0.9},
            planes_at(findings, point_mm, findings.gamma->values)));
    }
    return rows;
}

}  // namespace

Blocks slice_figures(const Findings& findings, std::span<const Colour> colours, const Vector& point_mm, bool is_close) {
    const double max_gy = reference_maximum_gy(findings);
    std::vector<QaPlanes> doses;
    if (findings.planned) doses.push_back(planes_at(findings, point_mm, findings.planned->values));
    doses.push_back(planes_at(findings, point_mm, findings.computed.values));
    const SliceBackdrop backdrop = slice_backdrop(findings, colours, point_mm);
    const Geometry& geometry = findings.computed.geometry;
    const SliceFigure common{.rows = {},
                             .window_mm = is_close ? window_round_point(geometry, point_mm)
                                                   : window_round_dose(geometry, doses, least_washed_share * max_gy),
                             .crossing_mm = point_mm,
                             .is_patient = true,
                             .has_axes = false,
                             .max_width = full_page_width,
                             .max_slice_height = findings.planned ? 166.0 : 300.0,  // four rows fill a Letter page
                             .dots_per_pixel = 1.5,
                             .is_compressed = true};
    Figures figures;
    for (SliceRow& row : qa_slice_rows(findings, point_mm, backdrop, doses, max_gy)) {
        std::string description = row.title + ": axial, coronal and sagittal slices";
        SliceFigure figure = common;
        figure.rows.push_back(std::move(row));
        if (figures.size() + 1 == doses.size()) {
            for (const auto& [index, entry] : backdrop.legend) figure.legend.push_back(entry);
        }
        figures.push_back({std::move(description), [figure = std::move(figure)] { return draw_slices(figure); }});
    }
    return explained(fmt::format("Over the densities that the calculation used. Colour begins at 10% of {} maximum, "
                                 "{:.4g} Gy, and white lines are at 20, 50 and 80% of it.",
                                 findings.planned ? dose_names(findings).of_planned : "the", max_gy),
                     figure_rows(std::move(figures)));
}

}  // namespace bitdose::clinic::report
