// The instruction sets that this build and this processor share.
#pragma once

#include <string_view>
#include <vector>

#include "devices/cpu/worker.hpp"

namespace bitdose::devices::cpu {

/// The fastest first. The last, "portable", is scalar code that needs no fused multiply-add.
std::vector<const Target*> available_targets();

/// The fastest for an empty name. Throws BadInput for an unknown name, and NoDevice for one that is absent.
const Target& choose_target(std::string_view name);

}  // namespace bitdose::devices::cpu
