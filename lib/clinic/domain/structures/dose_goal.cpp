#include "clinic/domain/structures/dose_goal.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"

namespace bitdose::clinic {
namespace {

/// Takes a goal apart from its front. The text has no spaces or capitals.
struct GoalReader {
    std::string_view rest;

    bool takes(std::initializer_list<std::string_view> spellings) {
        const auto* found = std::ranges::find_if(spellings, [&](auto one) { return rest.starts_with(one); });
        if (found != spellings.end()) rest.remove_prefix(found->size());
        return found != spellings.end();
    }

    bool takes_number(DoseGoal::Quantity& quantity) {
        const std::optional<double> number = parse_number(take_while(rest, "0123456789."));
        quantity = {number.value_or(0), takes({"%"})};
        return number.has_value();
    }

    bool takes_dose(DoseGoal::Quantity& dose) {
        if (!takes_number(dose)) return false;
        if (dose.is_percent || takes({"gy"})) return true;
        dose.value /= 100;
        return takes({"cgy"});
    }

    bool takes_volume(DoseGoal::Quantity& volume) {
        return takes_number(volume) && (volume.is_percent ? volume.value <= 100 : takes({"cc", "cm3", "cm³"}));
    }

    bool takes_figure(DoseGoal& goal) {
        using enum DoseGoal::Figure;
        goal.figure = takes({"dmean", "mean"}) ? mean
                      : takes({"dmin", "min"}) ? least
                      : takes({"dmax", "max"}) ? most
                      : rest.starts_with('v')  ? volume_at_dose
                                               : dose_to_volume;
        if (goal.figure == volume_at_dose) return takes({"v"}) && takes_dose(goal.dose);
        return goal.figure != dose_to_volume || (takes({"d"}) && takes_volume(goal.volume));
    }
};

}  // namespace

bool DoseGoal::applies_to(std::string_view name) const {
    const std::string pattern = lower_case(structure);
    const std::string whole = caseless(name);
    const std::size_t first_star = pattern.find('*');
    if (first_star == std::string::npos) return whole == pattern;
    if (!whole.starts_with(pattern.substr(0, first_star))) return false;
    std::size_t place = first_star;
    std::size_t piece = first_star + 1;
    for (std::size_t star = pattern.find('*', piece); star != std::string::npos; star = pattern.find('*', piece)) {
        place = whole.find(pattern.substr(piece, star - piece), place);
        if (place == std::string::npos) return false;
        place += star - piece;
        piece = star + 1;
    }
    return whole.substr(place).ends_with(pattern.substr(piece));
}

const char* DoseGoal::unit() const {
    return limit().is_percent ? "%" : figure == Figure::volume_at_dose ? "cm³" : "Gy";
}

double DoseGoal::figure_in(const Dvh& dvh, double prescription_gy) const {
    const double dose_unit_gy = dose.is_percent ? prescription_gy / 100 : 1;
    const double volume_unit_percent = volume.is_percent ? 1 : 100 / dvh.volume_cm3;
    if (figure == Figure::volume_at_dose) return dvh.percent_above(dose.value * dose_unit_gy) / volume_unit_percent;
    if (figure == Figure::dose_to_volume)
        return dvh.dose_to_hottest_gy(volume.value * volume_unit_percent) / dose_unit_gy;
    return (figure == Figure::mean ? dvh.mean_gy : figure == Figure::least ? dvh.min_gy : dvh.max_gy) / dose_unit_gy;
}

DoseGoal parse_dose_goal(std::string_view structure, std::string_view text) {
    DoseGoal goal;
    goal.structure = trimmed(structure);
    goal.text = trimmed(text);
    std::string packed = lower_case(text);
    std::erase(packed, ' ');
    GoalReader reader{packed};
    const bool has_figure = reader.takes_figure(goal);
    goal.is_ceiling = reader.takes({"<=", "<", "≤"});
    const bool is_whole = has_figure && (goal.is_ceiling || reader.takes({">=", ">", "≥"})) &&
                          (goal.figure == DoseGoal::Figure::volume_at_dose ? reader.takes_volume(goal.volume)
                                                                           : reader.takes_dose(goal.dose));
    if (!is_whole || !reader.rest.empty()) {
        refuse(R"(expected a goal with its units, such as "D95% >= 57 Gy", "D0.1cc <= 107%", "Dmean <= 20 Gy" or )"
               R"("V20Gy <= 30%", not "{:.60}")",
               text);
    }
    return goal;
}

}  // namespace bitdose::clinic
