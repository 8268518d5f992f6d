// The full path of a file that is written, or named in a record.
#pragma once

#include "clinic/base/failure.hpp"
#include "clinic/base/files.hpp"

namespace bitdose::clinic {

inline Path absolute_path(const Path& path) {
    Path full = std::filesystem::absolute(path);
#ifdef _WIN32
    // MinGW's library takes \\server\share for the folder \server\share of the present drive.
    for (const Path& form : {path, full}) {
        if (form.native().find_first_not_of(L"/\\") == 2)
            refuse("/{}: is a network path; give the share a drive letter, and use that", text_of(form));
    }
#endif
    return full;
}

}  // namespace bitdose::clinic
