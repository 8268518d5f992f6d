// Small operations on ASCII and UTF-8 text, whatever the locale.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bitdose::clinic {

/// Text in `encoding`, as iconv names it. A byte that is not of the encoding becomes U+FFFD.
std::string from_encoding(const char* encoding, std::string_view bytes);

/// A file of text as UTF-8 without a byte-order mark, whether it was saved in UTF-8, UTF-16 or Windows-1252.
std::string decoded_text(std::string bytes);

/// For parsers that would take a NUL, as of UTF-16 without its mark, for the end or for a blank.
void refuse_unless_text(std::string_view text);

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string capitalised(std::string_view text);

/// Without white space, no-break spaces and NULs at either end.
std::string_view trimmed(std::string_view text);

/// Trimmed and in lower case: the form in which names and keywords are compared.
std::string caseless(std::string_view text);
bool is_same_name(std::string_view one, std::string_view other);

/// Removes from the front of `text` what stands before the first of `separators`, and that separator.
std::string_view take_until(std::string_view& text, std::string_view separators);

/// Removes from the front of `text` all characters that are among `characters`.
std::string_view take_while(std::string_view& text, std::string_view characters);

/// One more part than there are marks: empty parts are kept.
std::vector<std::string> parts_between(std::string_view text, std::string_view mark);

/// The finite number that is the whole of `text`.
std::optional<double> parse_number(std::string_view text);

std::string joined(std::span<const std::string_view> words);

/// 'did you mean "x"?' where one of `known` is close to `word`, else a list of them.
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

}  // namespace bitdose::clinic
