// A photon model's dose in a water tank without noise, by superposing pencil kernels. See docs/methods/photon-fit.md.
#pragma once

#include <optional>
#include <vector>

#include "clinic/commission/photons/field_edges.hpp"
#include "clinic/commission/photons/pencil_emitter.hpp"

namespace bitdose::clinic {

/// What no fitted parameter changes.
struct PencilTank {
    PencilTank(const PencilKernels& pencils, const Collimators& collimators, Shaping field_shaping);

    const PencilKernels& kernels;
    Machine machine;  ///< without beams
    Shaping shaping;
    std::optional<LeafAttenuation> leaves;
};

/// Doses are in gray for each monitor unit. It refers to its arguments.
class PencilDose {
public:
    PencilDose(const PencilTank& tank, const BeamModel& model);

    /// At the scan's points, as its detector would see it.
    [[nodiscard]] std::vector<double> curve(const Scan& scan) const;
    /// At the field's centre.
    [[nodiscard]] double on_axis(const TankField& field, double depth_mm) const;
    /// The model's value of `reading.ratio`. The machine has leaves.
    [[nodiscard]] double leaf_ratio(const LeafReading& reading) const;

private:
    [[nodiscard]] double dose_at(const PencilField& field, const Vector& point_mm) const;
    [[nodiscard]] PencilField field_of(const FieldStops& stops, const std::vector<EdgeStep>& steps,
                                       const Scan& scan) const;
    [[nodiscard]] double backscatter(const TankField& field) const;

    const PencilTank& tank_;
    const BeamModel& model_;
    LeafPassage passage_;
    std::vector<PencilEmitter> emitters_;
};

}  // namespace bitdose::clinic
