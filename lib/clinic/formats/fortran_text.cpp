#include "clinic/formats/fortran_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"

namespace bitdose::clinic {

std::string_view take_line(std::string_view& text) {
    const auto end = std::ranges::find_if(text, [](char letter) { return letter == '\r' || letter == '\n'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

std::string_view take_word(std::string_view& text) {
    const auto separates = [](char letter) { return letter == ',' || static_cast<unsigned char>(letter) <= ' '; };
    const auto begin = std::ranges::find_if_not(text, separates);
    const auto end = std::find_if(begin, text.end(), separates);
    text = {end, text.end()};
    return {begin, end};
}

std::optional<double> fortran_number(std::string_view word) {
    if (const auto plain = parse_number(word)) return plain;
    const std::size_t mark = word.find_first_of("dD+-", 1);
    if (mark == std::string_view::npos) return std::nullopt;
    const bool has_letter = word[mark] == 'd' || word[mark] == 'D';
    return parse_number(fmt::format("{}e{}", word.substr(0, mark), word.substr(mark + (has_letter ? 1 : 0))));
}

double shifted_decimal(double value, int power) {
    const std::string text = fmt::format("{}", value);
    const std::size_t mark = text.find('e');
    const int exponent = mark == std::string::npos ? 0 : std::stoi(text.substr(mark + 1));
    return parse_number(fmt::format("{}e{}", text.substr(0, mark), exponent + power)).value_or(value);
}

Axis axis_of_faces_cm(std::span<const double> faces_cm) {
    if (std::ranges::adjacent_find(faces_cm, std::greater_equal()) != faces_cm.end()) refuse("they must rise");
    Axis axis;
    for (const double face_cm : faces_cm) axis.edges_mm.push_back(shifted_decimal(face_cm, 1));
    const double mean_mm = axis.length_mm() / static_cast<double>(axis.count());
    const double voxel_mm = parse_number(fmt::format("{:.12g}", mean_mm)).value_or(0);
    const Axis even = even_axis(axis.edges_mm.front(), voxel_mm, axis.count());
    const auto is_near = [&](double a_mm, double b_mm) { return std::abs(a_mm - b_mm) < 1e-3 * voxel_mm; };
    return std::ranges::equal(axis.edges_mm, even.edges_mm, is_near) ? even : axis;
}

}  // namespace bitdose::clinic
