#include "clinic/api/arrays.hpp"
#include "clinic/api/object_handles.hpp"
#include "clinic/io/export/export_files.hpp"

using namespace bitdose::clinic;

namespace {

bitdose_patient patient_from_files(const Path& folder, const bitdose_plan* plan) {
    bitdose_patient read{within(
        text_of(folder), [&] { return read_patient_files(folder, plan != nullptr ? plan->contents : GivenPlan()); })};
    read.files_hash = hash_of_files(read.contents.files);
    if (std::optional<StructureSet>& set = read.contents.structures) {
        lay_on_slices(*set, read.contents.ct->slant, read.contents.geometry());
        for (const Structure& structure : set->structures)
            read.contours.push_back(std::make_shared<const ContourArrays>(structure));
    }
    return read;
}

std::shared_ptr<const StoredPhantom> stored_densities(Geometry geometry, std::span<const float> values,
                                                      const std::string& position) {
    within("the image", [&] { check_are_densities(values); });
    return std::make_shared<const StoredPhantom>(StoredPhantom{.geometry = std::move(geometry),
                                                               .densities_g_cm3 = {values.begin(), values.end()},
                                                               .patient_position = position});
}

bitdose_patient patient_from_arrays(const Image& image, const bitdose_patient_info& info) {
    GivenPatient patient;
    patient.lineage = lineage_of_patient(info.patient_id, info.patient_name, info.frame_of_reference);
    patient.lineage.name = "the patient";
    if (bitdose::valid_flag(info.has_densities, "has_densities")) {
        const DoseGrid grid = grid_of(image);
        patient.densities = stored_densities(grid.geometry, grid.values, coded(info.patient_position));
    } else {
        Ct ct = within("image", [&] { return ct_of(image, patient.ct_notes); });
        ct.identity = patient.lineage.header.identity;
        ct.patient_position = coded(info.patient_position);
        patient.ct = std::make_shared<const Ct>(std::move(ct));
    }
    return {.contents = std::move(patient), .takes_voxel_arrays = image.is_along_rising_axes()};
}

}  // namespace

std::span<const float> bitdose_patient::voxel_array(const float* values, std::string_view name) const {
    if (!takes_voxel_arrays)
        refuse_field(name, "could lie as the patient's image did, or along rising x, y and z; {}",
                     name == "mask" ? "give an image in its place" : "make a new patient of an image of them");
    return finite_values(values, voxel_count(contents.geometry()), name);
}

void bitdose_patient_info_init(bitdose_patient_info* info, uint64_t size) { init_struct(info, size); }

int32_t bitdose_patient_read(bitdose_patient** patient, const char* folder, const bitdose_plan* plan,
                             bitdose_error* error) {
    return create(patient, "patient", error, [&] { return patient_from_files(required_path(folder), plan); });
}

int32_t bitdose_patient_create(bitdose_patient** patient, const bitdose_image* image, const bitdose_patient_info* info,
                               bitdose_error* error) {
    return create(patient, "patient", error,
                  [&] { return patient_from_arrays(checked_image(image, "image"), read_struct(info, "info")); });
}

int32_t bitdose_patient_copy(bitdose_patient** copy, const bitdose_patient* patient, bitdose_error* error) {
    return create(copy, "copy", error, [&] { return *required(patient, "patient"); });
}

void bitdose_patient_free(bitdose_patient* patient) { delete patient; }

int32_t bitdose_patient_describe(bitdose_patient_info* info, const bitdose_patient* patient, bitdose_error* error) {
    return guarded(error, [&] {
        const GivenPatient& contents = required(patient, "patient")->contents;
        const DicomIdentity& identity = contents.lineage.header.identity;
        write_struct(info, "info",
                     {.size = 0,
                      .patient_position =
                          (contents.ct ? contents.ct->patient_position : contents.densities->patient_position).c_str(),
                      .patient_id = identity.patient_id.c_str(),
                      .patient_name = identity.patient_name.c_str(),
                      .frame_of_reference = identity.frame_of_reference.c_str(),
                      .has_densities = contents.ct ? 0 : 1,
                      .structure_count = static_cast<std::uint32_t>(patient->contours.size()),
                      .files_hash = patient->files_hash.c_str()});
    });
}

int32_t bitdose_patient_grid(bitdose_grid* grid, const bitdose_patient* patient, bitdose_error* error) {
    return guarded(error, [&] {
        write_struct(grid, "grid", grid_of_geometry<bitdose_grid>(required(patient, "patient")->contents.geometry()));
    });
}

int32_t bitdose_patient_values(float* values, uint64_t capacity, const bitdose_patient* patient, bitdose_error* error) {
    return guarded(error, [&] {
        const GivenPatient& contents = required(patient, "patient")->contents;
        const std::span output = bitdose::output_array(values, capacity, voxel_count(contents.geometry()), "values");
        std::ranges::copy(contents.ct ? image_of(*contents.ct).ct_numbers : contents.densities->densities_g_cm3,
                          output.begin());
    });
}

int32_t bitdose_patient_set_values(bitdose_patient* patient, const float* values, uint64_t voxel_count,
                                   bitdose_error* error) {
    return guarded(error, [&] {
        GivenPatient& contents = required(patient, "patient")->contents;
        if (const std::size_t own = bitdose::clinic::voxel_count(contents.geometry()); voxel_count != own)
            refuse_field("voxel_count", "is {}, and the patient has {}", voxel_count, own);
        const std::span given = patient->voxel_array(values, "values");
        if (contents.ct) {
            contents.ct = std::make_shared<const Ct>(with_numbers(*contents.ct, given));
        } else {
            contents.densities = stored_densities(contents.geometry(), given, contents.densities->patient_position);
        }
        contents.differs_from_files = !contents.files.empty();
    });
}
