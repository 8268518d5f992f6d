#include "clinic/api/arrays.hpp"

#include "clinic/base/text.hpp"

namespace bitdose::clinic {
namespace {

constexpr bitdose_image usual_image = [] {
    bitdose_image image{};
    image.directions[0] = image.directions[4] = image.directions[8] = 1;
    return image;
}();

}  // namespace

double amount_of(double value, std::string_view name) {
    if (!std::isfinite(value) || value < 0) refuse_field(name, "must be a finite number of 0 or more, not {}", value);
    return value;
}

std::string coded(const char* text) { return upper_case(trimmed(text_or_empty(text))); }

std::string checked_uid(const char* text, std::string_view name) {
    std::string uid = text_or_empty(text);
    if (uid.size() > 64 || uid.find_first_not_of("0123456789.") != std::string::npos)
        refuse_field(name, "is not a UID of up to 64 digits and points");
    return uid;
}

DoseLineage lineage_of_patient(const char* id, const char* name, const char* frame_of_reference) {
    DoseLineage lineage;
    DicomIdentity& identity = lineage.header.identity;
    identity.patient_id = from_encoding("UTF-8", trimmed(text_or_empty(id)));
    identity.patient_name = from_encoding("UTF-8", trimmed(text_or_empty(name)));
    identity.frame_of_reference = checked_uid(frame_of_reference, "frame_of_reference");
    lineage.attributes = {{"SpecificCharacterSet", "ISO_IR 192"},
                          {"PatientID", identity.patient_id},
                          {"PatientName", identity.patient_name}};
    return lineage;
}

std::string hash_of_files(const std::vector<Input>& files) {
    std::string all;
    for (const Input& file : files) all += file.hash;
    return all.empty() ? "" : hash_bytes(all.data(), all.size());
}

Image checked_image(const bitdose_image* given, std::string_view name) {
    constexpr double rounded_cosine = 2e-3;
    const bitdose_image raw = read_struct(given, name, usual_image);
    return within(name, [&] {
        Image image;
        image.counts = checked_voxel_counts({static_cast<double>(raw.voxels[0]), static_cast<double>(raw.voxels[1]),
                                             static_cast<double>(raw.voxels[2])},
                                            "voxels");
        std::ranges::copy(finite_values(raw.voxel_mm, 3, "voxel_mm"), image.voxel_mm.begin());
        if (std::ranges::min(image.voxel_mm) <= 0) refuse_field("voxel_mm", "must be above 0");
        const std::span cosines = finite_values(raw.directions, 9, "directions");
        for (std::size_t i = 0; i < 3; ++i) {
            std::ranges::copy(cosines.subspan(3 * i, 3), image.directions[i].begin());
            if (std::abs(dot(image.directions[i], image.directions[i]) - 1) > rounded_cosine)
                refuse_field("directions", "number {} is not of unit length", i);
        }
        if (std::abs(dot(cross(image.directions[0], image.directions[1]), image.directions[2])) < 0.5)
            refuse_field("directions", "lie in one plane, or nearly");
        const std::span first_mm = finite_values(raw.origin_mm, 3, "origin_mm");
        const std::span each_mm = finite_values(
            raw.slice_origins_mm, raw.slice_origins_mm != nullptr ? 3 * image.counts[2] : 0, "slice_origins_mm");
        for (std::size_t slice = 0; slice < image.counts[2]; ++slice) {
            Vector& origin_mm = image.slice_origins_mm.emplace_back();
            const double along_mm = static_cast<double>(slice) * image.voxel_mm[2];
            for (std::size_t i = 0; i < 3; ++i)
                origin_mm[i] =
                    each_mm.empty() ? first_mm[i] + along_mm * image.directions[2][i] : each_mm[3 * slice + i];
        }
        image.values = finite_values(raw.values, image.counts[0] * image.counts[1] * image.counts[2], "values");
        return image;
    });
}

}  // namespace bitdose::clinic

void bitdose_image_init(bitdose_image* image, uint64_t size) {
    bitdose::init_struct(image, size, bitdose::clinic::usual_image);
}
