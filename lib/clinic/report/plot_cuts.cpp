#include "clinic/report/plot_cuts.hpp"

#include "clinic/base/failure.hpp"

namespace bitdose::clinic::report {
namespace {

Vector place_of_maximum(const DoseGrid& dose) {
    auto offset =
        static_cast<std::size_t>(std::max_element(dose.values.begin(), dose.values.end()) - dose.values.begin());
    Vector point_mm{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        point_mm[axis] = dose.geometry[axis].centre_mm(offset % dose.geometry[axis].count());
        offset /= dose.geometry[axis].count();
    }
    return point_mm;
}

/// In a broad beam, noise or a horn puts the maximum anywhere in the field. So this gives the voxel in the middle of
/// what exceeds half of it, in its plane; unless that voxel does not, as between two beams.
Vector centre_of_beam(const DoseGrid& dose, std::size_t direction, const Vector& maximum_mm) {
    const Plane plane = plane_of(dose.geometry, dose.values, direction, maximum_mm);
    const double half = dose_at(dose, maximum_mm) / 2;
    std::array<Range, 2> field_mm;
    const std::size_t columns = plane.axis(0).count();
    for (std::size_t i = 0; i < plane.grid.values.size(); ++i) {
        if (!(plane.grid.values[i] >= half)) continue;
        field_mm[0].include(plane.axis(0).centre_mm(i % columns));
        field_mm[1].include(plane.axis(1).centre_mm(i / columns));
    }
    Vector centre_mm = maximum_mm;
    for (std::size_t which = 0; which < 2; ++which) {
        const Axis& axis = plane.axis(which);
        const std::optional<std::size_t> voxel = voxel_along(axis, field_mm[which].at(0.5));
        if (voxel) centre_mm[plane_axes(direction)[which]] = axis.centre_mm(*voxel);
    }
    return dose_at(dose, centre_mm) >= half ? centre_mm : maximum_mm;
}

std::vector<std::size_t> cut_axes(const Plot& plot, bool is_table) {
    if (plot.axis) return {*plot.axis};
    if (plot.kind != PlotKind::slice) return {plot.kind == PlotKind::profile ? 0U : 2U};
    std::vector<std::size_t> normals{2, 1, 0};
    for (const std::size_t normal : normals) {
        if (plot.doses.front().grid.geometry[normal].count() == 1) return {normal};
    }
    if (is_table) normals.resize(1);
    return normals;
}

Vector cut_point(const Plot& plot, std::size_t direction) {
    const DoseGrid& first = plot.doses.front().grid;
    Vector point_mm = place_of_maximum(first);
    const bool crosses_job_beam = plot.kind == PlotKind::profile && direction != 2 && first.frame_of_reference.empty();
    if (crosses_job_beam) point_mm = centre_of_beam(first, 2, point_mm);
    if (plot.kind == PlotKind::depth_dose) point_mm = centre_of_beam(first, direction, point_mm);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!std::isnan(plot.point_mm[axis])) point_mm[axis] = plot.point_mm[axis];
    }
    return point_mm;
}

void check_cuts_meet(const LabelledDose& dose, const Plot& plot, const PlotCuts& cuts) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const bool is_listed = std::find(cuts.axes.begin(), cuts.axes.end(), axis) != cuts.axes.end();
        const Axis& along = dose.grid.geometry[axis];
        if (is_listed == (plot.kind == PlotKind::slice) && !voxel_along(along, cuts.point_mm[axis])) {
            refuse("{}: does not reach {} = {:g} mm; its grid runs from {:g} to {:g} mm", dose.label,
                   coordinate_names[axis], cuts.point_mm[axis], along.edges_mm.front(), along.edges_mm.back());
        }
    }
}

double plotted_maximum(const LabelledDose& dose, const Plot& plot, const PlotCuts& cuts) {
    Range range;
    for (const std::size_t axis : cuts.axes) {
        if (plot.kind == PlotKind::slice) {
            for (const float value : plane_through(dose.grid, axis, cuts.point_mm).grid.values) range.include(value);
        } else {
            const LineDose line = line_through(dose.grid, axis, cuts.point_mm, dose.grid.geometry[axis]);
            for (const Point& point : line.points) range.include(point.y);
        }
    }
    if (!(range.to > 0)) refuse("{}: is zero all over the plot, so it cannot be made relative", dose.label);
    return range.to;
}

}  // namespace

std::string plotted_unit(const Plot& plot, DoseUnit unit) {
    if (plot.is_relative) return "%";
    return unit == DoseUnit::unknown ? "as stored" : name_of_unit(unit);
}

PlotCuts cuts_of(const Plot& plot, bool is_table) {
    PlotCuts cuts;
    cuts.axes = cut_axes(plot, is_table);
    cuts.point_mm = cut_point(plot, cuts.axes.front());
    DoseUnit unit = plot.doses.front().grid.unit;
    for (const LabelledDose& dose : plot.doses) {
        check_cuts_meet(dose, plot, cuts);
        cuts.factors.push_back(plot.is_relative ? 100 / plotted_maximum(dose, plot, cuts) : 1);
        if (dose.grid.unit != unit) unit = DoseUnit::unknown;
    }
    cuts.unit = plotted_unit(plot, unit);
    return cuts;
}

LineDose plotted_line(const Plot& plot, const PlotCuts& cuts, std::size_t index, const Axis& positions) {
    LineDose line = line_through(plot.doses[index].grid, cuts.axes.front(), cuts.point_mm, positions);
    for (Point& point : line.points) point.y *= cuts.factors[index];
    for (double& sigma : line.sigmas) sigma *= cuts.factors[index];
    return line;
}

}  // namespace bitdose::clinic::report
