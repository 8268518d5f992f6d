// HTML in which text stays text: a string can only enter escaped, and tags only from literals in the source.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace bitdose::clinic::report {

/// Text that was fixed when the program was compiled.
struct MarkupLiteral {
    consteval MarkupLiteral(const char* literal) : text(literal) {}
    std::string_view text;
};

class Html {
public:
    Html() = default;
    /// Any bytes, safe between tags and in a quoted attribute.
    template <std::convertible_to<std::string_view> Text>
    Html(const Text& text) : source_(escaped(text)) {}

    /// Puts `values` in the places of each {} in turn.
    static Html filled(MarkupLiteral pattern, std::initializer_list<Html> values);
    /// A quoted string for a style sheet, where HTML's escapes do not hold.
    static Html css_string(std::string_view text);
    /// The address of an image that carries the image itself.
    static Html svg_address(std::string_view svg);

    Html& operator+=(const Html& more) {
        source_ += more.source_;
        return *this;
    }

    friend Html operator+(Html first, const Html& second) { return std::move(first += second); }

    [[nodiscard]] const std::string& source() const { return source_; }

private:
    static std::string escaped(std::string_view text);

    std::string source_;
};

template <class... Values>
Html markup(MarkupLiteral pattern, const Values&... values) {
    return Html::filled(pattern, {Html(values)...});
}

}  // namespace bitdose::clinic::report
