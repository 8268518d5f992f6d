// An output never takes the place of an input.
#pragma once

#include "clinic/base/failure.hpp"
#include "clinic/base/files.hpp"

namespace bitdose::clinic {

/// By any name or link. `role` completes "it is", such as "the template".
inline void refuse_to_replace(const Path& input, std::string_view role, const Path& output) {
    std::error_code ignored;
    if (std::filesystem::equivalent(input, output, ignored)) {
        refuse("{}: is {}, so it is not replaced; choose another name", text_of(output), role);
    }
}

}  // namespace bitdose::clinic
