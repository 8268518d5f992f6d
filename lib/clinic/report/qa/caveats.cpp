#include "clinic/report/qa/caveats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "clinic/base/text.hpp"
#include "clinic/report/printable.hpp"

namespace bitdose::clinic::report {
namespace {

using Sentences = std::vector<std::string>;

std::vector<Text> told_briefly(const Sentences& lines, const Brevity& brevity, const Text& mark = {}) {
    const std::size_t count = lines.size() > brevity.most_lines ? brevity.most_lines - 1 : lines.size();
    std::vector<Text> told;
    for (const std::string& line : std::span(lines).first(count)) {
        const std::u32string characters = characters_of(line);
        std::string kept;
        for (const char32_t character : characters.substr(0, brevity.most_characters)) kept += utf8_of(character);
        told.push_back(mark + kept + bold(characters.size() > brevity.most_characters ? "… see the next page" : ""));
    }
    if (count < lines.size())
        told.push_back(mark + bold(fmt::format("and {} more on the next page", lines.size() - count)));
    return told;
}

/// Lines that differ only in a beam's number, after a first word "beam", become one.
Sentences with_beams_joined(const Sentences& lines) {
    constexpr std::string_view start = "beam ";
    struct Group {
        std::string rest;
        Sentences numbers;
    };
    std::vector<Group> groups;
    for (const std::string& line : lines) {
        const std::size_t end = line.starts_with(start) ? line.find_first_not_of("0123456789", start.size()) : 0;
        if (end <= start.size() || end == std::string::npos) {
            groups.push_back({line, {}});
            continue;
        }
        const auto known = std::ranges::find(groups, line.substr(end), &Group::rest);
        Group& group = known != groups.end() ? *known : groups.emplace_back(Group{line.substr(end), {}});
        group.numbers.push_back(line.substr(start.size(), end - start.size()));
    }
    Sentences joined;
    for (const auto& [rest, numbers] : groups) {
        const std::string_view subject = numbers.empty() ? "" : numbers.size() == 1 ? start : "each of beams ";
        joined.push_back(fmt::format("{}{}{}", subject, fmt::join(numbers, ", "), rest));
    }
    return joined;
}

Sentences unchecked_parts(const Findings& findings) {
    Sentences parts = with_beams_joined(findings.not_checked);
    if (findings.checks.empty()) parts.insert(parts.begin(), "the planning system's dose");
    if (!findings.delivery) parts.emplace_back("the delivery: nothing was measured");
    return parts;
}

Sentences chief_reasons(const Findings& findings) {
    constexpr std::size_t most = 3;
    Sentences reasons = findings.remarks.objections;
    reasons.resize(std::min(reasons.size(), most));
    return reasons;
}

/// Those that stand nowhere else on the page. Any that would keep the plan from passing come first.
Sentences other_warnings(const Findings& findings) {
    Sentences warnings = findings.remarks.warnings;
    for (const Qualifier& qualifier : findings.particulars.qualifiers) std::erase(warnings, qualifier.text);
    const auto objects = [&](const std::string& line) {
        return std::ranges::count(findings.remarks.objections, line) > 0;
    };
    if (findings.verdict == Verdict::not_compared) {
        for (const std::string& reason : chief_reasons(findings)) std::erase(warnings, reason);
    }
    std::stable_partition(warnings.begin(), warnings.end(), objects);
    return warnings;
}

}  // namespace

std::string reasons_text(const Findings& findings) {
    Sentences reasons = chief_reasons(findings);
    if (reasons.empty()) return "as asked, its dose was not compared with the planning system's";
    std::ranges::transform(reasons, reasons.begin(), remark_for_record);
    if (const std::size_t more = findings.remarks.objections.size() - reasons.size(); more > 0)
        reasons.push_back(fmt::format("and {} more, which lead the warnings", more));
    return fmt::format("{}", fmt::join(reasons, "; "));
}

Blocks diagnosis_list(const Findings& findings, const Brevity& brevity) {
    if (!findings.diagnosis) return {};
    return {Bullets{told_briefly(findings.diagnosis->sentences, brevity)}};
}

Blocks caveat_list(const Findings& findings, const Brevity& brevity) {
    std::vector<FactLine> lines;
    const auto add = [&](std::string name, Sentences remarks, bool needs_care) {
        std::ranges::transform(remarks, remarks.begin(), remark_for_record);
        for (Text& text : told_briefly(remarks, brevity, needs_care ? Text("!", Look::caution) : Text()))
            lines.push_back({std::exchange(name, ""), std::move(text)});
    };
    for (const Qualifier& one : findings.particulars.qualifiers) add(one.name, {one.text}, one.needs_care);
    add("Warnings", other_warnings(findings), true);
    add("Not checked", unchecked_parts(findings), false);
    return fact_list(lines, 80);
}

std::string remark_for_record(std::string_view remark) {
    Sentences clauses = parts_between(remark, "; ");
    const auto is_advice = [](const std::string& clause) { return clause.find("the setting \"") != std::string::npos; };
    clauses.erase(std::remove_if(clauses.begin() + 1, clauses.end(), is_advice), clauses.end());
    // Users' names stand between quotes.
    Sentences pieces = parts_between(fmt::format("{}", fmt::join(clauses, "; ")), "\"");
    for (std::size_t i = 0; i < pieces.size(); i += 2)
        pieces[i] = fmt::format("{}", fmt::join(parts_between(pieces[i], "cm3"), "cm³"));
    return fmt::format("{}", fmt::join(pieces, "\""));
}

std::string person_text(std::string_view name) {
    Sentences spellings = parts_between(name, "=");
    for (std::string& spelling : spellings) {
        Sentences parts = parts_between(spelling, "^");
        std::erase(parts, "");
        if (parts.size() > 1) parts[0] += ',';
        spelling = fmt::format("{}", fmt::join(parts, " "));
    }
    std::erase(spellings, "");
    return spellings.empty() ? "not named" : fmt::format("{}", fmt::join(spellings, " / "));
}

}  // namespace bitdose::clinic::report
