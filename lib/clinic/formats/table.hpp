// Tables of text, as people and spreadsheets save them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bitdose::clinic {

struct TableRow {
    std::size_t line = 0;  ///< from 1
    std::vector<std::string> cells;
};

/// Splits at semicolons, tabs, commas, bars or spaces: whichever gives most rows of numbers. Quotes are removed, and
/// so are empty rows, comments from '#', and empty cells at the end of a row.
std::vector<TableRow> split_table(std::string_view text);

/// A cell's number, with a decimal point or comma.
std::optional<double> cell_number(std::string_view cell);

}  // namespace bitdose::clinic
