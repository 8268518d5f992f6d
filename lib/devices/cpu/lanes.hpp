// Transport on the lanes of one target, in the namespace BITDOSE_TARGET.
#pragma once

#include "devices/cpu/lane_types.hpp"

namespace bitdose::devices::cpu::BITDOSE_TARGET {
#include "kernels/transport.h"
}  // namespace bitdose::devices::cpu::BITDOSE_TARGET
