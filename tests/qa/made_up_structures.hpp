// Writes small DICOM structure sets, without a DICOM library.
#pragma once

#include <fmt/format.h>

#include "clinic/made_up_ct.hpp"

namespace bitdose::test {

struct MadeUpRoi {
    struct Contour {
        std::vector<double> points_mm;
        std::string shape = "CLOSED_PLANAR";
    };

    std::string name;
    std::string type;
    std::string property = {};  ///< such as "REL_ELEC_DENSITY", or empty
    double value = 0;
    std::vector<Contour> contours = {};

    /// On each of the planes.
    MadeUpRoi& box(double x1, double x2, double y1, double y2, const std::vector<double>& planes_mm = {-5, 0, 5}) {
        for (const double z : planes_mm) contours.push_back({{x1, y1, z, x2, y1, z, x2, y2, z, x1, y2, z}});
        return *this;
    }
};

/// In implicit VR little endian. An item is an element too.
inline std::string dicom_element(std::uint32_t tag, std::string value) {
    if (value.size() % 2 == 1) value += value.starts_with("1.2.") ? '\0' : ' ';
    return MadeUpCt::bytes(tag >> 16, 2) + MadeUpCt::bytes(tag, 2) + MadeUpCt::bytes(value.size(), 4) + value;
}

inline std::string dicom_item(const std::string& elements) { return dicom_element(0xfffee000, elements); }

/// ROI numbers count from 1.
inline std::string made_up_structure_set(const std::vector<MadeUpRoi>& rois, const std::string& frame = "1.2.9") {
    std::string declared;
    std::string drawn;
    std::string observed;
    for (std::size_t i = 0; i < rois.size(); ++i) {
        const MadeUpRoi& roi = rois[i];
        const std::string number = std::to_string(i + 1);
        std::string contours;
        for (const auto& [points_mm, shape] : roi.contours) {
            contours += dicom_item(dicom_element(0x30060042, shape) +
                                   dicom_element(0x30060046, std::to_string(points_mm.size() / 3)) +
                                   dicom_element(0x30060050, fmt::format("{}", fmt::join(points_mm, "\\"))));
        }
        const std::string property =
            dicom_element(0x300600b2, roi.property) + dicom_element(0x300600b4, std::to_string(roi.value));
        declared += dicom_item(dicom_element(0x30060022, number) + dicom_element(0x30060026, roi.name));
        drawn += dicom_item(dicom_element(0x30060040, contours) + dicom_element(0x30060084, number));
        observed += dicom_item(dicom_element(0x30060084, number) + dicom_element(0x300600a4, roi.type) +
                               (roi.property.empty() ? "" : dicom_element(0x300600b0, dicom_item(property))));
    }
    return dicom_element(0x00080016, "1.2.840.10008.5.1.4.1.1.481.3") + dicom_element(0x00080018, "1.2.8") +
           dicom_element(0x00080060, "RTSTRUCT") +
           dicom_element(0x30060010, dicom_item(dicom_element(0x00200052, frame))) +
           dicom_element(0x30060020, declared) + dicom_element(0x30060039, drawn) + dicom_element(0x30060080, observed);
}

}  // namespace bitdose::test
