#include "clinic/formats/table.hpp"

#include <algorithm>

#include "clinic/base/text.hpp"

namespace bitdose::clinic {
namespace {

std::vector<std::string> split_row(std::string_view line, char separator) {
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char letter : line) {
        const bool separates = letter == separator || (separator == ' ' && letter == '\t');
        if (letter == '"') {
            quoted = !quoted;
        } else if (quoted || !separates) {
            cells.back() += letter;
        } else if (separator != ' ' || !cells.back().empty()) {
            cells.emplace_back();
        }
    }
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

bool is_spreadsheet_error(std::string_view cell) {
    return cell.find(' ') == std::string_view::npos && (cell == "#N/A" || cell.ends_with('!') || cell.ends_with('?'));
}

std::vector<TableRow> split_rows(std::string_view text, char separator) {
    std::vector<TableRow> rows;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
        std::vector<std::string> cells = split_row(line, separator);
        if (cells.empty()) continue;
        const bool is_comment = cells[0].starts_with('#') && !is_spreadsheet_error(cells[0]);
        rows.push_back({number, std::move(cells), is_comment});
    }
    return rows;
}

}  // namespace

bool holds_numbers(const TableRow& row) {
    return !row.is_comment && std::count_if(row.cells.begin(), row.cells.end(), cell_number) >= 2;
}

std::vector<TableRow> split_table(std::string_view text) {
    std::vector<TableRow> best;
    std::ptrdiff_t most = -1;
    for (const char separator : {';', '\t', ',', '|', ' '}) {
        std::vector<TableRow> rows = split_rows(text, separator);
        if (const auto count = std::count_if(rows.begin(), rows.end(), holds_numbers); count > most) {
            most = count;
            best = std::move(rows);
        }
    }
    return best;
}

std::optional<double> cell_number(std::string_view cell) {
    constexpr std::string_view minus_sign = "\u2212";
    std::string plain(cell);
    if (plain.starts_with(minus_sign)) plain.replace(0, minus_sign.size(), "-");
    std::replace(plain.begin(), plain.end(), ',', '.');
    if (plain.ends_with('.')) return std::nullopt;
    return parse_number(plain);
}

}  // namespace bitdose::clinic
