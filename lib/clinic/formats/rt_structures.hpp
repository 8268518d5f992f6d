// A DICOM RT Structure Set (PS3.3, C.8.8.5, C.8.8.6 and C.8.8.8). Refusals leave it to the caller to name the file.
#pragma once

#include <string>
#include <vector>

#include "clinic/formats/dicom.hpp"
#include "clinic/structures/structure.hpp"

namespace bitdose::clinic {

struct StructureSet {
    DicomIdentity identity;
    std::vector<std::string> frames_of_reference;
    std::vector<std::string> image_series;  ///< the UIDs of those that it was drawn on
    std::vector<Structure> structures;
    bool has_observations = false;  ///< which hold the types and the densities
};

/// Keeps the closed contours. Their slabs have no thickness until give_thickness.
StructureSet structure_set_of(const DicomItem& file);
StructureSet read_structure_set(const Path& path);

/// By the CT that the structures were drawn on.
void give_thickness(StructureSet& set, const Geometry& ct);

}  // namespace bitdose::clinic
