#include "clinic/qa/delivery/delivery_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "clinic/domain/logs/fractions.hpp"
#include "clinic/domain/plan/plan_checks.hpp"
#include "clinic/qa/delivery/pass_checks.hpp"

namespace bitdose::clinic {
namespace {

/// Logs that lie closer than this are of one visit to the machine.
constexpr std::chrono::hours one_visit{1};

AxisFigures pace_figures(const AxisErrors& errors) { return {"", errors.rms(), errors.mean(), errors.largest}; }

class DeliveryJudge {
public:
    DeliveryJudge(const Treatment& treatment, const QaLimits& limits) : treatment_(treatment), limits_(limits) {
        for (const LogSummary& log : history_.logs) {
            found_.logs.push_back(
                {text_of(log.path.filename()), name_of(log.format), log.time ? log_time_text(*log.time) : ""});
        }
        for (const DeliveredBeam& beam : treatment.beams) add_beam(beam);
        for (const FractionGroup& group : treatment.plan.fraction_groups) add_fractions(group);
    }

    /// For each quantity: every beam that fails in it, or else the worst beam.
    DeliveryFindings findings() && {
        std::vector<const PassCheck*> failed;
        for (const auto& [of, by_place] : worst_) {
            const PassCheck* worst = nullptr;
            for (const auto& [place, one] : by_place) {
                if (worst == nullptr || one.gravity() > worst->gravity()) worst = &one;
                if (one.check.passes()) continue;
                failed.push_back(&one);
                found_.checks.push_back(one.check);
            }
            if (worst != nullptr && worst->check.passes()) found_.checks.push_back(worst->check);
        }
        found_.sentences.reserve(failed.size());
        std::ranges::stable_sort(failed, std::greater(), &PassCheck::gravity);
        for (const PassCheck* one : failed) found_.sentences.push_back(one->sentence);
        if (failed.empty())
            found_.sentences.emplace_back("By its logs, the machine followed the plan within every tolerance.");
        found_.sentences.insert(found_.sentences.end(), interruptions_.begin(), interruptions_.end());
        return std::move(found_);
    }

    /// Each as a line of Findings::not_checked.
    [[nodiscard]] std::vector<std::string> gaps() const {
        std::vector<std::string> lines;
        lines.reserve(unlogged_.size());
        for (const auto& [what, beams] : unlogged_) {
            lines.push_back(fmt::format("the {} of beam{} {} as delivered: not every log holds that", what,
                                        beams.size() > 1 ? "s" : "", fmt::join(beams, ", ")));
        }
        if (has_untimed_fraction_)
            lines.emplace_back("that each fraction was given in one session: not every log has its time");
        lines.emplace_back(
            "the patient's position, the machine's output and its calibration: logs do not measure them");
        return lines;
    }

private:
    using BeamAndPart = std::pair<std::optional<std::size_t>, std::int32_t>;

    /// Of all fractions, only the worst stays for each beam and part.
    void keep(PassCheck check) {
        const auto [kept, is_new] = worst_[check.of].try_emplace({check.check.beam, check.part}, check);
        if (!is_new && check.gravity() > kept->second.gravity()) kept->second = std::move(check);
    }

    void keep_for_last_beam(PassCheck check) {
        check.check.beam = found_.beams.size() - 1;
        keep(std::move(check));
    }

    void note_unlogged(const BeamPass& pass, const PlannedPath& path, const MachineErrors& errors,
                       std::int32_t number) {
        const std::initializer_list<std::pair<const char*, bool>> parts{
            {"monitor units", pass.has_monitor_units},
            {"energy", pass.has_energy},
            {"gantry angle", errors.gantry.has_value()},
            {"collimator angle", errors.collimator.has_value()},
            {"couch angle", errors.couch.has_value()},
            {"jaws", errors.worst_jaw || !path.has_collimators()},
            {"leaves", errors.leaves || path.pair_count() == 0},
            {"wedge", !path.delivery().wedge || pass.errors[path.wedge_jaw().value_or(log_axis::wedge)].weight_mu > 0}};
        for (const auto& [what, is_logged] : parts) {
            if (!is_logged) unlogged_[what].insert(number);
        }
    }

