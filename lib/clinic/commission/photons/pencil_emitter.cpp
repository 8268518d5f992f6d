#include "clinic/commission/photons/pencil_emitter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bitdose/source.h"
#include "clinic/commission/photons/interpolation.hpp"
#include "support/portable_math.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::size_t energy_scale_nodes = 5;
/// Under a narrower Gaussian, the rays are all taken to be alike.
constexpr double widest_single_ray_mm = 6;
/// Photons that scatter many times forget their ray's tilt. This share suits the engine's dose in the largest fields.
constexpr double forward_scatter_share = 0.8;
constexpr std::array<EdgeStep, 1> opaque_edge{{{0, 1}}};

struct TablePlace {
    std::size_t index = 0;
    double share = 0;  ///< of the next item
};

TablePlace table_place(double place, std::size_t count) {
    const double within = std::clamp(place, 0.0, static_cast<double>(count - 1));
    const std::size_t index = std::min(static_cast<std::size_t>(within), count - 2);
    return {index, within - static_cast<double>(index)};
}

TablePlace pencil_row_at(double depth_mm) {
    return table_place(std::sqrt(std::max(depth_mm, 0.0)) / pencil_root_step, pencil_row_count);
}

double kernel_value(const PencilKernel& kernel, TablePlace row, std::size_t width) {
    return (1 - row.share) * kernel[row.index][width] + row.share * kernel[row.index + 1][width];
}

PencilKernel weighted_kernel(const PencilSet& pencils, const std::vector<double>& weights) {
    PencilKernel sum(pencil_row_count);
    for (std::size_t i = 0; i < weights.size(); ++i) {
        for (std::size_t row = 0; row < pencil_row_count; ++row) {
            for (std::size_t k = 0; k < pencil_width_count; ++k) sum[row][k] += weights[i] * pencils.kernels[i][row][k];
        }
    }
    return sum;
}

struct LitNode {
    double offset_mm = 0;
    double weight = 0;
};

/// Three points with the part's mean and variance, and with a kurtosis between that of a box, 1.8, and a Gaussian's, 3.
std::array<LitNode, 3> lit_nodes(const LitPart& part, double sigma_mm) {
    const double kurtosis = 1.8 + 1.2 * std::min(part.variance_mm2 / (sigma_mm * sigma_mm), 1.0);
    const double reach_mm = std::sqrt(kurtosis * part.variance_mm2);
    const double outer = part.share / (2 * kurtosis);
    return {
        {{part.mean_mm - reach_mm, outer}, {part.mean_mm, part.share - 2 * outer}, {part.mean_mm + reach_mm, outer}}};
}

double broad_dose(const PencilKernel& kernel, double depth_mm) {
    const TablePlace row = pencil_row_at(depth_mm);
    double dose = 0;
    for (std::size_t width = 0; width < pencil_width_count; ++width) dose += kernel_value(kernel, row, width);
    return dose;
}

double lowest_stop_mm(const FieldStops& stops) {
    double distance_mm = 0;
    for (const auto& along_axis : stops) {
        for (const FieldStop& stop : along_axis) distance_mm = std::max(distance_mm, stop.distance_mm);
    }
    return distance_mm;
}

/// The sigma of an electron's projected angle after a path in air (Lynch and Dahl, NIM B 58, 6).
double air_angle(double energy_mev, double path_mm) {
    constexpr double radiation_length_mm = 303'900;
    constexpr double electron_mev = 0.511;
    const double momentum_speed_mev = energy_mev * (energy_mev + 2 * electron_mev) / (energy_mev + electron_mev);
    const double lengths = path_mm / radiation_length_mm;
    return 13.6 / momentum_speed_mev * std::sqrt(lengths) * (1 + 0.038 * portable::log(lengths));
}

/// Electrons after about half a metre of air.
Spectrum slowed_in_air(Spectrum spectrum) {
    constexpr double loss_mev = 0.12;
    spectrum.energy_mev = std::max(spectrum.energy_mev - loss_mev, 0.0);
    for (double& edge_mev : spectrum.edges_mev) edge_mev = std::max(edge_mev - loss_mev, 0.0);
    return spectrum;
}

}  // namespace

