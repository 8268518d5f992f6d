// Variance reduction, the reported sigma, and stopping at a target.
#include <algorithm>
#include <cmath>

#include "computed.hpp"

namespace bitdose::test {
namespace {

const std::string electrons = R"(
    "phantom": {"voxels": [20, 20, 30], "voxel_mm": [4, 4, 2], "corner_mm": [-40, -40, 0], "material": "water",
                "boxes": [{"min_mm": [0, -40, 10], "max_mm": [40, 40, 20], "material": "cortical_bone"}]},
    "source": {"particle": "electron", "energy_mev": 10, "field_mm": [60, 60]},
    "histories": 5e4)";
const std::string photons = R"("source": {"particle": "photon", "energy_mev": 2}, "histories": 1e6)";

/// The rms of the reported sigma over that of the spread between seeds, above half the maximum.
double reported_over_spread(const std::string& changes) {
    constexpr int seeds = 6;
    std::vector<Computed> runs;
    for (int seed = 1; seed <= seeds; ++seed)
        runs.emplace_back(electrons, changes + R"(, "seed": )" + std::to_string(seed));
    std::vector<double> means(runs[0].voxels.size());
    for (const Computed& run : runs)
        for (std::size_t number = 0; number < means.size(); ++number)
            means[number] += run.voxels[number].dose_mev_g / seeds;

    const double highest = std::ranges::max(means);
    double reported = 0;
    double spread = 0;
    for (const Computed& run : runs)
        for (std::size_t number = 0; number < means.size(); ++number) {
            if (means[number] < highest / 2) continue;
            reported += std::pow(run.voxels[number].sigma_mev_g, 2) / seeds;
            spread += std::pow(run.voxels[number].dose_mev_g - means[number], 2) / (seeds - 1);
        }
    return std::sqrt(reported / spread);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(statistics)

BOOST_AUTO_TEST_CASE(variance_reduction_leaves_the_dose_as_it_is) {
    const std::string tank =
        R"("source": {"particle": "photon", "energy_mev": 1, "field_mm": [150, 150]}, "histories": 3e6,
        "phantom": {"voxels": [15, 15, 15], "voxel_mm": 20, "corner_mm": [-150, -150, 0], "boxes": []})";
    const Computed plain(electrons, tank + R"(, "variance_reduction": false, "seed": 2)");
    const Computed reduced(electrons, tank);
    BOOST_TEST(reduced.summary.rouletted_mev != 0);
    CHECK_WITHIN(rms_deviation(plain, reduced), 1, 0.12);
    CHECK_RATIO(reduced.energy_mev(), plain.energy_mev(), 0.002);
    const auto is_scatter = [](const Point& at) { return std::abs(at[0]) > 90; };
    CHECK_RATIO(reduced.energy_mev(is_scatter), plain.energy_mev(is_scatter), 0.01);
}

BOOST_AUTO_TEST_CASE(variance_reduction_leaves_the_bremsstrahlung_tail_as_it_is) {
    const std::string deep =
        R"("phantom": {"voxels": [1, 1, 30], "voxel_mm": [400, 400, 10], "corner_mm": [-200, -200, 0],
        "boxes": []}, "histories": 1e6)";
    const Computed plain(electrons, deep + R"(, "variance_reduction": false, "seed": 2)");
    CHECK_RATIO(Computed(electrons, deep).between_depths_mev(60, 300), plain.between_depths_mev(60, 300), 0.025);
}

BOOST_AUTO_TEST_CASE(sigma_is_the_spread_between_seeds) {
    for (const std::string& changes :
         {std::string(R"("histories": 5e4)"), photons, std::string(R"("histories": 1e9, "uncertainty_percent": 4)")})
        BOOST_TEST_CONTEXT(changes) { CHECK_WITHIN(reported_over_spread(changes), 1, 0.1); }
}

BOOST_AUTO_TEST_CASE(a_target_is_met_without_much_to_spare) {
    for (const double target : {5.0, 2.0}) {
        const Computed run(electrons, R"("histories": 1e9, "uncertainty_percent": )" + std::to_string(target));
        BOOST_TEST(run.summary.uncertainty_percent <= target);
        BOOST_TEST(run.summary.uncertainty_percent > 0.7 * target);
    }
}

BOOST_AUTO_TEST_CASE(a_ceiling_matters_only_once_it_is_reached) {
    const std::string target = R"("uncertainty_percent": 3, "histories": )";
    const Computed free(electrons, target + "1e12");
    BOOST_TEST(Computed(electrons, target + std::to_string(free.summary.histories + 1)).hash() == free.hash());
    const Computed capped(electrons, target + "10007");
    BOOST_TEST(capped.summary.histories == 10007U);
    BOOST_TEST(capped.summary.uncertainty_percent > 3);
    CHECK_RATIO(capped.energy_mev(), free.energy_mev(), 0.01);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace bitdose::test
