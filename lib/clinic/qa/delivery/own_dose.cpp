#include "clinic/qa/delivery/own_dose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "clinic/base/parallel.hpp"
#include "clinic/domain/dose/noise.hpp"
#include "clinic/qa/comparison.hpp"
#include "clinic/qa/delivery/delivery_findings.hpp"
#include "clinic/qa/weights.hpp"

namespace bitdose::clinic {
namespace {

/// Of two doses with the same random numbers, in the patient's tissue.
class DoseChange {
public:
    DoseChange(const DoseGrid& delivered, const DoseGrid& planned, const VoxelFlags& tissue)
        : planned_(planned), tissue_(tissue), change_(delivered), both_gy_(delivered.values) {
        std::ranges::transform(delivered.values, planned.values, change_.values.begin(), std::minus());
        std::ranges::transform(delivered.values, planned.values, both_gy_.begin(), std::plus());
        for (std::size_t i = 0; i < tissue.size(); ++i) {
            if (tissue[i] != 0) highest_gy_ = std::max<double>(highest_gy_, both_gy_[i]);
        }
        noise_share_ = std::min(noise_ratio(change_, planned, highest_gy_ / 4), std::numbers::sqrt2);
    }

    /// The change's noise over that of either dose, by its roughness from one voxel to the next.
    [[nodiscard]] double noise_share() const { return noise_share_; }

    /// Of the mean, above a share of the highest dose.
    [[nodiscard]] Estimate mean_percent(double least_share) const {
        const Region region = above(least_share);
        if (region.mean_of(planned_.values) <= 0) return {};
        const auto voxels = static_cast<double>(region.parts.size());
        const double percent = 100 / region.mean_of(planned_.values);
        // As for any mean dose, twice the neighbours' factor allows for what voxels share along a photon's path.
        const double shared = 2 * shared_noise_factor(region.volume_mm3 / voxels, voxels);
        return {percent * region.mean_of(change_.values),
                percent * noise_share_ * region.mean_of(planned_.sigmas) * std::sqrt(std::min(1.0, shared / voxels))};
    }

    /// Likewise, beyond noise.
    [[nodiscard]] double rms_gy(double least_share) const {
        const Region region = above(least_share);
        double squares_gy2 = 0;
        for (const auto& [voxel, part_mm3] : region.parts) {
            const double noise_gy = noise_share_ * planned_.sigmas[voxel.place];
            squares_gy2 += part_mm3 * (std::pow(change_.values[voxel.place], 2) - noise_gy * noise_gy);
        }
        return squares_gy2 > 0 ? std::sqrt(squares_gy2 / region.volume_mm3) : 0;
    }

private:
    /// By both doses together, since voxels that one's noise chose would be lower in the other.
    [[nodiscard]] Region above(double least_share) const {
        return region_where(planned_.geometry, [&](std::size_t place, const VoxelIndex& /*voxel*/) {
            return tissue_[place] != 0 && both_gy_[place] >= least_share * highest_gy_;
        });
    }

    const DoseGrid& planned_;
    const VoxelFlags& tissue_;
    DoseGrid change_;
    std::vector<float> both_gy_;
    double highest_gy_ = 0;  ///< of both
    double noise_share_ = 1;
};

}  // namespace

void judge_correlated_doses(Findings& findings, const CheckedCase& checked, const VoxelRoles& roles, double most_gy,
                            const bitdose_result* delivered, const bitdose_result* planned) {
    if (!findings.planned) return;
    const QaLimits& limits = checked.settings.limits;
    VoxelFlags tissue = roles.compared;
    for (std::size_t i = 0; i < tissue.size(); ++i) {
        if (findings.densities_g_cm3[i] < gas_up_to_g_cm3) tissue[i] = 0;
    }
    const DoseChange whole(findings.computed, *findings.planned, tissue);
    for (VerdictCheck& check : findings.checks) {
        if (check.kind != VerdictCheck::Kind::gamma) check.sigma *= whole.noise_share();
    }
    // Noise that both doses share cancels in gamma's differences, but still lets its search find a match nearby.
    constexpr double least_gamma_noise_share = 1.0 / 3;
    if (findings.gamma) findings.gamma->noise_percent *= std::clamp(whole.noise_share(), least_gamma_noise_share, 1.0);
    const std::vector<Estimate> percents = made_in_parallel(checked.treatment.beams.size(), [&](std::size_t beam) {
        const DoseGrid own = checked.calculation.channel_of(planned, beam);
        const DoseChange change(checked.calculation.channel_of(delivered, beam), own, tissue);
        return change.mean_percent(0.5);
    });
    if (checked.calculation.subject().has_unusable_dose) findings.remarks.object(checked.why_no_planned_dose());
    findings.not_checked.emplace_back("the planning system's dose: the delivery is held against bitdose's own");
    DeliveryFindings delivery = *findings.delivery;
    for (std::size_t beam = 0; beam < percents.size(); ++beam) {
        delivery.beams[beam].dose_percent = percents[beam];
        const std::string name = fmt::format("Dose of beam {}, as delivered", delivery.beams[beam].number);
        findings.checks.push_back(
            difference_check(VerdictCheck::Kind::beam, name, percents[beam], limits.delivered_dose));
        findings.checks.back().beam = beam;
    }
    const Estimate high = whole.mean_percent(limits.high_dose_percent / 100);
    delivery.own_dose = {high, whole.noise_share() * findings.uncertainty_percent};
    findings.delivery = std::make_shared<const DeliveryFindings>(std::move(delivery));

    const double rms_percent = 100 * whole.rms_gy(limits.gamma.threshold_percent / 100) / most_gy;
    findings.diagnosis = {
        .sentences = {fmt::format(
            "In the high dose, {:.2f} ± {:.2f}% {} was delivered than planned. The two doses differ by "
            "{:.2f}% of the maximum, as a root mean square.",
            std::abs(high.value), std::max(high.sigma, 0.01), high.value < 0 ? "less" : "more", rms_percent)},
        .scale = weight_for_excess(high),
        .causes = {},
        .difference_percent = rms_percent,
        .unexplained_percent = rms_percent};
}

}  // namespace bitdose::clinic
