// What one file of an export is, and what it refers to.
#pragma once

#include <string>

#include "clinic/base/files.hpp"

namespace bitdose::clinic {

/// With the keys of docs/physicist/dicom.md. It leaves it to the caller to name the file in a Failure.
std::string file_facts_json(const Path& path);

}  // namespace bitdose::clinic
