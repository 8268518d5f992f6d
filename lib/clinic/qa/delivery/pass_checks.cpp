#include "clinic/qa/delivery/pass_checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "clinic/base/text.hpp"
#include "clinic/domain/logs/run_trace.hpp"

namespace bitdose::clinic {
namespace {

class PassJudge {
public:
    PassJudge(const BeamPass& pass, const PlannedPath& path, const BeamErrors& errors, LogFormat format,
              const std::string& place, const QaLimits& limits)
        : pass_(pass), path_(path), errors_(errors), format_(format), place_(place), limits_(limits) {}

    std::vector<PassCheck> checks() && {
        const MachineErrors& figures = errors_.figures();
        add_monitor_units();
        add_banks();
        if (figures.worst_leaf) add_leaf(*figures.worst_leaf);
        if (const std::optional<AxisFigures>& jaw = figures.worst_jaw)
            add_axis(Of::jaw, "Jaw " + jaw->name, *jaw, limits_.jaw_mm, "mm");
        if (figures.gantry) add_axis(Of::gantry, "Gantry", *figures.gantry, limits_.angle_deg, "°");
        if (figures.collimator) add_axis(Of::collimator, "Collimator", *figures.collimator, limits_.angle_deg, "°");
        if (figures.couch) add_axis(Of::couch, "Couch", *figures.couch, {most_set_up_turn_deg, 5}, "°");
        add_wedge();
        return std::move(checks_);
    }

private:
    using Of = PassCheck::Of;
    using Bound = VerdictCheck::Bound;

    void add_monitor_units() {
        const double planned_mu = path_.monitor_units();
        const double excess_mu = pass_.given_mu - planned_mu;
        const double missed_mu = pass_.skipped_mu + planned_mu - pass_.to_mu;
        const bool has_gap = missed_mu > std::abs(excess_mu) + rounding_mu;
        const std::string beam = capitalised(place_);
        const double percent = 100 * pass_.given_mu / planned_mu;
        const std::string counts = fmt::format("{:.1f} of {:.1f} MU", pass_.given_mu, planned_mu);
        const std::string amount = pass_.has_monitor_units
                                       ? fmt::format("{:.1f}% of its monitor units, {}", percent, counts)
                                       : fmt::format("{:.1f}% of its course", percent);
        std::string sentence = fmt::format("{} was given {}.", beam, amount);
        if (has_gap || pass_.skipped_mu > rounding_mu) {
            sentence += fmt::format(" No log holds {:.1f}% of its path.", 100 * missed_mu / planned_mu);
        } else if (excess_mu < 0 && missed_mu > -excess_mu / 2) {
            sentence = fmt::format("{} stopped at {}, and no log resumes it.", beam, amount);
        }
        const double widening =
            std::max(0.0, std::ceil(1000 * rounding_mu / planned_mu) / 10 - limits_.monitor_units.tolerance);
        const Limits limits{limits_.monitor_units.tolerance + widening, limits_.monitor_units.action + widening};
        const std::string name = (pass_.has_monitor_units ? "Monitor units of " : "Course of ") + place_;
        add(Of::monitor_units,
            delivery_check(name, 100 * (has_gap ? -missed_mu : excess_mu) / planned_mu, limits, "%", Bound::within),
            sentence);
        const AxisErrors& pace = pass_.pace_mu;
        if (!pass_.has_monitor_units || !checks_.back().check.passes()) return;
        add(Of::pace,
            delivery_check("Pace of the monitor units of " + place_, 100 * pace.rms() / planned_mu, limits, "%",
                           Bound::at_most),
            fmt::format("The monitor units of {} ran {} its leaves and gantry by up to {:.1f} MU.", place_,
                        pace.largest > 0 ? "ahead of" : "behind", std::abs(pace.largest)));
    }

    /// The letter on a Varian, or the name on an Elekta, whose X and Y are the other way round.
    [[nodiscard]] std::string makers_bank(std::size_t bank) const {
        return format_ == LogFormat::trf ? (bank == 0 ? "Y2" : "Y1") : (bank == 0 ? "B" : "A");
    }

    [[nodiscard]] std::string with_makers_name(const std::string& name, const std::string& makers) const {
        if (format_ == LogFormat::treatment_record) return name;
        return fmt::format("{} ({}'s {})", name, format_ == LogFormat::trf ? "Elekta" : "Varian", makers);
    }

