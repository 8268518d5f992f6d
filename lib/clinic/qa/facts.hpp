// What a report says of the case and of the run, apart from the dose.
#pragma once

#include "bitdose/result.h"
#include "clinic/qa/findings.hpp"
#include "clinic/qa/prepared_case.hpp"

namespace bitdose::clinic {

/// The patient, the plan, the settings, the warnings so far and the hashes of the inputs.
void add_case_facts(Findings& findings, const PreparedCase& prepared);

void add_run_facts(Findings& findings, const PreparedCase& prepared, const bitdose_result* result);

}  // namespace bitdose::clinic
