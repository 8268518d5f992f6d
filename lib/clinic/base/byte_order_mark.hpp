// The mark with which Windows programs begin a file of text.
#pragma once

#include <string_view>

#include "clinic/base/failure.hpp"

namespace bitdose::clinic {

/// Refuses UTF-16, which Excel and Notepad call Unicode.
inline std::string_view without_byte_order_mark(std::string_view text) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        refuse("is not UTF-8 text but UTF-16, which some programs call Unicode; save it as UTF-8");
    }
    return text.substr(text.starts_with("\ufeff") ? 3 : 0);
}

}  // namespace bitdose::clinic
