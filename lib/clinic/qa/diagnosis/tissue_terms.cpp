#include "clinic/qa/diagnosis/tissue_terms.hpp"

#include <fmt/format.h>
#include <cmath>

#include "clinic/base/parallel.hpp"
#include "clinic/qa/diagnosis/cause_words.hpp"
#include "clinic/qa/diagnosis/density_map.hpp"

namespace bitdose::clinic {
namespace {

/// As water: the least towards the faces and the corners of a cube.
double depth_under_skin_mm(const DensityMap& densities, const Vector& place_mm) {
    double least_mm = HUGE_VAL;
    for (const double sign : {-1, 1}) {
        for (const auto& [x, y, z] :
             {Vector{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {-1, 1, 1}, {1, -1, 1}, {1, 1, -1}}) {
            const Vector beyond_mm{place_mm[0] + sign * x, place_mm[1] + sign * y, place_mm[2] + sign * z};
            least_mm = std::min(least_mm, densities.depth_mm(place_mm, beyond_mm));
        }
    }
    return least_mm;
}

}  // namespace

TissueTerms tissue_terms_of(const BeamSum& sum) {
    constexpr double skin_mm = 10;  // about the build-up
    constexpr double lung_up_to_g_cm3 = 0.6;
    constexpr double least_factor = 0.02;
    constexpr double most_factor = 0.25;  // beyond it, the term stands in for some error
    constexpr double least_tissue_sigmas = 3;
    constexpr std::array places{"At the skin, fading within about 15 mm,", "In lung,"};
    const FitCells& cells = sum.cells();
    const DensityMap densities(cells.phantom());
    const Column total = sum.total();
    std::array columns{Column(cells.count()), Column(cells.count())};
    for_each_index(cells.count(), [&](std::size_t cell) {
        const bool is_lung = cells.density_g_cm3(cell) < lung_up_to_g_cm3;
        columns[is_lung ? 1 : 0].gy[cell] =
            total.gy[cell] * (is_lung ? 1 : std::exp(-depth_under_skin_mm(densities, cells.centre_mm(cell)) / skin_mm));
    });
    TissueTerms terms;
    const std::optional<SumFit> fit = sum.fit({}, columns);
    for (std::size_t i = 0; fit && i < columns.size(); ++i) {
        const Estimate factor = std::span(fit->linear.factors).last(columns.size())[i];
        const double size = std::abs(factor.value);
        if (size < std::max(least_factor, least_tissue_sigmas * factor.sigma) || size > most_factor) continue;
        terms.columns.push_back(columns[i]);
        terms.sentences.push_back(fmt::format("{} bitdose's dose is {}% {} than the beams' weights account for.",
                                              places[i], estimate_in_words({100 * size, 100 * factor.sigma}),
                                              factor.value < 0 ? "higher" : "lower"));
    }
    return terms;
}

}  // namespace bitdose::clinic
