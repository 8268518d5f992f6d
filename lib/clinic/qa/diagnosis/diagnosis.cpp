#include "clinic/qa/diagnosis/diagnosis.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "clinic/base/text.hpp"
#include "clinic/qa/comparison.hpp"
#include "clinic/qa/diagnosis/cause_words.hpp"
#include "clinic/qa/diagnosis/tissue_terms.hpp"
#include "clinic/qa/weights.hpp"

namespace bitdose::clinic {
namespace {

constexpr double least_named_percent = 1;  ///< of a weight
constexpr double least_named_sigmas = 3;
constexpr double most_reported_sigma = 0.1;  ///< of a weight
/// Causes that leave more than this share of the squared difference, beyond noise, are only said to be possible.
constexpr double firm_left_share = 0.3;

bool differs(const Estimate& weight, double from) {
    return std::abs(weight.value - from) > std::max(least_named_sigmas * weight.sigma, least_named_percent / 100);
}

std::string weight_sentence(const BeamIndices& group, const Treatment& treatment, const Estimate& weight) {
    const std::string beams = beams_in_words(group, treatment);
    if (weight.value < least_weight) return fmt::format("The planning system's dose lacks {}.", beams);
    const bool is_one = numbers_of(group, treatment).size() == 1;
    const Estimate percent = excess_percent_of(weight);
    return fmt::format("{} {} {}% {}: the planning system's dose holds {:.3f} times what bitdose computes for {}.",
                       capitalised(beams), is_one ? "is" : "are",
                       estimate_in_words({std::abs(percent.value), percent.sigma}), percent.value > 0 ? "high" : "low",
                       weight.value, is_one ? "it" : "them");
}

class Diagnoser {
public:
    Diagnoser(Findings& findings, const Treatment& treatment, const QaLimits& limits)
        : findings_(findings), treatment_(treatment), limits_(limits) {}

    Diagnosis diagnosis;

    /// `share` is of the squared difference that the weights leave.
    void add_cause(const FoundCause& found, double share, bool is_firm) {
        WordedCause worded = in_words(found.suspect, treatment_);
        worded.cause.explained_percent = 100 * share;
        std::string sentence =
            fmt::format("The planning system's dose {} that of {}.", is_firm ? "is" : "may be", worded.words);
        sentence += fmt::format(" That explains {:.0f}% of the difference that the beams' weights leave.", 100 * share);
        for (const Suspect& rival : found.rivals)
            sentence += fmt::format(" It cannot be told from {}.", in_words(rival, treatment_).words);
        diagnosis.sentences.push_back(sentence);
        diagnosis.causes.push_back(worded.cause);

        const BeamChange& change = found.suspect.change;
        VerdictCheck check = difference_check(VerdictCheck::Kind::cause, worded.label, worded.size,
                                              change.is_turn() ? limits_.turn_deg : limits_.shift_mm);
        check.unit = worded.cause.unit;
        // An energy or a wedge has no size, and no other than the plan's is tolerable.
        if (change.amount_count() == 0)
            check = {.kind = check.kind,
                     .name = worded.label + ": the share of the difference that another explains",
                     .value = 100 * share,
                     .tolerance = 0,
                     .action_limit = 100 * (1 - firm_left_share),
                     .bound = VerdictCheck::Bound::at_most};
        if (found.suspect.beams.size() == 1) check.beam = found.suspect.beams.front();
        findings_.checks.push_back(check);
    }

    /// `changed_by` is what its causes do to each group's dose.
    void add_weights(const BeamSum& sum, const SumFit& fit, const std::vector<double>& changed_by,
                     std::span<const Column> further) {
        const std::vector<BeamIndices>& groups = sum.groups();
        const auto weights = std::span(fit.linear.factors).first(groups.size());
        const bool are_alike =
            diagnosis.causes.empty() && further.empty() &&
            std::ranges::none_of(weights, [&](const Estimate& one) { return differs(one, diagnosis.scale.value); });
        std::vector<std::size_t> order(groups.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return std::abs(weights[i].value - 1); });
        for (const std::size_t i : order) {
            // The weight of a changed beam takes up what the change's size is off by.
            const bool is_slight = changed_by[i] != 1 && std::abs(weights[i].value - 1) < 3 * least_named_percent / 100;
            if (!are_alike && !is_slight && differs(weights[i], 1))
                diagnosis.sentences.push_back(weight_sentence(groups[i], treatment_, weights[i]));
        }
        BeamIndices all(treatment_.beams.size());
        std::iota(all.begin(), all.end(), 0);
        if (are_alike && differs(diagnosis.scale, 1))
            diagnosis.sentences.push_back(weight_sentence(all, treatment_, diagnosis.scale));

