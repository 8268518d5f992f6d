#include <fmt/core.h>

#include "clinic/report/chart.hpp"
#include "clinic/report/number_text.hpp"
#include "clinic/report/plane.hpp"
#include "clinic/report/qa/delivery_section.hpp"
#include "clinic/report/qa/qa_figures.hpp"

namespace bitdose::clinic::report {
namespace {

Chart qa_profile_chart(const Findings& findings, const Vector& point_mm, std::size_t axis, double max_gy) {
    constexpr std::array titles{"Right to left", "Anterior to posterior", "Inferior to superior"};
    const Axis& positions = findings.computed.geometry[axis];
    LineDose computed = line_through(findings.computed, axis, point_mm, positions);
    Chart chart{.title = titles[axis],
                .across = {coordinate_names[axis], "mm"},
                .up = {"Dose", "Gy"},
                .series = {{dose_names(findings).computed, series_pen(0), computed.points, std::move(computed.sigmas)}},
                .residual = {"Diff.", "%"},
                .residual_limit = 3,
                .width = full_page_width / 3,
                .height = findings.planned ? 200.0 : 170.0};
    if (findings.planned) {
        const Polyline planned = line_through(*findings.planned, axis, point_mm, positions).points;
        chart.series.push_back({dose_names(findings).planned, series_pen(1), planned});
        for (std::size_t i = 0; i < planned.size(); ++i) {
            computed.points[i].y = 100 * (computed.points[i].y - planned[i].y) / max_gy;
        }
        chart.residuals.push_back({"", {ink_colour, 0.9}, std::move(computed.points)});
    }
    chart.quiet_share = 0.03;
    return chart;
}

Polyline histogram_curve(const Dvh& dvh) {
    Polyline curve;
    for (std::size_t bin = 0; bin < dvh.volume_percent.size(); ++bin) {
        const double percent = dvh.volume_percent[bin];
        const bool is_level = bin > 0 && bin + 1 < dvh.volume_percent.size() &&
                              dvh.volume_percent[bin - 1] == dvh.volume_percent[bin + 1];
        if (!is_level) curve.push_back({static_cast<double>(bin) * dvh.bin_gy, percent});
        if (percent == 0) break;
    }
    return curve;
}

/// Where `curve` first falls to `percent`.
Point place_on_histogram(const Polyline& curve, double percent) {
    const auto after = std::find_if(curve.begin() + 1, curve.end(), [&](Point point) { return point.y <= percent; });
    if (after == curve.end()) return curve.back();
    return {Range{after[-1].x, after->x}.at(Range{after[-1].y, after->y}.share_of(percent)), percent};
}

/// Clear of the other tags above all, and then of the axes.
Point place_for_tag(const Polyline& curve, const std::vector<CurveTag>& others, double max_gy) {
    constexpr double enough = 0.12;  // of the chart's side
    Point best = curve.back();
    double best_clearance = -1;
    for (int percent = 90; percent > 0; percent -= 4) {
        const Point point = place_on_histogram(curve, percent);
        double from_tags = enough;
        for (const CurveTag& tag : others) {
            from_tags =
                std::min(from_tags, std::hypot((point.x - tag.point.x) / max_gy, (point.y - tag.point.y) / 100));
        }
        const double clearance = 3 * from_tags + std::min({enough, point.x / max_gy, point.y / 100});
        if (clearance > best_clearance) std::tie(best, best_clearance) = std::pair(point, clearance);
    }
    return best;
}

Chart histogram_chart(const Findings& findings, std::span<const Colour> colours, std::span<const std::size_t> indices,
                      double max_gy, double width) {
    Chart chart{.across = {"Dose", "Gy"}, .up = {"Volume", "%"}, .span = {0, max_gy}, .width = width, .height = 205};
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const StructureFindings& structure = findings.structures[indices[i]];
        const Colour colour = colours[indices[i]];
        const std::string number = std::to_string(indices[i] + 1);
        const Polyline curve = histogram_curve(structure.computed);
        chart.series.push_back({number + ". " + structure.name, {colour, 1.4}, curve});
        chart.tags.push_back({place_for_tag(curve, chart.tags, max_gy), number, colour});
        if (structure.planned)
            chart.series.push_back({"", {colour, 1.1, Dash::dashed}, histogram_curve(*structure.planned)});
    }
    return chart;
}

Chart gamma_chart(const GammaFindings& gamma) {
    Series passing{.name = "passing", .pen = {series_pen(0).colour, 0.8}, .points = {}, .is_filled = true};
    Series failing{.name = "failing", .pen = {series_pen(1).colour, 0.8}, .points = {}, .is_filled = true};
    for (std::size_t bin = 0; bin < gamma.histogram_percent.size(); ++bin) {
        const double low = static_cast<double>(bin) * gamma_bin;
        const double high = low + gamma_bin;
        const double percent = gamma.histogram_percent[bin];
        Polyline& bars = (high < 1 + gamma_bin / 2 ? passing : failing).points;
        bars.insert(bars.end(), {{low, 0}, {low, percent}, {high, percent}, {high, 0}});
    }
    return {.across = {"Gamma"},
            .up = {"Points", "%"},
            .series = {passing, failing},
            .width = full_page_width,
            .height = 150};
}

}  // namespace

