// The kernels' transmission of a leaf's tip, for callers outside a run.
#pragma once

#include <span>

#include "model/linac.hpp"

namespace bitdose::devices::cpu {

/// The leaf stands on the side of +X, at the position 0.
void pass_leaf_tip(std::span<double> shares, const model::Leaves& leaves, double isocentre_mm, double energy_mev,
                   std::span<const double> behind_tip_mm);

}  // namespace bitdose::devices::cpu
