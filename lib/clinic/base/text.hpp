// Small operations on ASCII and UTF-8 text, whatever the locale.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace bitdose::clinic {

std::string lower_case(std::string_view text);
std::string upper_case(std::string text);

/// Without white space, no-break spaces and NULs at either end.
std::string_view trimmed(std::string_view text);

/// The finite number that is the whole of `text`.
std::optional<double> parse_number(std::string_view text);

std::string joined(std::span<const std::string_view> words);

/// 'did you mean "x"?' where one of `known` is close to `word`, else a list of them.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

}  // namespace bitdose::clinic
