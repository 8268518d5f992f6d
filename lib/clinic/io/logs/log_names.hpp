// What the name of a Varian log tells. Each `name` is without its folders.
#pragma once

#include <optional>
#include <string_view>

#include "clinic/domain/logs/delivery_log.hpp"

namespace bitdose::clinic {

/// Of a run of 14 digits. A patient's ID may be as long, so a Dynalog's is the first and any other's the last.
std::optional<LogTime> time_in_name(std::string_view name, LogFormat format);

/// 'A' or 'B': the names of a Dynalog's two files differ only in their first letter. Refuses any other.
char bank_in_name(std::string_view name);

}  // namespace bitdose::clinic
