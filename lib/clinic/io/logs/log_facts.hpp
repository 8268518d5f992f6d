// What the name and the start of a log tell, even where the rest is damaged.
#pragma once

#include <string>
#include <string_view>

#include "clinic/base/files.hpp"

namespace bitdose::clinic {

/// With the keys of docs/physicist/logs.md. `name` is the one that the file at `path` came under, with any folders.
std::string log_facts_json(const Path& path, std::string_view name);

}  // namespace bitdose::clinic
