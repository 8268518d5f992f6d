// What the page lists. docs/physicist/service.md gives the keys.
#pragma once

#include "store.hpp"

namespace bitdose::service {

struct WorklistQuery {
    std::string words;  ///< each must be in the patient's name or ID, the plan's label, or the machine's name
    std::string view;   ///< empty for all; "open", "unsigned", "attention" or "signed"
    Id limit = 0;
    Id offset = 0;
};

/// The newest first, with the number in each view.
Json worklist(Database& database, const WorklistQuery& query);

/// With the other checks of its plan, and its logs.
Json check_details(Database& database, Id check);

/// What has come and is in no check: objects without their plan, logs that fit none, and refused files.
Json unplaced(Database& database);

/// As the JSON interface gives a row of checks.
Json public_check(Json row);

}  // namespace bitdose::service
