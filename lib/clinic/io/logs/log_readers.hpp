// A reader for each format of delivery log. They leave it to the caller to name the file in a refusal.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "clinic/domain/logs/delivery_log.hpp"
#include "clinic/io/dicom/dicom.hpp"

namespace bitdose::clinic {

/// These need only a file's first kilobyte.
bool is_trajectory_log(std::string_view start);
bool is_trajectory_text(std::string_view start);
bool is_dynalog(std::string_view start);
std::optional<LogTime> trf_time(std::string_view start);  ///< nothing for any other file
std::string trajectory_plan_uid(std::string_view start);  ///< of the log or its text; like the next, it may be empty
std::string dynalog_plan_uid(std::string_view start);

/// `text` is the file that may lie beside a log before version 4, decoded; or empty.
DeliveryLog read_trajectory_log(std::string_view bytes, std::string_view text);

/// Of the two banks' files, decoded.
DeliveryLog read_dynalog(std::string_view bank_a, std::string_view bank_b);

DeliveryLog read_trf(std::string_view bytes);

bool is_treatment_record(const DicomItem& file);
std::optional<LogTime> treatment_time(const DicomItem& record);
DeliveryLog read_treatment_record(const DicomItem& record);

}  // namespace bitdose::clinic