PencilField pencil_field(const FieldStops& stops, const std::vector<EdgeStep>& tip_steps, double ssd_mm,
                         double detector_variance_mm2) {
    PencilField field{.stops = stops,
                      .ssd_mm = ssd_mm,
                      .detector_variance_mm2 = detector_variance_mm2,
                      .fine_steps = {},
                      .coarse_steps = {}};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        field.fine_steps[axis] = field.coarse_steps[axis] = {opaque_edge.front()};
        if (tip_steps.empty() || std::ranges::none_of(stops[axis], &FieldStop::is_leaf)) continue;
        const bool has_tips = std::ranges::any_of(stops[axis], &FieldStop::is_tip);
        const EdgeStep& through = tip_steps.back();
        double area_mm = 0;
        for (std::size_t i = 0; has_tips && i + 1 < tip_steps.size(); ++i) {
            area_mm += tip_steps[i].behind_mm * tip_steps[i].share;
        }
        field.coarse_steps[axis] = {{area_mm / (1 - through.share), 1 - through.share}, through};
        field.fine_steps[axis] = has_tips ? tip_steps : field.coarse_steps[axis];
    }
    return field;
}

PencilEmitter::PencilEmitter(const PencilKernels& kernels, const Collimators& collimators, const Emitter& emitter,
                             const std::vector<double>& filter)
    : pencils_(emitter.particle == BITDOSE_PHOTON ? kernels.photons : kernels.electrons),
      collimators_(collimators),
      emitter_(emitter) {
    const std::vector<double> scales = emitter.energy_scales.empty() ? std::vector{1.0} : emitter.energy_scales;
    const auto [lowest, highest] = std::ranges::minmax(scales);
    const std::size_t count = highest > lowest ? energy_scale_nodes : 2;
    const double step = std::max(highest - lowest, 1e-9) / static_cast<double>(count - 1);
    tabulate_rings(lowest, step);
    if (emitter.particle != BITDOSE_PHOTON) {
        electron_weights_ = pencil_weights(pencils_.energies_mev, slowed_in_air(emitter.spectrum), scales.front());
        return;
    }
    for (std::size_t node = 0; node < count; ++node) {
        auto weights =
            pencil_weights(pencils_.energies_mev, emitter.spectrum, lowest + static_cast<double>(node) * step);
        for (std::size_t i = 0; i < filter.size(); ++i) weights[i] *= filter[i];
        kernels_.push_back(weighted_kernel(pencils_, weights));
    }
}

void PencilEmitter::tabulate_rings(double lowest_scale, double scale_step) {
    const std::vector<double>& radii_mm = emitter_.radii_mm;
    if (radii_mm.empty()) return;
    rings_.resize(static_cast<std::size_t>(radii_mm.back()) + 2);
    for (std::size_t i = 0; i + 1 < rings_.size(); ++i) {
        const auto radius_mm = static_cast<double>(i);
        rings_[i].fluence = on_polyline(radii_mm, emitter_.relative_fluences, radius_mm);
        if (emitter_.energy_scales.empty()) continue;
        rings_[i].kernel = (on_polyline(radii_mm, emitter_.energy_scales, radius_mm) - lowest_scale) / scale_step;
    }
}

PencilEmitter::Ring PencilEmitter::ring_at(double radius_mm) const {
    if (rings_.empty()) return {1, 0};
    const auto [i, share] = table_place(radius_mm, rings_.size());
    return {(1 - share) * rings_[i].fluence + share * rings_[i + 1].fluence,
            (1 - share) * rings_[i].kernel + share * rings_[i + 1].kernel};
}

PencilEmitter::Shadows PencilEmitter::shadows_at(const PencilField& field, double distance_mm) const {
    Shadows shadows;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        for (const FieldStop& stop : field.stops[axis]) {
            const double lever = (distance_mm - emitter_.distance_mm) / (stop.distance_mm - emitter_.distance_mm);
            const double magnification = lever * stop.distance_mm / collimators_.isocentre_mm;
            const double blur_mm = emitter_.sigma_mm[axis] * (lever - 1);
            shadows[axis].push_back({stop.low_mm * magnification, stop.high_mm * magnification,
                                     blur_mm * blur_mm + field.detector_variance_mm2,
                                     stop.is_leaf ? magnification : 0});
        }
    }
    return shadows;
}

