// Which of a plan's logged runs belong to one fraction.
#pragma once

#include <chrono>
#include <vector>

#include "clinic/domain/logs/history.hpp"

namespace bitdose::clinic {

/// Two fractions of one day are given this far apart, so logs that lie further apart are of two sessions.
inline constexpr std::chrono::hours longest_session{6};

/// Of one beam. Each run that starts at the beam's start opens a pass. Any other joins the one that stopped nearest to
/// it.
std::vector<BeamPass> joined_into_passes(std::vector<BeamPass> runs, double planned_mu);

/// Gives each pass its fraction. The beam with the most passes sets the fractions of its group, and another beam's pass
/// joins the one of its own session. A pass that finds none, or has no time, joins the first that lacks its beam.
void number_fractions(DeliveryHistory& history);

}  // namespace bitdose::clinic
