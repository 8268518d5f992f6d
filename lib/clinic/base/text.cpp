#include "clinic/base/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace bitdose::clinic {
namespace {

/// Levenshtein's distance.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
        }
    }
    return row.back();
}

/// A list too long for a message keeps the words that are nearest to `word`.
std::string expected_words(std::string_view word, std::span<const std::string_view> known) {
    constexpr std::size_t most_letters = 700;  // which leaves room for a path and a key in a bitdose_error
    if (const std::string all = joined(known); all.size() <= most_letters) return "expected one of " + all;
    constexpr std::size_t nearest_count = 8;
    std::vector<std::pair<std::size_t, std::string_view>> ranked;
    for (const std::string_view candidate : known)
        ranked.emplace_back(edit_distance(word, lower_case(candidate)), candidate);
    std::ranges::sort(ranked);
    std::vector<std::string_view> nearest(std::min(nearest_count, ranked.size()));
    for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = ranked[i].second;
    return "expected one of " + std::to_string(known.size()) + " names, of which the nearest are " + joined(nearest);
}

std::string_view without_unit(std::string_view key) { return key.substr(0, key.find('_')); }

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string upper_case(std::string_view text) {
    std::string upper(text);
    for (char& letter : upper) {
        if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    }
    return upper;
}

std::string capitalised(std::string_view text) {
    return text.empty() ? std::string() : upper_case(text.substr(0, 1)).append(text.substr(1));
}

std::string_view trimmed(std::string_view text) {
    using namespace std::string_view_literals;
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view blank : {" "sv, "\t"sv, "\r"sv, "\n"sv, "\0"sv, "\u00a0"sv}) {
            if (text.starts_with(blank)) text.remove_prefix(blank.size());
            if (text.ends_with(blank)) text.remove_suffix(blank.size());
        }
    }
    return text;
}

std::string caseless(std::string_view text) { return lower_case(trimmed(text)); }

bool is_same_name(std::string_view one, std::string_view other) { return caseless(one) == caseless(other); }

std::string_view take_until(std::string_view& text, std::string_view separators) {
    const std::string_view piece(text.begin(), std::ranges::find_first_of(text, separators));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    return piece;
}

std::string_view take_while(std::string_view& text, std::string_view characters) {
    const std::string_view piece = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(piece.size());
    return piece;
}

std::vector<std::string> parts_between(std::string_view text, std::string_view mark) {
    std::vector<std::string> parts;
    for (std::size_t from = 0; from <= text.size();) {
        const std::size_t to = std::min(text.find(mark, from), text.size());
        parts.emplace_back(text.substr(from, to - from));
        from = to + mark.size();
    }
    return parts;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::string joined(std::span<const std::string_view> words) {
    std::string text;
    for (const std::string_view word : words) text.append(text.empty() ? "" : ", ").append(word);
    return text;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
    const std::string lower = lower_case(word.substr(0, 64));
    std::string_view best;
    std::size_t least = std::string::npos;
    for (const std::string_view candidate : known) {
        const std::size_t distance = edit_distance(lower, lower_case(candidate));
        const bool close = distance <= (lower.size() + 2) / 3 || without_unit(lower) == without_unit(candidate);
        if (close && distance < least) {
            best = candidate;
            least = distance;
        }
    }
    return best.empty() ? expected_words(lower, known) : "did you mean \"" + std::string(best) + "\"?";
}

}  // namespace bitdose::clinic
