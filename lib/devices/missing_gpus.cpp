#include "devices/missing_gpus.hpp"

#include <array>

namespace bitdose::devices {
namespace {

struct Vendor {
    const char* name;
    const char* device_file;
    const char* icd_file;
    const char* library;
};

constexpr std::array vendors{Vendor{"NVIDIA", "dev/nvidiactl", "nvidia.icd", "libnvidia-opencl.so.1"},
                             Vendor{"AMD", "dev/kfd", "amdocl64.icd", "libamdocl64.so"}};

}  // namespace

std::vector<MissingGpu> missing_gpus(const std::string& found, const std::filesystem::path& root) {
    std::vector<MissingGpu> missing;
    for (const Vendor& vendor : vendors) {
        std::error_code unreadable;
        if (found.find(vendor.name) != std::string::npos ||
            !std::filesystem::exists(root / vendor.device_file, unreadable))
            continue;
        const std::string icd = std::string("etc/OpenCL/vendors/") + vendor.icd_file;
        missing.push_back({std::string(vendor.name) + " GPU",
                           std::filesystem::exists(root / icd, unreadable)
                               ? "/" + icd + " is there, but offers no device: check that " + vendor.library +
                                     " is installed, and that you may open /" + vendor.device_file
                               : "its driver is loaded, but has no ICD file: write the line " +
                                     std::string(vendor.library) + " into /" + icd +
                                     ", or into a folder that OCL_ICD_VENDORS names"});
    }
    return missing;
}

}  // namespace bitdose::devices
