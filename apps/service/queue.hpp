// Keeps each subject's last check in step with what has come.
#pragma once

#include "database.hpp"
#include "options.hpp"

namespace bitdose::service {

/// A check is queued once its inputs are whole, and none has come for the quiet time. Other inputs than those of the
/// last report give a new check, which replaces it.
void update_due_subjects(Database& database, const Options& options, const std::stop_token& stop);

/// Queues a check of the same subject with `settings`, on whatever has come. Returns its id, which is a new one
/// unless the subject's last check has no report. A plan whose lasting settings change has its delivery checked again
/// too.
Id check_again(Database& database, const Options& options, Id check, const Json& settings, const std::string& login);

/// Its row. Throws Refusal if there is none.
Json check_row(Database& database, Id check);

}  // namespace bitdose::service
