// Why a GPU that the system shows signs of is not among the OpenCL devices.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bitdose::devices {

struct MissingGpu {
    std::string name;
    std::string reason;
};

/// Looks for Linux drivers' device files under `root`. `found` holds the names and details of the OpenCL devices.
std::vector<MissingGpu> missing_gpus(const std::string& found, const std::filesystem::path& root = "/");

}  // namespace bitdose::devices
