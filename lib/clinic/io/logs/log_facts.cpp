#include "clinic/io/logs/log_facts.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/logs/log_matcher.hpp"
#include "clinic/io/logs/log_files.hpp"
#include "clinic/io/logs/log_names.hpp"
#include "clinic/io/logs/log_readers.hpp"

namespace bitdose::clinic {
namespace {

/// For a file whose start is lost. Many other files end in ".bin", so Varian's must hold their time.
std::optional<LogFormat> format_by_name(std::string_view name) {
    const std::string lower = lower_case(name);
    if (lower.ends_with(".trf")) return LogFormat::trf;
    if (!time_in_name(name, LogFormat::trajectory)) return std::nullopt;
    if (lower.ends_with(".dlg")) return LogFormat::dynalog;
    return lower.ends_with(".bin") ? std::optional(LogFormat::trajectory) : std::nullopt;
}

nlohmann::json varian_facts(LogFormat format, std::string stem, std::string_view start) {
    const bool is_of_banks = format == LogFormat::dynalog;
    const bool is_text = is_trajectory_text(start);
    const std::string bank = is_of_banks ? std::string{bank_in_name(stem)} : "";
    stem.erase(0, bank.size());
    const std::optional<LogTime> time = time_in_name(stem, format);
    std::string digits = time ? log_time_text(*time) : "";
    std::erase_if(digits, [](char sign) { return sign < '0' || sign > '9'; });
    // As in ID_Plan_Field_20250131140509.
    const bool names_patient = time && stem.ends_with('_' + digits) && std::ranges::count(stem, '_') >= 3 &&
                               !lower_case(stem).starts_with("anonym");
    const DeliveryLog head{.format = format,
                           .plan_uid = is_of_banks ? dynalog_plan_uid(start) : trajectory_plan_uid(start)};
    const char* ending = is_text ? ".txt" : ".bin";
    return {{"kind", is_text || bank == "B" ? "companion" : "log"},
            {"bank", bank},
            {"stem", stem},
            {"ending", is_of_banks ? ".dlg" : ending},
            {"time", digits},
            {"names_patient", names_patient},
            {"plan_uid", named_plan_uid(head)}};
}

/// Those that stand before any damage.
nlohmann::json treatment_record_facts(const Path& path) {
    nlohmann::json facts{{"ending", ".dcm"}};
    fault_of([&] {
        const std::optional<DicomItem> record = DicomItem::read_start(path, dicom_tag::PixelData);
        if (!record) return;
        facts["uid"] = record->text(dicom_tag::SOPInstanceUID);
        facts["patient_id"] = record->text(dicom_tag::PatientID);
        for (const DicomItem& plan : record->items(dicom_tag::ReferencedRTPlanSequence))
            facts["plan_uid"] = plan.text(dicom_tag::ReferencedSOPInstanceUID);
    });
    return facts;
}

}  // namespace

std::string log_facts_json(const Path& path, std::string_view name) {
    const std::string_view folder = name.substr(0, name.find_last_of("/\\") + 1);
    name.remove_prefix(folder.size());
    const std::optional<LogFile> file = identify_log({}, path);
    const std::optional<LogFormat> format = file ? file->format : format_by_name(name);
    if (!format) return nlohmann::json{{"kind", "none"}}.dump();
    const std::string stem(name.substr(0, name.rfind('.')));
    nlohmann::json facts{
        {"kind", "log"}, {"folder", folder}, {"stem", stem},     {"ending", ".trf"}, {"bank", ""},
        {"time", ""},    {"plan_uid", ""},   {"patient_id", ""}, {"uid", ""},        {"names_patient", false}};
    if (format == LogFormat::treatment_record) {
        facts.update(treatment_record_facts(path));
    } else if (format != LogFormat::trf) {
        facts.update(varian_facts(*format, stem, start_of_log(path)));
    }
    return facts.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace bitdose::clinic
