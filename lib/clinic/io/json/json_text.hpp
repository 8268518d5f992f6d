// The JSON files that bitdose writes and reads again.
#pragma once

#include <cstdint>
#include <string>

#include "clinic/io/json/json_node.hpp"

namespace bitdose::clinic {

/// Without spaces. Like the next, it replaces bytes that are not UTF-8.
std::string one_line(const Json& value);

/// A line for each member down to `depth` levels, but not for each number of a list.
std::string laid_out(const Json& value, std::size_t depth);

/// Refuses a document of a format version that this release does not know.
void check_version(const Node& version, std::uint64_t newest);

}  // namespace bitdose::clinic
