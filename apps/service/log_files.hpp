// Delivery logs as objects. A log's name pairs it with its companion and may hold its time, but never becomes a path.
#pragma once

#include <map>

#include "store.hpp"

namespace bitdose::service {

/// What bitdose_log_facts_read tells of a file that came as `name`.
Json log_facts_of(const Path& file, const std::string& name);

/// Gives `facts` the kind "log" or "companion" if the file is one. A log and its companion share a series.
void add_log_facts(Json& facts, Store& store, const Path& file, const std::string& name);

/// The last version of each of these rows of objects, and their companions, under names that pair and order them as
/// their own do.
std::map<std::string, Json> named_log_files(Database& database, const std::vector<Json>& logs);

}  // namespace bitdose::service
