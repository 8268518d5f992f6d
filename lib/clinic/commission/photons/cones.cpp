#include "clinic/commission/photons/cones.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clinic/domain/machine/machine_fields.hpp"

namespace bitdose::clinic {

void correct_cone_outputs(BeamOutcome& outcome, const Tank& tank, const BeamMeasurements& measured) {
    constexpr double sigma_percent = 0.15;
    constexpr double doubtful_share = 0.05;
    const TankBeam beam{measured.collimators, outcome.model, measured.shaping};
    std::vector<ConeCorrection> corrections;
    const OutputFactor* previous = nullptr;
    double reference_gy = 0;
    for (const OutputFactor& output : measured.output_factors) {
        const double diameter_mm = output.field.size_mm[0];
        const bool is_done = std::ranges::count(corrections, diameter_mm, &ConeCorrection::diameter_mm) > 0;
        if (!output.field.is_cone || output.is_held_out || is_done) continue;
        tank.announce("computing: " + field_name(output.field));
        if (previous == nullptr || !share_reference(*previous, output)) {
            reference_gy = tank_axis_dose(tank, beam, output.reference, output.depth_mm, sigma_percent).value;
        }
        previous = &output;
        const double gy = tank_axis_dose(tank, beam, output.field, output.depth_mm, sigma_percent).value;
        const double factor =
            std::clamp(output.factor * reference_gy / gy, limits::cone_correction.least, limits::cone_correction.most);
        corrections.push_back({diameter_mm, factor});
        outcome.parameters.push_back(
            {.name = fmt::format("Cone of {:g} mm: its output over the model's own", diameter_mm),
             .unit = "",
             .start = 1,
             .value = factor,
             .is_fitted = true});
        if (std::abs(factor - 1) <= doubtful_share) continue;
        outcome.warnings.push_back(fmt::format(
            "The cone of {:g} mm gives {:+.1f}% against the model's own output, and is corrected by that. Check "
            "that its factor was corrected for the detector, and give a small field's profiles from a diode.",
            diameter_mm, 100 * (factor - 1)));
    }
    outcome.model.cone_corrections = corrections;
}

}  // namespace bitdose::clinic
