#include <algorithm>

#include "clinic/base/text.hpp"
#include "clinic/domain/case_voxels.hpp"
#include "clinic/io/dicom/ct_series.hpp"
#include "clinic/io/job/job_file.hpp"
#include "clinic/io/job/materials_key.hpp"
#include "clinic/io/mc/media.hpp"
#include "clinic/record/dose_output.hpp"
#include "clinic/workflows/convert/conversion.hpp"

namespace bitdose::clinic {
namespace {

StoredPhantom stored_form(Phantom phantom, const std::string& patient_position, FileConversion& conversion) {
    StoredPhantom stored;
    stored.geometry = phantom.geometry;
    stored.labels = std::move(phantom.material_numbers);
    stored.densities_g_cm3 = std::move(phantom.densities_g_cm3);
    stored.patient_position = patient_position;
    const MaterialCatalogue built_in;
    for (const Material& material : phantom.materials) {
        std::string name = medium_name(material);
        const Material* const named = built_in.find(name);
        const std::optional<Material> known = named != nullptr ? *named : standard_medium(name);
        if (known != material) {
            // Under a known name, it would silently come back as another material.
            if (known || lower_case(name) == vacuum_medium) name += " of the job";
            conversion.note("only the name of \"{}\" is kept; a job that reads the file must define it", name);
        }
        stored.media.push_back(name);
    }
    return stored;
}

StoredPhantom phantom_of_job(FileConversion& conversion) {
    Case subject = read_job_patient(Node::parse(read_text_file(conversion.from, max_job_bytes)), conversion.from);
    check_output_path(conversion.to, subject.origin, 0);
    const std::shared_ptr<const Phantom> phantom = build_voxels(subject).scored;
    conversion.notes = subject.remarks.all();
    return stored_form(*phantom, subject.patient.position, conversion);
}

StoredPhantom read_any_phantom(FileConversion& conversion) {
    std::error_code ignored;
    if (std::filesystem::is_directory(conversion.from, ignored)) {
        const CtSeries series = read_ct_series(conversion.from, list_folder(conversion.from), "");
        if (!series.fault_without_curve.empty()) refuse("{}", series.fault_without_curve);
        conversion.notes = series.notes;
        return image_of(series.ct);
    }
    if (lower_case(text_of(conversion.from.extension())) == ".json") return phantom_of_job(conversion);
    return read_phantom_file(conversion.from, conversion.values).phantom;
}

StoredPhantom with_tissues(StoredPhantom image, FileConversion& conversion) {
    Case subject;
    Patient& patient = subject.patient;
    patient.geometry = image.geometry;
    if (image.ct_numbers.empty()) {
        // In an .egsphant, 0 would be air's own density.
        std::ranges::replace(image.densities_g_cm3, 0.0F, vacuum_g_cm3);
        patient.voxels = std::make_shared<const Phantom>(
            Phantom{.geometry = image.geometry, .densities_g_cm3 = std::move(image.densities_g_cm3)});
        conversion.note("each voxel's medium is the tissue of its density");
    } else {
        patient.ct = std::make_shared<const Ct>(ct_of(image));
        conversion.note(
            "CT numbers became densities and tissues by Schneider's curve; for another curve or other voxels, convert "
            "a job");
    }
    const std::shared_ptr<const Phantom> phantom = build_voxels(subject).scored;
    for (const std::string& remark : subject.remarks.all()) conversion.notes.push_back(remark);
    return stored_form(*phantom, image.patient_position, conversion);
}

}  // namespace

void convert_phantom(FileConversion& conversion) {
    StoredPhantom phantom = conversion.reading([&] { return read_any_phantom(conversion); });
    const Geometry geometry = phantom.geometry;
    if (is_egsphant_path(conversion.to)) {
        if (phantom.labels.empty()) phantom = with_tissues(std::move(phantom), conversion);
        if (phantom.densities_g_cm3.empty()) {
            phantom.densities_g_cm3.resize(phantom.labels.size());
            conversion.note("the densities are 0, which stands for each medium's own");
        }
        if (phantom.patient_position != "HFS") {
            conversion.note("the patient's position, \"{}\", is lost; give it to a job's beams",
                            phantom.patient_position);
        }
    } else if (std::ranges::count(geometry, 0, &Axis::voxel_mm) > 0) {
        conversion.note_uneven_image();
    }
    for (const Path& path : save_phantom_file(conversion.to, phantom)) conversion.note_written(path, geometry);
}

}  // namespace bitdose::clinic
