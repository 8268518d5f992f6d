#include "clinic/io/json/json_text.hpp"

#include <limits>
#include <nlohmann/json.hpp>

#include "bitdose/bitdose.h"

namespace bitdose::clinic {
namespace {

std::string indented_json(const Json& value, std::size_t level, std::size_t depth) {
    if (level == depth || !value.is_structured() || value.empty()) return one_line(value);
    if (value.is_array() && value.front().is_number()) return one_line(value);
    std::string text;
    for (const auto& member : value.items()) {
        text += (text.empty() ? "\n" : ",\n") + std::string(2 * level + 2, ' ');
        if (value.is_object()) text += one_line(member.key()) + ": ";
        text += indented_json(member.value(), level + 1, depth);
    }
    text += '\n' + std::string(2 * level, ' ');
    return value.is_object() ? '{' + text + '}' : '[' + text + ']';
}

}  // namespace

std::string one_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string laid_out(const Json& value, std::size_t depth) { return indented_json(value, 0, depth) + '\n'; }

void check_version(const Node& version, std::uint64_t newest) {
    if (const std::uint64_t found = version.whole(1, std::numeric_limits<std::uint32_t>::max()); found > newest) {
        version.refuse("{} needs a later release; bitdose {} reads up to {}", found, bitdose_version(), newest);
    }
}

}  // namespace bitdose::clinic
