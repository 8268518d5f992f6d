#include "clinic/domain/logs/log_matcher.hpp"

#include <algorithm>
#include <cmath>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/logs/fractions.hpp"
#include "clinic/domain/logs/run_trace.hpp"
#include "clinic/domain/plan/plan_checks.hpp"

namespace bitdose::clinic {
namespace {

bool is_record(const DeliveryLog& log) { return log.format == LogFormat::treatment_record; }

}  // namespace

std::string named_plan_uid(const DeliveryLog& log) {
    // MOSAIQ, under IMPAC's root, gives the machine a plan of its own making for each session.
    return log.plan_uid.starts_with("1.2.840.113854.") && !is_record(log) ? "" : log.plan_uid;
}

LogMatcher::LogMatcher(const TreatmentPlan& plan, std::span<const DeliveredBeam> chosen) : plan_(plan) {
    if (!plan.summed.empty()) refuse("delivery logs are held against one plan, not against a sum");
    for (const FractionGroup& group : plan.fraction_groups) {
        for (const BeamMeterset& meterset : group.beams) {
            const PlanBeam& beam = plan.beam(meterset.beam_number);
            if (beam.delivery.points.size() < 2) continue;
            const auto own = std::ranges::find_if(chosen, [&](const DeliveredBeam& one) {
                return one.fraction_group == group.number && one.meterset.beam_number == beam.number;
            });
            const double monitor_units = meterset.monitor_units.value_or(0);
            PlannedPath path(own != chosen.end() ? own->delivery : beam.delivery, monitor_units > 0 ? monitor_units : 1,
                             beam.kind.radiation);
            candidates_.push_back({{group.number, beam.number, std::move(path)},
                                   beam.is_treatment() && monitor_units > 0,
                                   own != chosen.end()});
        }
    }
}

void LogMatcher::check_identity(const DeliveryLog& log, Remarks& remarks) const {
    const std::string uid = named_plan_uid(log);
    if (!uid.empty() && !plan_.sop_instance_uid.empty() && uid != plan_.sop_instance_uid)
        refuse("is the log of another plan: it names {}, and this one is {}", uid, plan_.sop_instance_uid);
    const bool is_anonymous = lower_case(log.patient_id).starts_with("anonym");
    if (log.patient_id.empty() || is_anonymous || plan_.patient_id.empty() || log.patient_id == plan_.patient_id)
        return;
    if (log.plan_uid != plan_.sop_instance_uid || is_record(log)) {
        refuse(R"(is the log of another plan: it is of the patient with ID "{}", and the plan of "{}")", log.patient_id,
               plan_.patient_id);
    }
    remarks.warn("a log names this plan, but another patient ID");
}

/// The poses count most. All else tells apart beams that are alike.
double LogMatcher::doubt_of(const Candidate& candidate, const DeliveryLog& log, const LoggedRun& run,
                            const RunMatch& match) const {
    const BeamHistory& beam = candidate.beam;
    const double planned_mu = beam.path.monitor_units();
    const double end_mu = match.from_mu + match.metersets.back().given_mu;
    double from_an_end = 1;
    for (const PlannedPath::Segment& segment : beam.path.segments())
        from_an_end = std::min(from_an_end, std::abs(segment.to_mu - end_mu) / planned_mu);
    double begun = 0;
    for (const BeamPass& earlier : beam.passes) begun += earlier.from_mu == 0 ? 1 : 0;
    const bool follows_on = !beam.passes.empty() && std::abs(beam.passes.back().to_mu - match.from_mu) < rounding_mu;
    const bool has_other_number =
        run.beam_number && *run.beam_number != beam.number && log.plan_uid == plan_.sop_instance_uid;
    const std::string& name = plan_.beam(beam.number).name;
    const bool has_its_name = !name.empty() && (run.beam_name + ':').starts_with(name + ':');
    return match.misfit.total() + (has_other_number ? 1 : 0) + (has_its_name ? 0 : 0.2) +
           (candidate.is_chosen ? 0 : 1e-3) + (follows_on ? 0 : 0.01) + from_an_end / 2 +
           1e-6 * (begun + (candidate.is_treatment ? 0 : 1000));
}

std::pair<LogMatcher::Candidate*, RunMatch> LogMatcher::best_match(const DeliveryLog& log, const LoggedRun& run) {
    constexpr double unlike = 1000;
    // Then whatever it holds was given as this plan, and is judged as that.
    const bool names_this_plan = is_record(log) || (!log.plan_uid.empty() && log.plan_uid == plan_.sop_instance_uid);
    std::pair<Candidate*, RunMatch> best;
    double least = HUGE_VAL;
    std::string why = is_record(log) ? fmt::format("; the plan has no beam {}", run.beam_number.value_or(0)) : "";
    for (Candidate& candidate : candidates_) {
        const BeamHistory& beam = candidate.beam;
        // A record has no aims to compare, but names its beam.
        if (is_record(log) && run.beam_number != beam.number) continue;
        std::string fault = why_not_of_beam(log, run, plan_.beam(beam.number), beam.path);
        std::optional<RunMatch> match;
        if (fault.empty()) match = match_run(log, run, beam.path, beam.passes.empty() ? 0 : beam.passes.back().to_mu);
        if (fault.empty() && !match) fault = "its gantry runs another way";
        if (match && !names_this_plan) fault = why_too_unlike(match->misfit);
        const double doubt = (match ? doubt_of(candidate, log, run, *match) : unlike) + (fault.empty() ? 0 : unlike);
        if (doubt >= least) continue;
        least = doubt;
        why = fmt::format("; against the nearest, {}, {}", title_of(plan_.beam(beam.number)), fault);
        if (match && fault.empty()) best = {&candidate, *std::move(match)};
    }
    if (best.first == nullptr && names_this_plan) refuse("names this plan, but holds a beam that it lacks{}", why);
    if (best.first == nullptr) refuse("is the log of another plan: it holds a beam that this one lacks{}", why);
    return best;
}

/// A machine's own log and a treatment record may both tell of one delivery, which must count once.
bool LogMatcher::is_told_again(Candidate& candidate, const DeliveryLog& log, double given_mu, Remarks& remarks) {
    double left_mu = given_mu;
    bool is_at_same_time = false;
    for (std::size_t run = 0; is_record(log) && run < candidate.beam.passes.size(); ++run) {
        const LogSummary& other = logs_[candidate.beam.passes[run].logs.front()];
        if (other.format == LogFormat::treatment_record) continue;
        if (!log.time || !other.time) {
            remarks.warn("logs and treatment records without times are taken to be of different fractions");
        } else if (std::chrono::abs(*log.time - *other.time) <= std::chrono::hours(2)) {
            is_at_same_time = true;
            const double told_mu = std::min(left_mu, candidate.unrecorded_mu[run]);
            candidate.unrecorded_mu[run] -= told_mu;
            left_mu -= told_mu;
        }
    }
    if (!is_at_same_time) return false;
    if (left_mu > std::max(rounding_mu, given_mu / 200)) {
        refuse("tells of the same delivery of beam {} as the machine's logs do, but of {:.1f} MU more; give either",
               candidate.beam.number, left_mu);
    }
    remarks.note("treatment records are left out where the machine's logs tell of the same delivery");
    return true;
}

void LogMatcher::add(const DeliveryLog& log, const Path& path, Remarks& remarks) {
    if (log.runs.empty()) return remarks.note("a log in which no monitor units were given is left out");
    check_identity(log, remarks);
    for (const std::string& warning : log.warnings) remarks.warn(warning);
    logs_.push_back({path, log.format, log.time});
    for (const LoggedRun& run : log.runs) {
        const auto [candidate, match] = best_match(log, run);
        BeamHistory& beam = candidate->beam;
        const double given_mu = match.metersets.back().given_mu;
        if (!candidate->is_treatment) {
            remarks.warn(fmt::format("the {:.1f} MU that a log has of {} are left out: it is no treatment beam",
                                     given_mu, title_of(plan_.beam(beam.number))));
        } else if (!is_told_again(*candidate, log, given_mu, remarks)) {
            beam.passes.push_back({.logs = {logs_.size() - 1},
                                   .from_mu = match.from_mu,
                                   .to_mu = std::min(match.to_mu(), beam.path.monitor_units()),
                                   .given_mu = given_mu,
                                   .has_monitor_units = run.measure == LoggedRun::Measure::monitor_units,
                                   .has_energy = run.nominal_energy.has_value(),
                                   .errors = trace_run(log, run, match, beam.path, beam.pieces),
                                   .pace_mu = pace_of(match)});
            candidate->unrecorded_mu.push_back(given_mu);
        }
    }
}

DeliveryHistory LogMatcher::history() && {
    DeliveryHistory history{std::move(logs_), {}};
    for (Candidate& candidate : candidates_) {
        if (!candidate.is_treatment) continue;
        BeamHistory& beam = history.beams.emplace_back(std::move(candidate.beam));
        beam.passes = joined_into_passes(std::move(beam.passes), beam.path.monitor_units());
    }
    number_fractions(history);
    return history;
}

}  // namespace bitdose::clinic
