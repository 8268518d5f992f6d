#include "clinic/io/logs/log_names.hpp"

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"

namespace bitdose::clinic {

std::optional<LogTime> time_in_name(std::string_view name, LogFormat format) {
    constexpr std::string_view digits = "0123456789";
    std::optional<LogTime> time;
    while (name.find_first_of(digits) != std::string_view::npos) {
        name.remove_prefix(name.find_first_of(digits));
        const std::string_view run = take_while(name, digits);
        const std::optional<LogTime> found = run.size() == 14 ? log_time_of(run) : std::nullopt;
        if (found && (!time || format != LogFormat::dynalog)) time = found;
    }
    return time;
}

char bank_in_name(std::string_view name) {
    if (name.find_first_of("ABab") != 0) refuse("is a Dynalog, whose name must begin with its bank, A or B");
    return name.find_first_of("Aa") == 0 ? 'A' : 'B';
}

}  // namespace bitdose::clinic
