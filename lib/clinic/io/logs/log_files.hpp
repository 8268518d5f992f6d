// Delivery logs as files: telling them by their content, finding their companions, and putting them in order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clinic/domain/case.hpp"
#include "clinic/domain/logs/delivery_log.hpp"

namespace bitdose::clinic {

inline constexpr std::uint64_t max_log_bytes = 128 * mebibyte;
inline constexpr const char* logs_input_key = "source.logs";

struct LogFile {
    Path path;  ///< from a folder, unless it is absolute
    LogFormat format = LogFormat::trajectory;
    bool is_companion = false;  ///< a Dynalog's bank B, or a trajectory log's text: it is read with another file
    std::optional<LogTime> time{};
};

/// Its first kilobyte.
std::string start_of_log(const Path& path);

/// Reads only its start. Nothing for a file that is no log.
std::optional<LogFile> identify_log(const Path& folder, const Path& path);

/// With any companion, each of which it adds to `inputs`. Refuses a file that is no log, but does not name it.
DeliveryLog read_log_file(const Path& path, Inputs& inputs);

/// Before the beams are chosen: the logs decide the fraction group, unless the treatment's choice does. `paths` are
/// files or folders, from `folder`. Like the next, it refuses a log of another plan.
void choose_logged_groups(Treatment& treatment, const std::vector<Path>& paths, const Path& folder);

/// After they are chosen: makes the treatment, and any planned dose, those of the logged fractions.
void follow_logs(Case& subject, Treatment& treatment, const std::vector<Path>& paths);

}  // namespace bitdose::clinic
