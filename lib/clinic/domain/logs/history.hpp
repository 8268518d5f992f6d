// What all the logs of a plan tell, by beam and fraction.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clinic/base/files.hpp"
#include "clinic/domain/logs/axis_errors.hpp"
#include "clinic/domain/logs/given_pieces.hpp"
#include "clinic/domain/plan/treatment.hpp"

namespace bitdose::clinic {

struct LogSummary {
    Path path;  ///< as a job names it
    LogFormat format = LogFormat::trajectory;
    std::optional<LogTime> time;
};

/// A logged run in its beam; or, of several joined, all that a fraction gave of that beam.
struct BeamPass {
    std::vector<std::size_t> logs;  ///< their indices; several for a beam that was interrupted and resumed
    double from_mu = 0;             ///< of the plan, like the next two
    double to_mu = 0;
    double skipped_mu = 0;  ///< before `to_mu`, and never given
    double given_mu = 0;
    bool has_monitor_units = true;  ///< else `given_mu` is what the plan has for the part that was covered
    bool has_energy = true;
    std::vector<AxisErrors> errors;
    AxisErrors pace_mu;
    std::size_t fraction = 0;  ///< of its group, from 0
};

struct BeamHistory {
    std::int32_t fraction_group = 0;
    std::int32_t number = 0;
    PlannedPath path;
    GivenPieces pieces{path};
    std::vector<BeamPass> passes{};  ///< in the order of their fractions
};

struct DeliveryHistory {
    std::vector<LogSummary> logs;
    std::vector<BeamHistory> beams;  ///< all that the plan treats with

    /// Refuses a beam that it lacks.
    [[nodiscard]] const BeamHistory& of(const DeliveredBeam& beam) const;
    [[nodiscard]] std::optional<LogTime> start_of(const BeamPass& pass) const { return logs[pass.logs.front()].time; }
    /// The most that any of the group's beams was given in.
    [[nodiscard]] std::uint32_t fractions_of(std::int32_t fraction_group) const;
};

/// Makes a treatment, whose beams are chosen, that of the logged fractions. Returns the share of the fractions that it
/// had before, or nothing if that differs between its groups.
std::optional<double> follow_history(Treatment& treatment, DeliveryHistory history, Remarks& remarks);

/// With each logged beam and its twin changed round, so that the dose is the plan's.
Treatment as_planned(Treatment treatment);

}  // namespace bitdose::clinic
