#include "clinic/commission/photons/fit.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/base/failure.hpp"
#include "clinic/commission/least_squares.hpp"
#include "clinic/commission/photons/adjustments.hpp"
#include "clinic/commission/photons/misfits.hpp"

namespace bitdose::clinic {
namespace {

BeamFit described_photon_fit(const ModelAdjustments& adjustments, const std::vector<double>& changes) {
    const BeamModel start = adjustments.adjusted({});
    BeamFit fit{adjustments.adjusted(changes), {}, {}};
    for (std::size_t i = 0; i < changes.size(); ++i) {
        const Adjustment& adjustment = adjustments.all()[i];
        if (std::abs(changes[i]) >= adjustment.limit) {
            fit.warnings.push_back(fmt::format(
                "{} ended at its bound. Check the data, and that the starting model is of this machine and energy.",
                adjustment.name.empty() ? "The shape of the spectrum or of the fluence" : adjustment.name));
        }
        if (adjustment.name.empty()) continue;
        fit.parameters.push_back({adjustment.name, adjustment.unit, adjustment.read(start), adjustment.read(fit.model),
                                  adjustment.is_fitted});
    }
    return fit;
}

}  // namespace

BeamFit fit_photon_beam(const Tank& tank, const BeamMeasurements& measured) {
    tank.announce("computing pencil kernels");
    const PencilKernels kernels = compute_pencil_kernels(tank, measured.start);
    tank.announce("fitting the photon model");
    return fit_photon_beam_with(kernels, measured);
}

BeamFit fit_photon_beam_with(const PencilKernels& kernels, const BeamMeasurements& measured) {
    const PencilTank tank(kernels, measured.collimators, measured.shaping);
    const PhotonMisfits misfits(measured, PencilDose(tank, measured.start));
    const ModelAdjustments adjustments(measured);

    std::vector<FitParameter> parameters;
    for (const Adjustment& adjustment : adjustments.all()) {
        const double limit = adjustment.is_fitted ? adjustment.limit : 0;
        parameters.push_back({.start = 0, .lowest = -limit, .highest = limit, .step = adjustment.prior / 50});
    }
    // The detectors' parameters follow the model's.
    const auto count = std::ssize(parameters);
    const std::vector<double> detectors_mm = blurring_detectors_mm(measured.scans);
    std::vector<double> priors;
    std::ranges::transform(adjustments.all(), std::back_inserter(priors), &Adjustment::prior);
    priors.insert(priors.end(), detectors_mm.size(), detector_excess_prior);
    parameters.resize(priors.size(), {.highest = most_detector_excess, .step = detector_excess_prior / 50});
    const auto blurs_of = [&](const std::vector<double>& values) {
        return detector_blurs_mm(detectors_mm, {values.begin() + count, values.end()});
    };

    const auto residuals = [&](const std::vector<double>& values) {
        stop_if_cancelled();
        const BeamModel model = adjustments.adjusted({values.begin(), values.begin() + count});
        std::vector<double> all = misfits.of(PencilDose(tank, model), blurs_of(values));
        for (std::size_t i = 0; i < values.size(); ++i) all.push_back(values[i] / priors[i]);
        return all;
    };
    const std::vector<double> values = fit_least_squares(parameters, residuals, 20, 1e-3);
    BeamFit fit = described_photon_fit(adjustments, {values.begin(), values.begin() + count});
    fit.detector_blurs_mm = blurs_of(values);
    for (const auto& [diameter_mm, blur_mm] : fit.detector_blurs_mm) {
        fit.parameters.push_back({.name = fmt::format("Detector of {:g} mm: blur beyond its disc", diameter_mm),
                                  .unit = "mm",
                                  .start = 0,
                                  .value = blur_mm,
                                  .is_fitted = true});
    }
    return fit;
}

}  // namespace bitdose::clinic
