#include "clinic/io/export/file_facts.hpp"

#include <nlohmann/json.hpp>

#include "clinic/base/text.hpp"
#include "clinic/io/dicom/rt_dose.hpp"
#include "clinic/io/dicom/rt_plan.hpp"
#include "clinic/io/dicom/rt_structures.hpp"
#include "clinic/io/json/json_text.hpp"

namespace bitdose::clinic {
namespace {

Json plan_facts(const DicomItem& file) {
    Json facts{{"kind", "plan"},
               {"label", file.text(dicom_tag::RTPlanLabel)},
               {"structure_set", ""},
               {"machine", ""},
               {"beams", Json::array()}};
    facts["fault"] = fault_of([&] {
        const TreatmentPlan plan = rt_plan_of(file);
        facts["structure_set"] = plan.structure_set_uid;
        for (const FractionGroup& group : plan.fraction_groups) {
            for (const BeamMeterset& meterset : group.beams) {
                const PlanBeam& beam = plan.beam(meterset.beam_number);
                if (meterset.monitor_units.value_or(0) <= 0 || !beam.is_treatment()) continue;
                facts["beams"].push_back({{"fraction_group", group.number}, {"number", beam.number}});
                facts["machine"] = beam.machine_name;
            }
        }
    });
    return facts;
}

Json structure_set_facts(const DicomItem& file) {
    StructureSet set;
    const std::string fault = fault_of([&] { set = structure_set_of(file); });
    return {{"kind", "structures"},
            {"frames", set.frames_of_reference},
            {"image_series", set.image_series},
            {"image_lists", set.image_lists},
            {"contoured_images", set.contoured_images},
            {"fault", fault}};
}

Json dose_facts(const DicomItem& file) {
    const SystemDose dose = system_dose_of(file, "the RTDOSE", "");
    const RtDoseHeader& header = dose.header;
    const bool is_physical = header.dose_type != "ERROR" && header.dose_type != "EFFECTIVE";
    return {{"kind", "dose"},
            {"plans", header.plans},
            {"summation_type", header.summation_type},
            {"fraction_group", header.part.fraction_group ? Json(*header.part.fraction_group) : Json()},
            {"beams", header.part.beams},
            {"is_comparable", is_physical && lower_case(header.dose_units) == "gy" && file.has(dicom_tag::PixelData)},
            {"is_from_bitdose", dose.is_from_bitdose}};
}

Json facts_by_kind(const DicomItem& file, const ListedFile& listed) {
    if (listed.identity.modality == "RTPLAN" || listed.is_of(dicom_class::rt_plan, "RTPLAN")) return plan_facts(file);
    if (listed.is_of(dicom_class::rt_structure_set, "RTSTRUCT")) return structure_set_facts(file);
    if (listed.is_of(dicom_class::rt_dose, "RTDOSE")) return dose_facts(file);
    if (listed.identity.modality != "CT" && !listed.is_of(dicom_class::ct_image, "CT")) return {{"kind", "other"}};
    if (listed.is_of(dicom_class::ct_image, "CT") && !file.has(dicom_tag::PixelData))
        refuse("the CT image has no pixels");
    return {{"kind", "ct"}};
}

}  // namespace

std::string file_facts_json(const Path& path) {
    const std::optional<DicomItem> file = DicomItem::read(path);
    if (!file) return Json{{"kind", "none"}}.dump();
    const DicomIdentity identity = identity_of(*file);
    Json facts = facts_by_kind(*file, {path, identity});
    std::string hash;
    if (!fault_of([&] { hash = file->hash_of_values(); }).empty()) hash = hash_file(path);
    facts.update(Json{{"uid", identity.sop_instance},
                      {"modality", identity.modality},
                      {"patient_id", identity.patient_id},
                      {"patient_name", identity.patient_name},
                      {"series", identity.series},
                      {"frame", identity.frame_of_reference},
                      {"hash", hash}});
    return one_line(facts);
}

}  // namespace bitdose::clinic