double reference_maximum_gy(const Findings& findings) {
    const std::vector<float>& values = (findings.planned ? *findings.planned : findings.computed).values;
    const double max_gy = *std::max_element(values.begin(), values.end());
    return max_gy > 0 ? max_gy : 1;
}

Blocks profile_figures(const Findings& findings, const Vector& point_mm) {
    const double max_gy = reference_maximum_gy(findings);
    Figures figures;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        figures.push_back({fmt::format("Dose along {}", coordinate_names[axis]),
                           [=, &findings] { return draw_chart(qa_profile_chart(findings, point_mm, axis, max_gy)); }});
    }
    std::string text = "Where the slices cross. The band is one standard uncertainty.";
    if (findings.planned)
        text +=
            fmt::format(" Differences are in percent of {} maximum, with ±3% shaded.", dose_names(findings).of_planned);
    return explained(text, figure_rows(figures));
}

Blocks histogram_figures(const Findings& findings, std::span<const Colour> colours) {
    constexpr std::size_t most_curves = 8;
    std::vector<std::size_t> drawn;
    for (std::size_t index = 0; index < findings.structures.size(); ++index) {
        const Dvh& dvh = findings.structures[index].computed;
        if (dvh.volume_cm3 > 0 && !dvh.volume_percent.empty()) drawn.push_back(index);
    }
    const double max_gy = reference_maximum_gy(findings);
    const std::size_t count = (drawn.size() + most_curves - 1) / most_curves;
    const double width = count == 1 ? full_page_width : half_page_width;
    Figures figures;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t first = i * drawn.size() / count;
        const std::size_t size = (i + 1) * drawn.size() / count - first;
        figures.push_back({"Dose-volume histograms", [=, &findings] {
                               return draw_chart(histogram_chart(findings, colours,
                                                                 std::span(drawn).subspan(first, size), max_gy, width));
                           }});
    }
    return explained(
        findings.planned
            ? fmt::format("Cumulative. Solid lines are {}, and dashed ones {} dose, binned in the same way.",
                          dose_names(findings).of_computed, dose_names(findings).of_planned)
            : "Cumulative.",
        figure_rows(figures));
}

Blocks gamma_histogram(const Findings& findings) {
    if (!findings.gamma) return {};
    const GammaFindings& gamma = *findings.gamma;
    return explained(
        fmt::format("{}. Of {} points, {} pass; their mean gamma is {}. The last bar holds all higher values too.",
                    gamma.criteria, grouped_digits(gamma.points),
                    pass_rate_text(gamma.pass_percent, findings.checks.at(0).tolerance), decimal(gamma.mean, 2)),
        figure_rows({{"A histogram of gamma", [&gamma] { return draw_chart(gamma_chart(gamma)); }}}));
}

}  // namespace bitdose::clinic::report