        std::vector<std::size_t> unsure;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            const Estimate weight{weights[i].value * changed_by[i], weights[i].sigma * changed_by[i]};
            if (weight.sigma < most_reported_sigma) report_weight(groups[i], weight);
            if (!check_weight(sum, groups[i], weight, fit.linear.noise_sigmas[i])) unsure.push_back(i);
        }
        if (unsure.size() > 1) check_as_one(sum, unsure, further);
        std::erase_if(all, [&](std::size_t beam) { return std::ranges::count(checked_, beam) > 0; });
        if (all.empty()) return;
        findings_.not_checked.push_back(
            fmt::format("the weight of {} by the fit: the dose is too small, or too like that of other beams",
                        beams_in_words(all, treatment_)));
        limits_of_fit_.push_back(fmt::format("The fit cannot tell the weight of {}.", beams_in_words(all, treatment_)));
    }

    /// Where the system gives each beam's dose, no fit need infer its weight; that of two like beams would be far off.
    void add_stated_weights(std::span<const Estimate> excesses_percent) {
        for (std::size_t beam = 0; beam < excesses_percent.size(); ++beam) {
            const Estimate weight = weight_for_excess(excesses_percent[beam]);
            report_weight({beam}, weight);
            if (differs(weight, 1)) diagnosis.sentences.push_back(weight_sentence({beam}, treatment_, weight));
        }
    }

    void add_the_rest() {
        const bool has_explained = !diagnosis.sentences.empty();
        constexpr double least_said_percent = 0.5;
        const double left_percent = diagnosis.unexplained_percent;
        const char* const tried = has_searched ? "No weight, shift, turn, leaf, jaw or energy" : "No weight of a beam";
        if (left_percent >= least_said_percent) {
            diagnosis.sentences.push_back(
                fmt::format("{} explains {}, which is {:.1f}% of the maximum, as a root mean square.", tried,
                            has_explained ? "the rest of the difference" : "the difference", left_percent));
        } else if (diagnosis.sentences.empty()) {
            diagnosis.sentences.push_back(fmt::format(
                "Each beam that the fit can tell agrees, and the doses differ by {:.1f}% of the maximum, as a "
                "root mean square.",
                diagnosis.difference_percent));
        }
        diagnosis.sentences.insert(diagnosis.sentences.end(), limits_of_fit_.begin(), limits_of_fit_.end());
    }

    bool has_searched = false;

private:
    void report_weight(const BeamIndices& group, const Estimate& weight) {
        for (const std::size_t index : group) {
            BeamFindings& beam = findings_.beams[index];
            beam.fitted_weight = weight;
            beam.fitted_with = numbers_of(group, treatment_);
            std::erase(beam.fitted_with, beam.number);
        }
    }

    /// Opposed beams may be ill known each, and well known together.
    void check_as_one(BeamSum sum, std::span<const std::size_t> groups, std::span<const Column> further) {
        sum.merge(groups);
        const std::size_t group = groups.front();
        if (const std::optional<SumFit> fit = sum.fit({}, further))
            check_weight(sum, sum.groups()[group], fit->linear.factors[group], fit->linear.noise_sigmas[group]);
    }

    /// An error in one of several beams moves their common weight only by that beam's share of it.
    [[nodiscard]] Limits limits_of(const BeamSum& sum, const BeamIndices& group, const Estimate& weight) const {
        const Limits& of_beam = limits_.beam_dose;
        if (numbers_of(group, treatment_).size() == 1) return of_beam;
        const Column all = sum.dose_of(group);
        double share = 0;
        for (const std::size_t beam : group) share = std::max(share, sum.beam(beam).multiple_of(all));
        const double percent = std::max(limits_.mean_dose.tolerance, share * of_beam.tolerance) + 200 * weight.sigma;
        const double tolerance = std::min(of_beam.tolerance, std::round(10 * percent) / 10);
        return {tolerance, tolerance + of_beam.action - of_beam.tolerance};
    }

