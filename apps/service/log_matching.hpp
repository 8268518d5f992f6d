// Finds the plan that each delivery log is of.
#pragma once

#include "options.hpp"
#include "store.hpp"

namespace bitdose::service {

/// A log that is damaged, or fits no plan or several, stays loose with the reason.
void match_loose_logs(Store& store, const Options& options, const std::stop_token& stop);

}  // namespace bitdose::service
