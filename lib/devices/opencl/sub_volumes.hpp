// A job that a device has no room for. docs/contributor/devices.md gives the design, under "Sub-volumes".
#pragma once

#include "devices/opencl/transport_loop.hpp"

namespace bitdose::devices::opencl {

/// It computes this job alone, and refers to it and to the connection. Throws BadInput if not even the tables fit.
std::unique_ptr<Device> load_sub_volumes(const Connection& connection, const tables::TabulatedJob& tabulated,
                                         const Allowance& allowance);

}  // namespace bitdose::devices::opencl
