// Logs that are in no delivery's check. A delivery must not pass unseen, nor hold up later fractions, so such a log
// gets a row of its own in the worklist, beside each plan that it may be of.
#pragma once

#include <string>
#include <vector>

#include "database.hpp"

namespace bitdose::service {

/// Why a log stays loose.
struct HoldUp {
    std::string reason;
    std::vector<Json> plans{};  ///< rows of objects, beside which it is listed
    bool is_nobodys = false;    ///< it is damaged, and nothing tells its patient: it is listed beside no plan
    bool fits_several = false;  ///< then no later plan can settle it, but only a user
};

/// Within the transaction that stores an object: has the plan looked for, if it is a log or a companion.
void note_log_arrival(Database& database, Id object, const Json& facts, const Json& plan);

/// In the next three, `log` is a row of loose_logs with its object's. This has it tried again once a plan after
/// `last_plan` has come. It does nothing if one of its files has come since `quiet_since_ms`.
void keep_loose(Database& database, const Json& log, const HoldUp& hold_up, Id last_plan, Milliseconds quiet_since_ms);

void give_to_plan(Database& database, const Json& log, const Json& plan);

/// For one that nobody need look at.
void pass_over(Database& database, const Json& log);

/// Whether `check` lists a log that fits its plan, and others too.
bool can_be_claimed(Database& database, Id check);

/// Settles that such a log is of the plan that `check` lists it beside.
void claim_log(Database& database, Id check);

}  // namespace bitdose::service
