// Whether two DICOM objects are of one patient in one place.
#pragma once

#include <string>
#include <string_view>

#include "clinic/base/failure.hpp"
#include "clinic/formats/dicom.hpp"

namespace bitdose::clinic {

struct Belonging {
    std::string patient_id;
    std::string frame_of_reference;
};

/// What either leaves empty is not compared.
inline void check_belongs(const Belonging& one, const DicomIdentity& other, std::string_view other_name) {
    const auto differ = [](const std::string& a, const std::string& b) { return !a.empty() && !b.empty() && a != b; };
    if (differ(one.patient_id, other.patient_id)) {
        refuse("is of the patient with ID \"{}\", and {} of \"{}\"", one.patient_id, other_name, other.patient_id);
    }
    if (differ(one.frame_of_reference, other.frame_of_reference)) {
        refuse("is in the frame of reference {}, and {} in {}", one.frame_of_reference, other_name,
               other.frame_of_reference);
    }
}

}  // namespace bitdose::clinic
