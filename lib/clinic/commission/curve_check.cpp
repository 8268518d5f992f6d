#include "clinic/commission/curve_check.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/domain/measurements/scan_curve.hpp"
#include "clinic/domain/outline.hpp"

namespace bitdose::clinic {
namespace {

double gamma_on_curve(const CurveOutcome& curve, std::size_t point, const CurveCriteria& criteria) {
    const auto x = [&](std::size_t i) {
        return (curve.positions_mm[i] - curve.positions_mm[point]) / criteria.distance_mm;
    };
    const auto y = [&](std::size_t i) { return (curve.computed[i] - curve.measured[point]) / criteria.dose_percent; };
    double least = y(point) * y(point);
    const auto try_line = [&](std::size_t from, std::size_t to) {
        least = std::min(least, squared_distance_to_segment(-x(from), -y(from), x(to) - x(from), y(to) - y(from)));
    };
    for (std::size_t i = point; i + 1 < curve.computed.size() && x(i) * x(i) < least; ++i) try_line(i, i + 1);
    for (std::size_t i = point; i > 0 && x(i) * x(i) < least; --i) try_line(i, i - 1);
    return std::sqrt(least);
}

std::vector<double> values_times(std::vector<double> values, double factor) {
    for (double& value : values) value *= factor;
    return values;
}

}  // namespace

CurveOutcome compare_curve(const Scan& scan, const TankCurve& computed, const CurveCriteria& criteria) {
    CurveOutcome curve;
    curve.kind = scan.kind;
    curve.field = scan.field;
    curve.depth_mm = scan.kind == ScanKind::depth_dose ? 0 : scan.points_mm[0][2];
    curve.name = scan_name(scan);
    curve.source = scan.source;
    curve.is_held_out = scan.is_held_out;
    curve.points_mm = scan.points_mm;
    curve.positions_mm = scan_positions_mm(scan);

    const std::vector<std::size_t> reference = reference_points(scan);
    const double full =
        scan.kind == ScanKind::depth_dose ? std::ranges::max(scan.doses) : mean_at(scan.doses, reference);
    curve.measured = values_times(scan.doses, 100 / full);
    const double computed_mean = mean_at(computed.doses, reference);
    const double scale = computed_mean > 0 ? mean_at(curve.measured, reference) / computed_mean : 0;
    curve.computed = values_times(computed.doses, scale);
    curve.sigmas = values_times(computed.sigmas, scale);

    curve.count.points = curve.count_within_noise.points = scan.doses.size();
    for (std::size_t i = 0; i < scan.doses.size(); ++i) {
        CurveCriteria widened = criteria;
        widened.dose_percent = widened_by_noise(criteria.dose_percent, curve.sigmas[i]);
        if (curve.gammas.emplace_back(gamma_on_curve(curve, i, criteria)) <= 1) ++curve.count.passed;
        if (gamma_on_curve(curve, i, widened) <= 1) ++curve.count_within_noise.passed;
    }
    return curve;
}

}  // namespace bitdose::clinic