    /// Returns whether the fit can tell it: either it is well known beside its tolerance, or it is far beyond that.
    bool check_weight(const BeamSum& sum, const BeamIndices& group, const Estimate& weight, double noise_sigma) {
        const double tolerance = limits_.beam_dose.tolerance / 100;
        if (weight.sigma > tolerance / 2 && std::abs(weight.value - 1) < tolerance + 2 * weight.sigma) return false;
        checked_.insert(checked_.end(), group.begin(), group.end());
        const std::string beams = beams_in_words(group, treatment_);
        findings_.checks.push_back(difference_check(VerdictCheck::Kind::beam, capitalised(beams) + ", by the fit",
                                                    excess_percent_of({weight.value, noise_sigma}),
                                                    limits_of(sum, group, weight)));
        if (group.size() == 1) findings_.checks.back().beam = group.front();
        if (numbers_of(group, treatment_).size() > 1) {
            limits_of_fit_.push_back(fmt::format(
                "The doses of {} cannot be told apart, so they are judged as one, at {:.3f} ± {:.3f} times what "
                "bitdose computes.",
                beams, weight.value, std::max(0.001, weight.sigma)));
            findings_.not_checked.push_back(fmt::format("{} one by one, by the fit: they cannot be told apart", beams));
        }
        return true;
    }

    Findings& findings_;
    const Treatment& treatment_;
    const QaLimits& limits_;
    BeamIndices checked_;
    std::vector<std::string> limits_of_fit_;
};

}  // namespace

void add_diagnosis(Findings& findings, BeamSum sum, const Treatment& treatment, const QaLimits& limits, double most_gy,
                   const BeamCopies* copies, std::span<const Estimate> own_excesses_percent) {
    const BeamSum plain = sum;
    const std::optional<SumFit> scale = plain.fit_scale();
    const std::optional<SumFit> weights = plain.fit();
    if (!scale || !weights || plain.groups().empty()) {
        findings.not_checked.emplace_back(
            "the beams by the fit: they give no dose where the planning system's is compared");
        return;
    }
    Diagnoser diagnoser(findings, treatment, limits);
    Diagnosis& diagnosis = diagnoser.diagnosis;
    diagnosis.scale = scale->linear.factors.front();
    findings.checks.push_back(difference_check(
        VerdictCheck::Kind::scale, "Common scale, by the fit",
        excess_percent_of({diagnosis.scale.value, scale->linear.noise_sigmas.front()}), limits.mean_dose));

    diagnoser.has_searched = copies != nullptr;
    const std::vector<FoundCause> causes =
        copies != nullptr ? find_causes(sum, treatment, *copies) : std::vector<FoundCause>{};
    const double left_gy2 = sum.fit().value_or(*weights).left_gy2;
    const TissueTerms tissue = left_gy2 > 2 * sum.noise_floor_gy2() ? tissue_terms_of(sum) : TissueTerms{};
    const SumFit last = sum.fit({}, tissue.columns).value_or(*weights);
    for (const FoundCause& cause : causes)
        diagnoser.add_cause(cause, std::min(1.0, cause.explained_gy2 / weights->left_gy2),
                            left_gy2 <= firm_left_share * weights->left_gy2 + sum.noise_floor_gy2());
    std::vector<double> changed_by;
    for (const BeamIndices& group : sum.groups())
        changed_by.push_back(sum.dose_of(group).multiple_of(plain.dose_of(group)));
    if (own_excesses_percent.empty()) {
        diagnoser.add_weights(sum, last, changed_by, tissue.columns);
    } else {
        diagnoser.add_stated_weights(own_excesses_percent);
    }
    diagnosis.sentences.insert(diagnosis.sentences.end(), tissue.sentences.begin(), tissue.sentences.end());
    diagnosis.difference_percent = 100 * std::sqrt(plain.difference_gy2()) / most_gy;
    diagnosis.unexplained_percent = 100 * std::sqrt(std::min(last.left_gy2, plain.difference_gy2())) / most_gy;
    diagnoser.add_the_rest();
    findings.diagnosis = std::move(diagnosis);
}

}  // namespace bitdose::clinic
