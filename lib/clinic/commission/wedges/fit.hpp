// Fitting a physical or a motorised wedge, on a beam that is fitted and calibrated. See docs/physicist/wedges.md.
#pragma once

#include <vector>

#include "clinic/commission/beam_fit.hpp"
#include "clinic/commission/tank.hpp"

namespace bitdose::clinic {

struct WedgeFit {
    WedgeFilter filter;
    std::vector<FittedParameter> parameters;
};

WedgeFit fit_wedge(const Tank& tank, const TankBeam& beam, const WedgeMeasurements& measured);

}  // namespace bitdose::clinic
