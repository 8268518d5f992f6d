#include "clinic/report/qa/delivery_section.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clinic/report/chart.hpp"
#include "clinic/report/number_text.hpp"
#include "clinic/report/qa/qa_tables.hpp"

namespace bitdose::clinic::report {
namespace {

Text rms_cell(const std::optional<AxisFigures>& figures) {
    return figures ? faint(figures->name) + decimal(figures->rms, 2) : absent_cell;
}

Text offset_cell(const std::optional<double>& offset_mm) {
    if (!offset_mm) return absent_cell;
    return (*offset_mm >= 0.005 ? "+" : "") + decimal(*offset_mm, 2);
}

/// Monitor units that a log does not hold are only the plan's share.
TableCells monitor_unit_cells(const GivenBeam& beam) {
    const std::string excess = signed_percent(100 * (beam.given_mu / beam.planned_mu - 1), 2);
    if (!beam.has_monitor_units) return {decimal(beam.planned_mu, 1), faint("not logged"), faint(excess)};
    return {decimal(beam.planned_mu, 1), decimal(beam.given_mu, 1), excess};
}

Blocks sum_table(const Findings& findings) {
    const DeliveryFindings& delivery = *findings.delivery;
    std::vector<TableColumn> columns{{"No."},
                                     {"Beam"},
                                     {"Fractions", true},
                                     {"Planned", true, "MU"},
                                     {"Given", true, "MU"},
                                     {"Excess", true, "of MU"}};
    if (delivery.own_dose) columns.push_back({"Excess", true, "of dose"});
    std::vector<TableCells> rows;
    for (const BeamDelivery& beam : delivery.beams) {
        TableCells& cells = rows.emplace_back(
            TableCells{std::to_string(beam.number), beam.name, std::to_string(beam.fractions.size())});
        std::ranges::move(monitor_unit_cells(beam.sum), std::back_inserter(cells));
        if (const std::optional<Estimate>& percent = beam.dose_percent)
            cells.push_back(Text(signed_percent(percent->value, 2)) + faint("± " + decimal(percent->sigma, 2)));
    }
    std::string text = fmt::format("All doses in this report are the sum of {} logged fraction{}", findings.fractions,
                                   findings.fractions == 1 ? "" : "s");
    text += delivery.planned_fractions > 0 ? fmt::format(", of the {} planned.", delivery.planned_fractions) : ".";
    if (const std::optional<OwnDoseFindings>& own = delivery.own_dose) {
        text += fmt::format(
            " The plan's dose is bitdose's own, with the same random numbers: a voxel's difference has a noise of {}%, "
            "though each dose has {}%. A beam's dose is its mean above half its maximum.",
            decimal(own->noise_percent, 2), decimal(findings.uncertainty_percent, 2));
    } else {
        text += " The planning system's dose is scaled to that.";
    }
    return explained(text, table_of(columns, rows));
}

Blocks machine_errors_table(const DeliveryFindings& delivery) {
    std::vector<TableCells> rows;
    for (const BeamDelivery& beam : delivery.beams) {
        const MachineErrors& errors = beam.sum.errors;
        rows.push_back({std::to_string(beam.number), rms_cell(errors.leaves),
                        errors.leaves ? decimal(std::abs(errors.leaves->largest), 1) : absent_cell,
                        rms_cell(errors.worst_leaf), offset_cell(errors.banks_mm[0]), offset_cell(errors.banks_mm[1]),
                        rms_cell(errors.worst_jaw), rms_cell(errors.gantry), rms_cell(errors.collimator)});
    }
    return explained(
        "Logged against planned positions, over all fractions, as root mean squares by monitor units. Leaves count "
        "while the jaws leave them in view. A bank has its median leaf's offset, outwards, and the worst leaf is "
        "taken from that.",
        table_of({{"No."},
                  {"All leaves", true, "mm"},
                  {"Largest", true, "mm"},
                  {"Worst leaf", true, "mm"},
                  {"Bank 1", true, "mm"},
                  {"Bank 2", true, "mm"},
                  {"Worst jaw", true, "mm"},
                  {"Gantry", true, "°"},
                  {"Collimator", true, "°"}},
                 rows));
}

Chart leaf_error_chart(const BeamDelivery& beam) {
    Chart chart{.title = fmt::format("Beam {}", beam.number),
                .across = {"Leaf"},
                .up = {"Error", "mm"},
                .width = full_page_width / 3,
                .height = 150};
    for (std::size_t bank = 0; bank < 2; ++bank) {
        Series& series = chart.series.emplace_back(Series{beam.bank_names[bank], series_pen(bank), {}});
        for (const double rms_mm : beam.leaf_rms_mm[bank])
            series.points.push_back({static_cast<double>(series.points.size() + 1), rms_mm});
    }
    return chart;
}

Blocks leaf_error_figures(const DeliveryFindings& delivery) {
    Figures figures;
    for (const BeamDelivery& beam : delivery.beams) {
        if (!beam.sum.errors.leaves || beam.sum.errors.leaves->rms < 0.005) continue;
        figures.push_back({fmt::format("The error of each leaf of beam {}", beam.number),
                           [&beam] { return draw_chart(leaf_error_chart(beam)); }});
    }
    return figure_rows(std::move(figures));
}

Blocks fractions_table(const DeliveryFindings& delivery) {
    std::vector<TableCells> rows;
    for (const BeamDelivery& beam : delivery.beams) {
        for (const GivenBeam& given : beam.fractions) {
            std::vector<std::size_t> logs = given.logs;
            for (std::size_t& log : logs) ++log;
            const MachineErrors& errors = given.errors;
            const TableCells counts = monitor_unit_cells(given);
            rows.push_back({std::to_string(beam.number), std::to_string(given.fraction),
                            fmt::format("{}", fmt::join(logs, ", ")), counts[1], counts[2], rms_cell(errors.worst_leaf),
                            offset_cell(errors.banks_mm[0]), offset_cell(errors.banks_mm[1]),
                            rms_cell(errors.worst_jaw), rms_cell(errors.gantry)});
        }
    }
    return table_of({{"No."},
                     {"Fraction", true},
                     {"Logs", true},
                     {"Given", true, "MU"},
                     {"Excess", true},
                     {"Worst leaf", true, "mm"},
                     {"Bank 1", true, "mm"},
                     {"Bank 2", true, "mm"},
                     {"Worst jaw", true, "mm"},
                     {"Gantry", true, "°"}},
                    rows);
}

Blocks logs_table(const DeliveryFindings& delivery) {
    std::vector<TableCells> rows;
    rows.reserve(delivery.logs.size());
    for (const LogFacts& log : delivery.logs)
        rows.push_back(
            {std::to_string(rows.size() + 1), log.file, log.format, log.time.empty() ? absent_cell : log.time});
    return table_of({{"Log"}, {"File"}, {"Format"}, {"Time"}}, rows);
}

}  // namespace

Blocks delivery_section(const Findings& findings) {
    if (!findings.delivery) return {};
    const DeliveryFindings& delivery = *findings.delivery;
    const bool has_several = delivery.logs.size() > 1 || findings.fractions > 1;
    return section("Delivery", sum_table(findings) +
                                   subsection("Errors of the machine",
                                              machine_errors_table(delivery) + leaf_error_figures(delivery)) +
                                   subsection("By fraction", has_several ? fractions_table(delivery) : Blocks()) +
                                   subsection("Logs", logs_table(delivery)));
}

DoseNames dose_names(const Findings& findings) {
    if (!findings.delivery) return {};
    if (!findings.delivery->own_dose) {
        return {.computed = "Delivered",
                .of_computed = "the delivered dose",
                .difference_title = "Delivered less the planning system",
                .differences =
                    "Differences of dose are the delivered dose's excess over the treatment planning system (TPS).",
                .agreement = "The machine followed the plan, and the delivered dose agrees with the planning system's"};
    }
    return {.computed = "Delivered",
            .planned = "Plan",
            .of_computed = "the delivered dose",
            .of_planned = "the plan's",
            .planned_title = "Planned, by bitdose",
            .difference_title = "Delivered less planned",
            .differences = "Differences of dose are the delivered dose's excess over bitdose's own dose of the plan.",
            .agreement = "The machine followed the plan, and the delivered dose agrees with bitdose's own of the plan"};
}

}  // namespace bitdose::clinic::report
