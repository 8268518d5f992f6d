#include "clinic/domain/wedge_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "clinic/base/text.hpp"

namespace bitdose::clinic {

std::string name_of(const Wedge& wedge) {
    constexpr std::array types{"physical", "motorised", "dynamic"};
    return fmt::format("the {} wedge{}{}", types.at(static_cast<std::size_t>(wedge.type)),
                       wedge.name.empty() ? "" : " \"" + wedge.name + '"',
                       wedge.angle_deg > 0 ? fmt::format(" of {:g}°", wedge.angle_deg) : "");
}

std::string thin_end_of(const Wedge& wedge) {
    constexpr std::array sides{"+Y", "-X", "-Y", "+X"};
    return sides.at(static_cast<std::size_t>(wedge.orientation_deg / 90));
}

std::optional<VarianWedgeName> varian_wedge_in(std::string_view name) {
    const std::string plain = caseless(name);
    std::string_view rest = plain;
    const auto take = [&](std::string_view word) {
        const bool is_there = rest.starts_with(word);
        if (is_there) rest.remove_prefix(word.size());
        return is_there;
    };
    const auto take_number = [&] { return parse_number(take_while(rest, "0123456789")).value_or(0); };
    if (!take("w") && !take("edw")) return std::nullopt;
    VarianWedgeName named{.angle_deg = take_number()};
    // The side is that of the thick end: Y1, X2, Y2 or X1. A lone L may as well stand for the lower tray.
    const std::vector<std::string_view> sides{"in", "r", "out", "l"};
    const auto side = rest == "l" ? sides.end() : std::ranges::find_if(sides, take);
    if (named.angle_deg == 0 || side == sides.end()) return std::nullopt;
    named.orientation_deg = 90.0 * static_cast<double>(side - sides.begin());
    named.width_mm = 10 * take_number();
    named.is_lower = rest == "l";
    return rest.empty() || rest == "u" || named.is_lower ? std::optional(named) : std::nullopt;
}

bool name_one_wedge(std::string_view one, std::string_view other) {
    const std::optional<VarianWedgeName> first = varian_wedge_in(one);
    const std::optional<VarianWedgeName> second = varian_wedge_in(other);
    if (!first || !second) return !trimmed(one).empty() && is_same_name(one, other);
    return first->angle_deg == second->angle_deg && first->width_mm == second->width_mm &&
           first->is_lower == second->is_lower;
}

}  // namespace bitdose::clinic