    /// `part` is a bank, or 2 for their gap.
    void add_offset(std::size_t part, const std::string& name, const std::string& subject, double offset_mm,
                    const char* more, const char* less) {
        add(Of::bank,
            delivery_check(fmt::format("{} of {}", name, place_), offset_mm, limits_.bank_mm, "mm", Bound::within),
            fmt::format("{} of {} was {:.1f} mm too {}.", subject, place_, std::abs(offset_mm),
                        offset_mm > 0 ? more : less));
        checks_.back().part = static_cast<std::int32_t>(part);
    }

    /// A bank that fails is named. Else the gap is judged, on which the dose of a sliding window hangs.
    void add_banks() {
        const std::array<std::optional<double>, 2>& banks_mm = errors_.figures().banks_mm;
        bool has_failed = false;
        for (std::size_t bank = 0; bank < 2; ++bank) {
            const std::optional<double>& offset_mm = banks_mm[bank];
            if (!offset_mm) continue;
            const std::string name = "Leaf bank " + errors_.bank_name(bank);
            add_offset(bank, name, with_makers_name(name, makers_bank(bank)), *offset_mm, "far out", "far in");
            has_failed |= !checks_.back().check.passes();
        }
        const double gap_mm = banks_mm[0].value_or(0) + banks_mm[1].value_or(0);
        if (!has_failed && std::abs(gap_mm) > limits_.bank_mm.tolerance)
            add_offset(2, "Leaf gap", "The gap between the leaf banks", gap_mm, "wide", "narrow");
    }

    void add_leaf(const AxisFigures& leaf) {
        constexpr double least_stuck_mm = 2;
        const std::size_t pairs = path_.pair_count();
        const std::size_t index = errors_.worst_leaf() - log_axis::leaves;
        const std::size_t number = format_ == LogFormat::trf ? pairs - index % pairs : index % pairs + 1;
        const std::string name = "Leaf " + leaf.name;
        const std::string subject = with_makers_name(name, fmt::format("{} {}", makers_bank(index / pairs), number));
        add_axis(Of::leaf, name, leaf, limits_.leaf_mm, "mm", subject);
        const AxisErrors& errors = pass_.errors[errors_.worst_leaf()];
        if (errors.missed_travel < std::max(least_stuck_mm, std::abs(errors.largest) / 10)) return;
        checks_.back().sentence =
            fmt::format("{} of {} was stuck at {:.1f} mm, and up to {:.1f} mm from its planned place.", subject, place_,
                        errors.still_at, std::abs(errors.largest));
    }

    /// `subject` stands for the name in the sentence.
    void add_axis(Of of, const std::string& name, const AxisFigures& figures, const Limits& limits, const char* unit,
                  const std::optional<std::string>& subject = {}) {
        const std::string suffix = unit == std::string_view("mm") ? " mm" : unit;
        add(of, delivery_check(fmt::format("{} of {}", name, place_), figures.rms, limits, unit, Bound::at_most),
            fmt::format("{} of {} was off its plan by {:+.1f}{} on average, and by up to {:.1f}{}.",
                        subject.value_or(name), place_, figures.mean, suffix, std::abs(figures.largest), suffix));
    }

    void add_wedge() {
        const AxisErrors& errors = pass_.errors[log_axis::wedge];
        if (errors.weight_mu == 0 || (errors.squares == 0 && (!path_.delivery().wedge || path_.wedge_jaw()))) return;
        const double percent = 100 * errors.squares / errors.weight_mu;
        add(Of::wedge, delivery_check("Wedge of " + place_, percent, limits_.monitor_units, "%", Bound::at_most),
            fmt::format("The wedge of {} was {} for {:.1f} MU that the plan has {} it.", place_,
                        errors.sum > 0 ? "in" : "out", errors.squares, errors.sum > 0 ? "without" : "with"));
    }

    void add(Of of, VerdictCheck check, std::string sentence) {
        checks_.push_back({of, std::move(check), std::move(sentence)});
    }

    const BeamPass& pass_;
    const PlannedPath& path_;
    const BeamErrors& errors_;
    LogFormat format_;
    const std::string& place_;
    const QaLimits& limits_;
    std::vector<PassCheck> checks_;
};

}  // namespace

VerdictCheck delivery_check(std::string name, double value, const Limits& limits, const char* unit,
                            VerdictCheck::Bound bound) {
    return {VerdictCheck::Kind::delivery, std::move(name), value, limits.tolerance, limits.action, 0, bound, unit};
}

std::vector<PassCheck> checks_of_pass(const BeamPass& pass, const PlannedPath& path, const BeamErrors& errors,
                                      LogFormat format, const std::string& place, const QaLimits& limits) {
    return PassJudge(pass, path, errors, format, place, limits).checks();
}

}  // namespace bitdose::clinic
