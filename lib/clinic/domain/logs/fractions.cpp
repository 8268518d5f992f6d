#include "clinic/domain/logs/fractions.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace bitdose::clinic {
namespace {

void resume_pass(BeamPass& pass, const BeamPass& rest) {
    for (const std::size_t log : rest.logs) add_once(pass.logs, log);
    if (rest.from_mu > pass.to_mu + rounding_mu) pass.skipped_mu += rest.from_mu - pass.to_mu;
    pass.to_mu = std::max(pass.to_mu, rest.to_mu);
    pass.given_mu += rest.given_mu;
    pass.has_monitor_units &= rest.has_monitor_units;
    pass.pace_mu.add(rest.pace_mu);
    pass.has_energy &= rest.has_energy;
    for (std::size_t axis = 0; axis < pass.errors.size(); ++axis) pass.errors[axis].add(rest.errors[axis]);
}

/// `starts` has the time of each fraction.
void place_in_fractions(std::vector<BeamPass>& passes, const std::vector<std::optional<LogTime>>& starts,
                        const DeliveryHistory& history) {
    std::vector<bool> is_taken(starts.size());
    const auto take_first = [&](BeamPass& pass, const auto& suits) {
        for (std::size_t fraction = 0; fraction < starts.size(); ++fraction) {
            if (is_taken[fraction] || !suits(fraction)) continue;
            is_taken[fraction] = true;
            pass.fraction = fraction;
            return true;
        }
        return false;
    };
    std::vector<BeamPass*> strays;
    std::size_t passes_left = passes.size();
    for (BeamPass& pass : passes) {
        const std::optional<LogTime> time = history.start_of(pass);
        const auto gap_to = [&](std::size_t fraction) {
            const std::optional<LogTime>& start = starts[fraction];
            return time && start ? std::chrono::abs(*time - *start) : LogTime::duration::max();
        };
        // Both fractions of one day may be in reach. Where the beam lacks one, the pass is of the nearer.
        const auto is_its_session = [&](std::size_t fraction) {
            const bool may_be_lacked = fraction + passes_left < starts.size();
            return gap_to(fraction) <= longest_session && !(may_be_lacked && gap_to(fraction + 1) < gap_to(fraction));
        };
        if (!take_first(pass, is_its_session)) strays.push_back(&pass);
        --passes_left;
    }
    for (BeamPass* pass : strays) take_first(*pass, [](std::size_t /*fraction*/) { return true; });
    std::ranges::sort(passes, {}, &BeamPass::fraction);
}

}  // namespace

std::vector<BeamPass> joined_into_passes(std::vector<BeamPass> runs, double planned_mu) {
    std::ranges::stable_sort(runs, {}, &BeamPass::from_mu);
    std::vector<BeamPass> passes;
    for (const BeamPass& run : runs) {
        // Of those that stopped as near, the one whose log came last before this one.
        const auto distance = [&](const BeamPass& pass) {
            return std::tuple(pass.to_mu >= planned_mu,
                              std::floor(std::abs(pass.to_mu - run.from_mu) / segment_slack_mu),
                              run.logs.front() - pass.logs.back());
        };
        const auto stopped = std::ranges::min_element(passes, {}, distance);
        const bool is_room = stopped != passes.end() && stopped->to_mu < run.to_mu - (run.to_mu - run.from_mu) / 10;
        if (run.from_mu > 0 && is_room) {
            resume_pass(*stopped, run);
        } else {
            passes.push_back(run);
            passes.back().skipped_mu = run.from_mu;
        }
    }
    std::ranges::stable_sort(passes, {}, [](const BeamPass& pass) { return pass.logs.front(); });
    return passes;
}

void number_fractions(DeliveryHistory& history) {
    const auto start_of = [&](const BeamPass& pass) { return history.start_of(pass); };
    const bool are_timed =
        std::ranges::all_of(history.logs, [](const LogSummary& log) { return log.time.has_value(); });
    std::map<std::int32_t, std::vector<std::optional<LogTime>>> starts_by_group;
    for (BeamHistory& beam : history.beams) {
        // Treatment records are matched after the machine's own logs, whatever their times.
        if (are_timed) std::ranges::stable_sort(beam.passes, {}, start_of);
        std::vector<std::optional<LogTime>>& starts = starts_by_group[beam.fraction_group];
        if (beam.passes.size() <= starts.size()) continue;
        starts.resize(beam.passes.size());
        std::ranges::transform(beam.passes, starts.begin(), start_of);
    }
    for (BeamHistory& beam : history.beams)
        place_in_fractions(beam.passes, starts_by_group[beam.fraction_group], history);
}

}  // namespace bitdose::clinic
