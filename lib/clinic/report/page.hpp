// The parts that both printable reports are made of.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "clinic/report/html.hpp"

namespace bitdose::clinic::report {

/// Of figures, in CSS pixels. They fit between the margins of A4 and of Letter paper.
inline constexpr double full_page_width = 690;
inline constexpr double half_page_width = 340;

struct PageHeading {
    std::string title;
    std::string subject;  ///< whom or what it is about, at the foot of every printed page
    std::string origin;   ///< the release and the date
};

/// A whole document, which runs no script and requests nothing.
std::string whole_page(const PageHeading& heading, const Html& body);

enum class Standing { passed, failed, open };

Html verdict_banner(Standing standing, std::string_view word, std::string_view reason);
Html caution_banner(std::string_view heading, std::string_view text);
Html pass_mark(bool passes);

/// Nothing where `content` is empty.
Html section(std::string_view heading, const Html& content);
Html subsection(std::string_view heading, const Html& content);

Html remark(std::string_view text);
Html bullet_list(const std::vector<std::string>& items);

/// Nothing where `value` is empty.
Html fact_line(std::string_view name, const Html& value);
Html hash_line(std::string_view name, std::string_view hash);
Html in_two_columns(const Html& left, const Html& right);

struct TableColumn {
    std::string heading;
    bool holds_numbers = false;
    std::string subheading{};
};

using TableCells = std::vector<Html>;

/// Nothing without rows. Its headings repeat on each printed page.
Html table_of(const std::vector<TableColumn>& columns, const std::vector<TableCells>& rows);

struct PageFigure {
    std::string description;  ///< for those who cannot see it
    std::function<std::string()> draw_svg;
    Html caption{};  ///< above it
};

/// Draws them in parallel. They flow in rows, and none is split between pages.
Html figure_rows(const std::vector<PageFigure>& figures);

/// Lines to sign on, and the statement that bitdose is no certified medical device.
Html sign_off();

/// Such as "+1.2%".
std::string signed_percent(double percent, int places = 1);

/// Never rounded up to the limit, nor to 100.
std::string pass_rate_text(double percent, double limit_percent);

/// Such as "1,200,000".
std::string grouped_digits(std::uint64_t count);

}  // namespace bitdose::clinic::report