    [[nodiscard]] bool are_within_an_hour(const BeamPass& one, const BeamPass& next) const {
        const std::optional<LogTime> before = history_.start_of(one);
        const std::optional<LogTime> after = history_.start_of(next);
        return one.logs.front() == next.logs.front() ||
               (before && after && std::chrono::abs(*after - *before) < one_visit);
    }

    void add_pass(const BeamHistory& beam, const BeamPass& pass, const std::string& place) {
        const BeamErrors errors(beam.path, pass.errors);
        found_.beams.back().fractions.push_back({pass.logs, beam.path.monitor_units(), pass.given_mu,
                                                 pass.has_monitor_units, errors.figures(), pace_figures(pass.pace_mu),
                                                 pass.fraction + 1});
        note_unlogged(pass, beam.path, errors.figures(), beam.number);
        const LogSummary& log = history_.logs[pass.logs.front()];
        for (PassCheck& check : checks_of_pass(pass, beam.path, errors, log.format, place, limits_)) {
            if (log.time && treatment_.fractions > 1)
                check.sentence += fmt::format(" Its log is of {}.", log_time_text(*log.time));
            keep_for_last_beam(std::move(check));
        }
        if (&pass != &beam.passes.front() && are_within_an_hour((&pass)[-1], pass))
            interruptions_.push_back(fmt::format("Mind that {} began within an hour of the fraction before.", place));
        if (pass.logs.size() > 1)
            interruptions_.push_back(
                fmt::format("After an interruption, {} was resumed; its {} logs are joined.", place, pass.logs.size()));
    }

    void add_beam(const DeliveredBeam& delivered) {
        const BeamHistory& beam = history_.of(delivered);
        BeamDelivery& found = found_.beams.emplace_back();
        found.number = beam.number;
        found.fraction_group = beam.fraction_group;
        found.name = treatment_.planned(delivered).name;
        found.sum.planned_mu = delivered.delivery.monitor_units;
        std::vector<AxisErrors> all(beam.path.intervals().front().start.size());
        AxisErrors pace_mu;
        for (const BeamPass& pass : beam.passes) {
            pace_mu.add(pass.pace_mu);
            const std::string when = fmt::format(" in fraction {}", pass.fraction + 1);
            add_pass(beam, pass, fmt::format("beam {}{}", beam.number, delivered.fractions > 1 ? when : ""));
            for (const std::size_t log : pass.logs) add_once(found.sum.logs, log);
            found.sum.given_mu += pass.given_mu;
            found.sum.has_monitor_units &= pass.has_monitor_units;
            for (std::size_t axis = 0; axis < all.size(); ++axis) all[axis].add(pass.errors[axis]);
        }
        const BeamErrors errors(beam.path, all);
        found.sum.errors = errors.figures();
        found.sum.pace_mu = pace_figures(pace_mu);
        found.bank_names = {errors.bank_name(0), errors.bank_name(1)};
        found.leaf_rms_mm = {errors.leaf_rms_mm(0), errors.leaf_rms_mm(1)};
        if (beam.passes.size() < delivered.fractions) add_absence(delivered, beam);
    }

    void add_absence(const DeliveredBeam& delivered, const BeamHistory& beam) {
        std::vector<std::size_t> lacking;
        for (std::size_t fraction = 0; fraction < delivered.fractions; ++fraction) {
            if (std::ranges::count(beam.passes, fraction, &BeamPass::fraction) == 0) lacking.push_back(fraction + 1);
        }
        const std::string when =
            delivered.fractions > 1
                ? fmt::format(" in fraction{} {}", lacking.size() > 1 ? "s" : "", fmt::join(lacking, ", "))
                : "";
        keep_for_last_beam({PassCheck::Of::monitor_units,
                            delivery_check(fmt::format("Monitor units of beam {}{}", beam.number, when), -100,
                                           limits_.monitor_units, "%", VerdictCheck::Bound::within),
                            fmt::format("Beam {} was not delivered{}, or its log is missing.", beam.number, when)});
        found_.undelivered.push_back(title_of(treatment_.planned(delivered)));
    }

