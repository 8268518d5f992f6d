#include "clinic/io/logs/log_names.hpp"

#include <algorithm>

#include "clinic/base/failure.hpp"

namespace bitdose::clinic {

std::optional<LogTime> time_in_name(std::string_view name, LogFormat format) {
    constexpr std::string_view digits = "0123456789";
    std::optional<LogTime> time;
    for (std::size_t at = 0; (at = name.find_first_of(digits, at)) != std::string_view::npos;) {
        const std::size_t end = std::min(name.find_first_not_of(digits, at), name.size());
        const std::optional<LogTime> found = end - at == 14 ? log_time_of(name.substr(at)) : std::nullopt;
        if (found && (!time || format != LogFormat::dynalog)) time = found;
        at = end;
    }
    return time;
}

char bank_in_name(std::string_view name) {
    if (name.find_first_of("ABab") != 0) refuse("is a Dynalog, whose name must begin with its bank, A or B");
    return name.find_first_of("Aa") == 0 ? 'A' : 'B';
}

}  // namespace bitdose::clinic
