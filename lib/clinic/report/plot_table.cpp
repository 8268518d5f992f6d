#include <fmt/core.h>

#include "clinic/report/plot_cuts.hpp"
#include "clinic/report/printable.hpp"

namespace bitdose::clinic::report {
namespace {

/// The user's label never begins a cell, so no spreadsheet takes it for a formula; nor does one that splits at
/// semicolons, since the label loses those. Quotes follow RFC 4180.
std::string csv_heading(std::string_view quantity, std::string_view label, std::string_view unit) {
    std::string heading = fmt::format(",\"{} of ", quantity);
    for (const char byte : printable(label)) {
        if (byte == '"') heading += byte;
        heading += byte == ';' ? ',' : byte;
    }
    return heading + fmt::format(" ({})\"", unit);
}

std::string csv_dose_headings(const Plot& plot) {
    std::string headings;
    for (const LabelledDose& dose : plot.doses) {
        headings += csv_heading("dose", dose.label, plotted_unit(plot, dose.grid.unit));
        if (!dose.grid.sigmas.empty()) headings += csv_heading("sigma", dose.label, plotted_unit(plot, dose.grid.unit));
    }
    return headings;
}

std::string csv_dose_cell(double value) {
    return std::isfinite(value) ? fmt::format(",{}", static_cast<float>(value)) : ",";
}

/// The doses' cells of one row for each of the first dose's voxels along the line.
std::vector<std::string> csv_cells_along(const Plot& plot, const PlotCuts& line_cuts) {
    const Axis& positions = plot.doses.front().grid.geometry[line_cuts.axes.front()];
    std::vector<std::string> rows(positions.count());
    for (std::size_t index = 0; index < plot.doses.size(); ++index) {
        const LineDose line = plotted_line(plot, line_cuts, index, positions);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows[i] += csv_dose_cell(line.points[i].y);
            if (!line.sigmas.empty()) rows[i] += csv_dose_cell(line.sigmas[i]);
        }
    }
    return rows;
}

std::string csv_of_line(const Plot& plot, const PlotCuts& cuts) {
    const std::size_t direction = cuts.axes.front();
    const auto [first, second] = plane_axes(direction);
    std::string text = fmt::format("{}_mm{},{}_mm,{}_mm\n", coordinate_names[direction], csv_dose_headings(plot),
                                   coordinate_names[first], coordinate_names[second]);
    const std::vector<std::string> rows = csv_cells_along(plot, cuts);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        text += fmt::format("{:.9g}{},{:.9g},{:.9g}\n", plot.doses.front().grid.geometry[direction].centre_mm(i),
                            rows[i], cuts.point_mm[first], cuts.point_mm[second]);
    }
    return text;
}

std::string csv_of_slice(const Plot& plot, const PlotCuts& cuts) {
    const Geometry& geometry = plot.doses.front().grid.geometry;
    const auto [across, up] = plane_axes(cuts.axes.front());
    std::string text = fmt::format("x_mm,y_mm,z_mm{}\n", csv_dose_headings(plot));
    PlotCuts line = cuts;
    line.axes = {across};
    Vector& at_mm = line.point_mm;
    for (std::size_t row = 0; row < geometry[up].count(); ++row) {
        at_mm[up] = geometry[up].centre_mm(row);
        const std::vector<std::string> cells = csv_cells_along(plot, line);
        for (std::size_t column = 0; column < cells.size(); ++column) {
            at_mm[across] = geometry[across].centre_mm(column);
            text += fmt::format("{:.9g},{:.9g},{:.9g}{}\n", at_mm[0], at_mm[1], at_mm[2], cells[column]);
        }
    }
    return text;
}

}  // namespace

std::string plot_table(const Plot& plot, const PlotCuts& cuts) {
    return plot.kind == PlotKind::slice ? csv_of_slice(plot, cuts) : csv_of_line(plot, cuts);
}

}  // namespace bitdose::clinic::report
