// The CPU queue, with all its threads, as one device.
#pragma once

#include <cstdint>
#include <memory>

#include "devices/cpu/worker.hpp"
#include "devices/device.hpp"

namespace bitdose::devices::cpu {

std::unique_ptr<CheckableDevice> open_cpu(const Target& target, std::uint32_t thread_count);

}  // namespace bitdose::devices::cpu
