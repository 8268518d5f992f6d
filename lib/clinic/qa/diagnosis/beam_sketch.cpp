#include "clinic/qa/diagnosis/beam_sketch.hpp"

#include <cmath>

#include "clinic/base/parallel.hpp"
#include "clinic/calculate/wedge_filter.hpp"
#include "clinic/domain/machine/wedges.hpp"
#include "clinic/domain/measurements/scan_curve.hpp"
#include "clinic/domain/plan/cones_and_blocks.hpp"
#include "clinic/domain/plan/wedged_delivery.hpp"
#include "clinic/qa/diagnosis/beam_change.hpp"
#include "clinic/qa/diagnosis/density_map.hpp"

namespace bitdose::clinic {
namespace {

/// Rules of thumb for a beam in water, by its nominal energy.
class BeamQuality {
public:
    explicit BeamQuality(const BeamModel& model)
        : is_photon_(model.radiation == Radiation::photon),
          energy_(model.nominal_energy * (model.is_filter_free ? 0.7 : 1)),
          cone_per_mm2_(model.is_filter_free ? model.nominal_energy / 140'000 : 0),
          attenuation_per_mm_(0.0046 * std::pow(energy_ / 6, -0.45)) {
        const double build_up_mm = 0.6 * energy_;
        peak_ = at_depth(build_up_mm * std::log1p(1 / (attenuation_per_mm_ * build_up_mm)));
    }

    /// The width over which the dose falls at an edge.
    [[nodiscard]] double penumbra_mm() const { return is_photon_ ? 2.2 * std::sqrt(energy_) : 15; }

    [[nodiscard]] double off_axis(double x_mm, double y_mm) const {
        return 1 / (1 + cone_per_mm2_ * (x_mm * x_mm + y_mm * y_mm));
    }

    /// 1 at its highest, where machines are calibrated.
    [[nodiscard]] double at_depth(double depth_mm) const {
        if (!is_photon_) return 1 / (1 + std::exp(std::min(30.0, 2 * depth_mm / energy_ - 8.4)));
        return (1 - std::exp(-depth_mm / (0.6 * energy_))) * std::exp(-attenuation_per_mm_ * depth_mm) / peak_;
    }

private:
    bool is_photon_;
    double energy_;
    double cone_per_mm2_;
    double attenuation_per_mm_;
    double peak_ = 1;
};

/// What a physical or a motorised wedge lets through.
class WedgeShadow {
public:
    explicit WedgeShadow(const DeliveredBeam& beam) : wedge_(beam.delivery.wedge.value_or(Wedge{})) {
        if (!beam.delivery.wedge || wedge_.type == WedgeType::dynamic) return;
        const WedgeFilter& filter = wedge_filter_for(beam.model, wedge_);
        const double attenuation_per_mm = wedge_attenuation_per_mm(beam.model, filter);
        shares_ = {filter.positions_mm, filter.thicknesses_mm};
        for (double& value : shares_.values) value = std::exp(-attenuation_per_mm * value);
    }

    [[nodiscard]] double at(const ControlPoint& point, double x_mm, double y_mm) const {
        return point.is_wedge_out || shares_.values.empty() ? 1 : shares_.at(toward_thin_end_mm(wedge_, x_mm, y_mm));
    }

private:
    Wedge wedge_;
    ScanCurve shares_;
};

/// A cell as a beam sees it: a square in the isocentre's plane, as wide as the cell and its penumbra together.
/// Its first axis, like that of the jaws below, is the one along which the leaves travel.
struct SeenCell {
    std::size_t cell;
    std::array<double, 2> low_mm;
    double side_mm;
    double fluence;                           ///< of the open beam, for each mm² of the square
    std::array<std::size_t, 2> first_pair{};  ///< in each layer