    /// Of a fraction's logs. It notes if one of several has none.
    std::set<LogTime> times_of(std::int32_t group, std::size_t fraction) {
        std::set<std::size_t> logs;
        for (const DeliveredBeam& beam : treatment_.beams) {
            for (const BeamPass& pass : history_.of(beam).passes) {
                if (beam.fraction_group == group && pass.fraction == fraction)
                    logs.insert(pass.logs.begin(), pass.logs.end());
            }
        }
        std::set<LogTime> times;
        for (const std::size_t log : logs) {
            const std::optional<LogTime>& time = history_.logs[log].time;
            if (time) times.insert(*time);
            has_untimed_fraction_ |= !time && logs.size() > 1;
        }
        return times;
    }

    static bool share_a_visit(const std::set<LogTime>& earlier, const std::set<LogTime>& later) {
        return !earlier.empty() && !later.empty() && *later.begin() - *earlier.rbegin() < one_visit;
    }

    /// What is made up for in another session leaves the sum right, though neither session had the whole plan.
    void add_session(std::int32_t group, std::size_t fraction) {
        const std::set<LogTime> times = times_of(group, fraction);
        if (times.empty()) return;
        // With two fractions a day, the second session may begin within `longest_session`.
        const bool touches_another = (fraction > 0 && share_a_visit(times_of(group, fraction - 1), times)) ||
                                     share_a_visit(times, times_of(group, fraction + 1));
        using Hours = std::chrono::duration<double, std::chrono::hours::period>;
        const Hours span = *times.rbegin() - *times.begin();
        const double most_h = Hours(touches_another ? one_visit : longest_session).count();
        if (span.count() <= most_h) return;
        keep({PassCheck::Of::session,
              delivery_check(fmt::format("Time between the logs of fraction {}", fraction + 1), span.count(),
                             {most_h, most_h}, "h", VerdictCheck::Bound::at_most),
              fmt::format("Fraction {} was not given in one session, or logs are missing: its first log is of {}, and "
                          "its last of {}.",
                          fraction + 1, log_time_text(*times.begin()), log_time_text(*times.rbegin())),
              group});
    }

    void add_fractions(const FractionGroup& group) {
        if (std::ranges::count(treatment_.beams, group.number, &DeliveredBeam::fraction_group) == 0) return;
        found_.planned_fractions += group.fractions;
        const std::uint32_t given = history_.fractions_of(group.number);
        for (std::size_t fraction = 0; fraction < given; ++fraction) add_session(group.number, fraction);
        if (group.fractions == 0 || given <= group.fractions) return;
        keep({PassCheck::Of::fractions,
              delivery_check(fmt::format("Fractions of group {}, of those planned", group.number),
                             100.0 * given / group.fractions, {100, 100}, "%", VerdictCheck::Bound::at_most),
              fmt::format("The logs hold {} fractions, and the plan has only {}.", given, group.fractions),
              group.number});
    }

    const Treatment& treatment_;
    const DeliveryHistory& history_ = *treatment_.history;
    const QaLimits& limits_;
    DeliveryFindings found_;
    std::map<PassCheck::Of, std::map<BeamAndPart, PassCheck>> worst_;
    std::map<std::string, std::set<std::int32_t>> unlogged_;
    std::vector<std::string> interruptions_;
    bool has_untimed_fraction_ = false;
};

}  // namespace

void add_delivery_findings(Findings& findings, const CheckedCase& checked) {
    if (!checked.treatment.history) return;
    DeliveryJudge judge(checked.treatment, checked.settings.limits);
    std::ranges::copy(judge.gaps(), std::back_inserter(findings.not_checked));
    findings.delivery = std::make_shared<const DeliveryFindings>(std::move(judge).findings());
}

void add_delivery_checks(Findings& findings) {
    if (!findings.delivery) return;
    const DeliveryFindings& delivery = *findings.delivery;
    findings.checks.insert(findings.checks.end(), delivery.checks.begin(), delivery.checks.end());
    std::vector<std::string>& sentences =
        (findings.diagnosis ? *findings.diagnosis : findings.diagnosis.emplace()).sentences;
    sentences.insert(sentences.begin(), delivery.sentences.begin(), delivery.sentences.end());
}

bool has_faulty_delivery(const Findings& findings) {
    return findings.delivery && !std::ranges::all_of(findings.delivery->checks, &VerdictCheck::passes);
}

}  // namespace bitdose::clinic
