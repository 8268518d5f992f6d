// A job's JSON as a case, and back. docs/programmer/jobs.md describes the keys.
#pragma once

#include "clinic/domain/case_parts.hpp"
#include "clinic/io/json/json_text.hpp"

namespace bitdose::clinic {

inline constexpr std::uint64_t job_format_version = 1;
inline constexpr std::uint64_t max_job_bytes = 64 * mebibyte;

/// `path` is where the document came from; the files that it names are found from there. With `parts`, it is
/// with_keys_for them.
Case read_job(const Node& document, const Path& path, const CaseParts& parts = {},
              GenericModels generics = GenericModels::present);

/// The same without its sources, but for a plan, which names the bolus.
Case read_job_patient(const Node& document, const Path& path, const CaseParts& parts = {},
                      GenericModels generics = GenericModels::present);

/// From which read_job gives the same dose.
Json job_of(const Case& subject);

}  // namespace bitdose::clinic
