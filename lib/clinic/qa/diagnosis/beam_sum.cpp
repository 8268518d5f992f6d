#include "clinic/qa/diagnosis/beam_sum.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bitdose::clinic {

BeamSum::BeamSum(const FitCells& cells, std::vector<double> planned_gy, std::vector<Column> beams, Column blur)
    : cells_(cells),
      planned_gy_(std::move(planned_gy)),
      beams_(std::move(beams)),
      blur_(std::move(blur)),
      noise_gy2_(total().mean_variance_gy2()) {
    for (std::size_t beam = 0; beam < beams_.size(); ++beam) {
        if (std::ranges::max(beams_[beam].gy) > 0) groups_.push_back({beam});
    }
    while (groups_.size() > 1) {
        const auto alike = columns_too_alike(group_doses({}));
        if (!alike) break;
        merge(*alike);
    }
}

void BeamSum::merge(std::span<const std::size_t> groups) {
    BeamIndices& merged = groups_[groups.front()];
    for (const std::size_t group : groups.subspan(1)) {
        const BeamIndices beams = std::exchange(groups_[group], {});
        merged.insert(merged.end(), beams.begin(), beams.end());
    }
    std::ranges::sort(merged);
    std::erase(groups_, BeamIndices());
}

void BeamSum::replace(std::size_t beam, Column dose) {
    beams_[beam] = std::move(dose);
    noise_gy2_ = total().mean_variance_gy2();
}

Column BeamSum::dose_of(const BeamIndices& beams, const std::map<std::size_t, Column>& others) const {
    Column sum(cells_.count());
    for (const std::size_t beam : beams) sum.add(others.contains(beam) ? others.at(beam) : beams_[beam]);
    return sum;
}

Column BeamSum::total() const {
    Column sum(cells_.count());
    for (const Column& beam : beams_) sum.add(beam);
    return sum;
}

double BeamSum::left_sigma_gy2() const { return 2 * noise_gy2_ / std::sqrt(3 * static_cast<double>(cells_.count())); }

double BeamSum::difference_gy2() const {
    std::vector<double> difference_gy = total().gy;
    std::ranges::transform(difference_gy, planned_gy_, difference_gy.begin(), std::minus());
    return cells_.smooth_square_gy2(difference_gy);
}

std::vector<Column> BeamSum::group_doses(const std::map<std::size_t, Column>& others) const {
    std::vector<Column> doses;
    doses.reserve(groups_.size());
    for (const BeamIndices& group : groups_) doses.push_back(dose_of(group, others));
    return doses;
}

std::optional<SumFit> BeamSum::fit_of(std::span<const Column> doses, std::span<const Column> further) const {
    std::vector<const Column*> columns;
    for (const std::span<const Column> some : {doses, std::span(&blur_, 1), further}) {
        for (const Column& column : some) columns.push_back(&column);
    }
    std::optional<LinearFit> linear = fit_columns(planned_gy_, columns, cells_.blocks());
    if (!linear) return std::nullopt;
    const double left_gy2 = cells_.smooth_square_gy2(linear->residuals_gy);
    return SumFit{*std::move(linear), left_gy2};
}

std::optional<SumFit> BeamSum::fit(const std::map<std::size_t, Column>& others, std::span<const Column> further) const {
    return fit_of(group_doses(others), further);
}

std::optional<SumFit> BeamSum::fit_scale() const { return fit_of(std::array{total()}, {}); }

double BeamSum::weight_of(const BeamIndices& beams, const SumFit& fit) const {
    double sum = 0;
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        for (const std::size_t beam : beams)
            sum += static_cast<double>(std::ranges::count(groups_[group], beam)) * fit.linear.factors[group].value;
    }
    return sum / static_cast<double>(beams.size());
}

}  // namespace bitdose::clinic
