// What shapes a photon beam below its jaws and leaves: a cone, or blocks on a tray.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clinic/domain/machine/machine.hpp"
#include "clinic/domain/plan/treatment_plan.hpp"

namespace bitdose::clinic {

inline constexpr std::size_t max_blocks = 16;
inline constexpr std::size_t max_block_corners = 8000;  ///< of all together
/// Of PMMA: what a generic machine takes for a tray whose factor is not stated.
inline constexpr double usual_tray_mm = 6;

/// These two need the beam's radiation. They refuse what is damaged, and mark what cannot be computed.
void give_cone(PlanBeam& beam, const ConeChoice& cone);
void give_blocks(PlanBeam& beam, BlockTray tray);

/// With the cone's diameter and the tray's place. Refuses a cone or a tray that neither the plan nor the machine knows.
Delivery with_cone_and_tray_of(const Machine& machine, const BeamModel& model, Delivery delivery);

/// Nothing where that cone's output was not measured.
std::optional<double> cone_correction_of(const BeamModel& model, const ConeChoice& cone);

/// What was assumed about them.
void remark_on_cone_and_tray(std::vector<std::string>& remarks, const Delivery& delivery, const Machine& machine,
                             const BeamModel& model);

/// X1, X2, Y1 and Y2 of all that the cone or the apertures leave open.
std::array<double, 4> box_below_leaves(const Delivery& delivery);

/// 1 in the open and 0 behind a cone, a block or an electron beam's cutout, with a ramp of `edge_mm` between.
double openness_below_leaves(const Delivery& delivery, double x_mm, double y_mm, double edge_mm);

}  // namespace bitdose::clinic