    [[nodiscard]] double length_within_mm(std::size_t axis, double from_mm, double to_mm) const {
        return std::max(0.0, std::min(to_mm, low_mm[axis] + side_mm) - std::max(from_mm, low_mm[axis]));
    }
};

/// Those within the box `edges_mm`.
std::vector<SeenCell> cells_seen(const Moment& moment, const DeliveredBeam& beam, const std::array<double, 4>& edges_mm,
                                 const FitCells& cells, std::span<const double> sides_mm, const WedgeShadow& wedge) {
    const BeamQuality quality(beam.model);
    const auto& layers = beam.delivery.leaf_boundaries_mm;
    std::vector<SeenCell> seen;
    seen.reserve(cells.count());
    for (std::size_t cell = 0; cell < cells.count(); ++cell) {
        const auto [x_mm, y_mm, shrink] = moment.projected(cells.centre_mm(cell));
        const double side_mm = sides_mm[cell];
        SeenCell one{cell, {x_mm - side_mm / 2, y_mm - side_mm / 2}, side_mm, 0};
        if (beam.delivery.leaves_travel_along_y) std::ranges::reverse(one.low_mm);
        if (one.length_within_mm(0, edges_mm[0], edges_mm[1]) * one.length_within_mm(1, edges_mm[2], edges_mm[3]) == 0)
            continue;
        one.fluence = quality.off_axis(x_mm, y_mm) * shrink * shrink / (side_mm * side_mm);
        one.fluence *= openness_below_leaves(beam.delivery, x_mm, y_mm, side_mm) * wedge.at(moment.point, x_mm, y_mm);
        for (std::size_t layer = 0; layer < std::min(layers.size(), one.first_pair.size()); ++layer) {
            const auto second = layers[layer].begin() + 1;
            one.first_pair[layer] = std::upper_bound(second, layers[layer].end(), one.low_mm[1]) - second;
        }
        seen.push_back(one);
    }
    return seen;
}

/// Of the cell's square, times the share of the monitor units, over moments that have one pose and the same jaws. Of
/// two layers, the one that leaves less counts.
double open_area_mm2(const SeenCell& cell, std::span<const LeafBanks> layers, const std::array<double, 4>& jaws_mm,
                     std::span<const Moment> moments) {
    const double low_mm = std::max(cell.low_mm[0], jaws_mm[0]);
    const double high_mm = std::min(cell.low_mm[0] + cell.side_mm, jaws_mm[1]);
    if (high_mm <= low_mm) return 0;
    const double share = moments.back().point.meterset_share - moments.front().point.meterset_share +
                         (moments.back().field.meterset_share + moments.front().field.meterset_share) / 2;
    double open_mm2 = share * (high_mm - low_mm) * cell.length_within_mm(1, jaws_mm[2], jaws_mm[3]);
    for (std::size_t layer = 0; layer < std::min(layers.size(), cell.first_pair.size()); ++layer) {
        const auto& [boundaries_mm, first, pairs] = layers[layer];
        double area_mm2 = 0;
        for (std::size_t i = cell.first_pair[layer]; i < pairs && boundaries_mm[i] < cell.low_mm[1] + cell.side_mm;
             ++i) {
            double twice_mm = 0;  // a gap plus its size needs no branch
            for (const Moment& moment : moments) {
                const double* leaves_mm = &moment.point.leaves_mm[first + i];
                const double gap_mm = std::min(leaves_mm[pairs], high_mm) - std::max(leaves_mm[0], low_mm);
                twice_mm += moment.field.meterset_share * (gap_mm + std::abs(gap_mm));
            }
            area_mm2 += twice_mm / 2 *
                        cell.length_within_mm(1, std::max(boundaries_mm[i], jaws_mm[2]),
                                              std::min(boundaries_mm[i + 1], jaws_mm[3]));
        }
        open_mm2 = std::min(open_mm2, area_mm2);
    }
    return open_mm2;
}

std::array<double, 4> jaws_of(const DeliveredBeam& beam, const ControlPoint& point) {
    if (!beam.model.applicator) return point.jaws_mm;
    const auto [x_mm, y_mm] = beam.model.applicator->field_mm;
    return {-x_mm / 2, x_mm / 2, -y_mm / 2, y_mm / 2};
}

bool stands_as(const Moment& one, const Moment& other) {
    return one.field.centre_mm == other.field.centre_mm && one.field.x_axis == other.field.x_axis &&
           one.field.direction == other.field.direction && one.point.jaws_mm == other.point.jaws_mm &&
           one.point.is_wedge_out == other.point.is_wedge_out;
}

}  // namespace

BeamSketch::BeamSketch(const DeliveredBeam& beam, const FitCells& cells, const Column& dose) : cells_(&cells) {
    constexpr double view_cosine = 0.98;  // of 11°
    std::vector<Field> fields;
    for (const auto& [field, point] : moments_of(beam)) {
        if (!fields.empty() && dot(field.direction, fields.back().direction) > view_cosine) continue;
        if (!views_.empty()) views_.back().last_share = point.meterset_share - field.meterset_share / 2;
        views_.emplace_back();
        fields.push_back(field);
    }
    const DensityMap densities(cells.phantom());
    for_each_index(views_.size(), [&](std::size_t view) {
        const Vector source_mm = fields[view].ray_through(0, 0).from_mm;
        for (std::size_t cell = 0; cell < cells.count(); ++cell)
            views_[view].depths_mm.push_back(densities.depth_mm(cells.centre_mm(cell), source_mm));
    });
    for (std::size_t cell = 0; cell < cells.count(); ++cell)
        reaches_.push_back(std::pow(std::max(0.2, cells.density_g_cm3(cell)), -0.7));
    const Column unscaled = dose_of(beam);
    gy_ = dose.multiple_of(unscaled);
    own_ = Column(cells.count());
    own_.add(unscaled, gy_);
}

Column BeamSketch::dose_of(const DeliveredBeam& copy) const {
    const BeamQuality quality(copy.model);
    const WedgeShadow wedge(copy);
    std::vector<double> sides_mm;
    sides_mm.reserve(reaches_.size());
    for (const double reach : reaches_)
        sides_mm.push_back(std::sqrt(std::pow(cells_->side_mm(), 2) + std::pow(reach * quality.penumbra_mm(), 2)));
    const std::vector<Moment> moments = moments_of(copy);

    Column dose(cells_->count());
    auto moment = moments.begin();
    const std::vector<LeafBanks> layers = has_leaves(copy) ? copy.delivery.layers() : std::vector<LeafBanks>();
    for (const View& view : views_) {
        std::vector<double> fluences(cells_->count());
        while (moment != moments.end() && moment->point.meterset_share <= view.last_share) {
            const auto end =
                std::find_if(moment + 1, moments.end(), [&](const Moment& one) { return !stands_as(one, *moment); });
            const std::array<double, 4> jaws_mm =
                by_travel(copy.delivery.leaves_travel_along_y, jaws_of(copy, moment->point));
            for (const SeenCell& one : cells_seen(*moment, copy, jaws_mm, *cells_, sides_mm, wedge))
                fluences[one.cell] += one.fluence * open_area_mm2(one, layers, jaws_mm, {moment, end});
            moment = end;
        }
        for (std::size_t cell = 0; cell < fluences.size(); ++cell) {
            if (fluences[cell] > 0) dose.gy[cell] += gy_ * fluences[cell] * quality.at_depth(view.depths_mm[cell]);
        }
    }
    return dose;
}

Column change_of_shape(const Column& from, const Column& to) {
    Column change = to;
    change.add(from, -to.multiple_of(from));
    return change;
}

}  // namespace bitdose::clinic