/// Of the ray that passes the point's level at this offset. Its kernel is read at the foot of the perpendicular from
/// the point.
double PencilEmitter::ray_dose(const PencilField& field, const Vector& point_mm, double x_mm, double y_mm,
                               std::size_t width) const {
    const double height_mm = field.ssd_mm + point_mm[2] - emitter_.distance_mm;
    const double tan_x = (point_mm[0] + x_mm) / height_mm;
    const double tan_y = (point_mm[1] + y_mm) / height_mm;
    const double tan_squared = tan_x * tan_x + tan_y * tan_y;
    const double secant = std::sqrt(1 + tan_squared);
    const Ring ring = ring_at(std::sqrt(tan_squared) * (collimators_.isocentre_mm - emitter_.distance_mm));
    const double along_mm = (x_mm * tan_x + y_mm * tan_y) / secant;
    const TablePlace row = pencil_row_at(point_mm[2] * secant - forward_scatter_share * along_mm);
    // The perpendicular is shorter than the offset, which raises the Gaussian; over a whole one, by the secant.
    const double sigma_mm = pencil_widths_mm[width];
    const double gain = sigma_mm <= widest_single_ray_mm ? secant : 1 + along_mm * along_mm / (2 * sigma_mm * sigma_mm);
    const auto [i, share] = table_place(ring.kernel, kernels_.size());
    return ring.fluence * gain *
           ((1 - share) * kernel_value(kernels_[i], row, width) + share * kernel_value(kernels_[i + 1], row, width));
}

double PencilEmitter::photon_dose(const PencilField& field, const Vector& point_mm, const Shadows& shadows) const {
    double dose = 0;
    for (std::size_t width = 0; width < pencil_width_count; ++width) {
        const double sigma_mm = pencil_widths_mm[width];
        const bool is_narrow = sigma_mm <= widest_single_ray_mm;
        const auto& steps = is_narrow && emitter_.distance_mm == 0 ? field.fine_steps : field.coarse_steps;
        const LitPart x = lit_part(shadows[0], steps[0], point_mm[0], sigma_mm, field.jaw_leaks[0]);
        const LitPart y = lit_part(shadows[1], steps[1], point_mm[1], sigma_mm, field.jaw_leaks[1]);
        if (x.share * y.share == 0) continue;
        if (is_narrow) {
            dose += x.share * y.share * ray_dose(field, point_mm, x.mean_mm, y.mean_mm, width);
            continue;
        }
        const auto y_nodes = lit_nodes(y, sigma_mm);
        for (const LitNode& along_x : lit_nodes(x, sigma_mm)) {
            for (const LitNode& along_y : y_nodes) {
                dose += along_x.weight * along_y.weight *
                        ray_dose(field, point_mm, along_x.offset_mm, along_y.offset_mm, width);
            }
        }
    }
    return dose;
}

/// As in the engine, the air deflects an electron once, anywhere along its path. The spread in water is small beside
/// that.
double PencilEmitter::electron_dose(const PencilField& field, const Vector& point_mm, const Shadows& shadows) const {
    constexpr std::array places{1.0 / 6, 0.5, 5.0 / 6};
    const double path_mm = std::max(field.ssd_mm - lowest_stop_mm(field.stops), 1.0);
    const double to_isocentre =
        (collimators_.isocentre_mm - emitter_.distance_mm) / (field.ssd_mm + point_mm[2] - emitter_.distance_mm);
    double dose = 0;
    for (std::size_t i = 0; i < electron_weights_.size(); ++i) {
        const double energy_mev = pencils_.energies_mev[i];
        if (point_mm[2] > 6 * energy_mev) continue;  // beyond their range
        const double angle = air_angle(energy_mev, path_mm);
        for (const double place : places) {
            const double lever_mm = place * path_mm;
            const LitPart x = lit_part(shadows[0], opaque_edge, point_mm[0], angle * lever_mm);
            const LitPart y = lit_part(shadows[1], opaque_edge, point_mm[1], angle * lever_mm);
            const double x_mm = point_mm[0] + x.mean_mm;
            const double y_mm = point_mm[1] + y.mean_mm;
            const double fluence =
                x.share * y.share * ring_at(std::sqrt(x_mm * x_mm + y_mm * y_mm) * to_isocentre).fluence;
            const double moved_mm2 = x.mean_mm * x.mean_mm + x.variance_mm2 + y.mean_mm * y.mean_mm + y.variance_mm2;
            const double secant = std::sqrt(1 + moved_mm2 / (lever_mm * lever_mm));
            dose += electron_weights_[i] * fluence * secant * broad_dose(pencils_.kernels[i], point_mm[2] * secant);
        }
    }
    return dose / places.size();
}

double PencilEmitter::dose_at(const PencilField& field, const Vector& point_mm) const {
    const double distance_mm = field.ssd_mm + point_mm[2];
    const Shadows shadows = shadows_at(field, distance_mm);
    const double closeness = (collimators_.isocentre_mm - emitter_.distance_mm) / (distance_mm - emitter_.distance_mm);
    return emitter_.fluence_per_mm2_mu * closeness * closeness *
           (kernels_.empty() ? electron_dose(field, point_mm, shadows) : photon_dose(field, point_mm, shadows));
}

}  // namespace bitdose::clinic
