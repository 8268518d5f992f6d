#include "clinic/commission/photons/fit.hpp"

#include "clinic/base/failure.hpp"

namespace bitdose::clinic {

BeamFit fit_photon_beam(const Tank& /*tank*/, const BeamMeasurements& /*measured*/) {
    refuse("photon beams cannot be fitted yet");
}

}  // namespace bitdose::clinic
