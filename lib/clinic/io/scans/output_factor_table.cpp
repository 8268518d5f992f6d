#include "clinic/io/scans/output_factor_table.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/io/scans/scan_setup.hpp"
#include "clinic/io/text/fortran_text.hpp"
#include "clinic/io/text/table.hpp"

namespace bitdose::clinic {
namespace {

using FactorRows = std::span<const TableRow>;

/// A table in which a line's first cell, if such as "10 x 15 cm", has become two cells of numbers.
struct PartedSides {
    std::string text;
    bool has_parted = false;
    std::optional<double> unit_mm;

    explicit PartedSides(std::string_view rest) {
        while (!rest.empty()) {
            add(take_line(rest));
            text += '\n';
        }
    }

    void add(std::string_view line) {
        const std::size_t end =
            std::min(line.find_first_of(line.find_first_of(";\t") == line.npos ? "," : ";\t"), line.size());
        const char separator = end < line.size() ? line[end] : ' ';
        // Between spaces, the reading is the last word.
        const std::string_view cell =
            line.substr(0, separator == ' ' ? trimmed(line).rfind(' ') + line.find_first_not_of(' ') : end);
        const TableHeading sides(cell);
        const bool begins_with_digit = cell.find_first_of("0123456789") == cell.find_first_not_of("\" ");
        const bool is_product = cell.find_first_of("xX*") != cell.npos || cell.find("\u00d7") != cell.npos;
        if (!begins_with_digit || !is_product || sides.numbers().size() != 2 || !sides.has_only({"x"})) {
            text += line;
            return;
        }
        text += fmt::format("{}{}{}{}", sides.numbers()[0], separator, sides.numbers()[1], line.substr(cell.size()));
        has_parted = true;
        if (sides.unit_mm()) unit_mm = sides.unit_mm();
    }
};

bool is_row_of_numbers(const TableRow& row) {
    return holds_numbers(row) &&
           std::ranges::all_of(row.cells, [](const std::string& cell) { return cell.empty() || cell_number(cell); });
}

/// The numbers that end a row.
std::vector<double> last_numbers(const TableRow& row) {
    std::vector<double> numbers;
    for (auto cell = row.cells.rbegin(); cell != row.cells.rend() && cell_number(*cell); ++cell) {
        numbers.insert(numbers.begin(), cell_number(*cell).value_or(0));
    }
    return numbers;
}

/// The sizes that end a row, unless they do not rise. A corner of 0 is none of them.
std::vector<double> matrix_sizes(const TableRow& row) {
    std::vector<double> sizes = row.is_comment ? std::vector<double>{} : last_numbers(row);
    if (!sizes.empty() && sizes[0] == 0) sizes.erase(sizes.begin());
    return std::ranges::adjacent_find(sizes, std::greater_equal{}) == sizes.end() ? sizes : std::vector<double>{};
}

/// A matrix begins with its sizes, above a row with one number more.
bool begins_matrix(const TableRow& row, const TableRow& next) {
    const std::size_t count = matrix_sizes(row).size();
    return count >= 2 && is_row_of_numbers(next) && last_numbers(next).size() == count + 1;
}

/// 0 for X and 1 for Y, each once, in the order of the words that name them.
std::vector<std::size_t> axes_named_by(std::string_view text) {
    std::vector<std::size_t> axes;
    const TableHeading name(text);
    for (const std::string& word : name.words()) {
        const bool is_x = word == "x" || word == "fx" || word == "width" || word.starts_with("cross");
        const bool is_y = word == "y" || word == "fy" || word == "length" || word == "height" || word == "inplane" ||
                          word == "inline";
        if ((is_x || is_y) && std::ranges::count(axes, is_y ? 1U : 0U) == 0) axes.push_back(is_y ? 1 : 0);
    }
    return axes;
}

std::optional<std::size_t> axis_named_by(std::string_view text) {
    const std::vector<std::size_t> axes = axes_named_by(text);
    return axes.empty() ? std::nullopt : std::optional(axes[0]);
}

/// By a corner that names both axes, or else by the line above the sizes. Without either, the rows are Y.
bool has_rows_along_x(FactorRows words) {
    const std::vector<std::size_t> corner = axes_named_by(words.back().text);
    if (corner.size() == 2) return corner[0] == 0;
    const std::string_view label = words.size() > 1 ? words[words.size() - 2].text : "";
    const std::vector<std::size_t> above = axes_named_by(label);
    if (above.size() == 1 && above != corner && TableHeading(label).numbers().empty()) return above[0] == 1;
    if (corner.empty()) return false;
    refuse(
        "line {}: its first cell may name its row or its column; write \"Y \\ X\" there if each row is one size along "
        "Y",
        words.back().line);
}

/// `words` end with its row of sizes.
void read_matrix(OutputFactorTable& table, FactorRows words, FactorRows rows) {
    const TableRow& header = words.back();
    const std::vector<double> sizes = matrix_sizes(header);
    const std::size_t first = rows[0].cells.size() - sizes.size();
    const bool are_rows_x = has_rows_along_x(words);
    for (const TableRow& row : rows) {
        const std::optional<double> side = row.cells.size() > first ? cell_number(row.cells[first - 1]) : std::nullopt;
        if (!side || row.cells.size() > first + sizes.size())
            refuse("line {} does not line up with line {}", row.line, header.line);
        const std::size_t begin = table.outputs.size();
        for (std::size_t i = first; i < row.cells.size(); ++i) {
            if (const std::optional<double> reading = cell_number(row.cells[i])) {
                const double other = sizes[i - first];
                table.outputs.push_back(
                    {are_rows_x ? std::array{*side, other} : std::array{other, *side}, *reading, row.line});
            }
        }
        if (table.outputs.size() > begin + 1 && table.outputs.back().reading <= table.outputs[begin].reading) {
            refuse(
                "line {}: the factors do not rise with the sizes of line {}; if those are energies, name them such as "
                "\"6 MV\"",
                row.line, header.line);
        }
    }
}

/// Among `names`, from `first` on.
std::size_t column_of_readings(const std::vector<std::string>& names, std::size_t first, const std::string& wanted) {
    std::vector<std::size_t> found;
    for (std::size_t i = first; i < names.size(); ++i) {
        const bool is_factor = TableHeading(names[i]).has_any({"of", "rof", "scp", "output", "factor"});
        if (wanted.empty() ? is_factor || first + 1 == names.size() : caseless(names[i]) == lower_case(wanted)) {
            found.push_back(i);
        }
    }
    if (found.size() != 1 && !wanted.empty()) refuse("has no column, or several, named \"{}\"", wanted);
    if (found.size() != 1) refuse("has several columns of readings; name them in a header, and give \"column\"");
    const TableHeading name(names[found[0]]);
    if (name.has_any({"sc", "sp", "head", "collimator", "air"})) {
        refuse("the column \"{}\" is only a part of the output in water", trimmed(names[found[0]]));
    }
    return found[0];
}

/// Such as a further jaw or a depth, which would make the field another than it is read as.
bool may_name_setup(const std::string& text) {
    const TableHeading name(text);
    if (name.has_any({"eq", "equiv", "equivalent"})) return false;
    const bool is_bare = std::ranges::all_of(name.numbers(), [](double number) { return number == 1 || number == 2; });
    return is_bare && (name.unit_mm() || axis_named_by(text) || name.has_any({"ssd", "depth", "side"}));
}

/// Gives the name of the column of readings.
std::string read_list(OutputFactorTable& table, const TableRow* header, FactorRows rows, bool has_parted,
                      const std::string& wanted) {
    const std::size_t width = rows[0].cells.size();
    std::vector<std::string> names =
        header == nullptr ? std::vector<std::string>{} : column_names(*header, width - (has_parted ? 1 : 0));
    if (has_parted && !names.empty()) names.insert(names.begin(), "");
    names.resize(width);
    table.is_of_cones = TableHeading(names[0]).has_any({"cone", "cones", "diameter"});
    const auto first_axis = axis_named_by(names[0]);
    const auto second_axis = axis_named_by(names[1]);
    const bool has_two_sides = has_parted || (width > 2 && first_axis && second_axis && first_axis != second_axis);
    const std::size_t column = column_of_readings(names, has_two_sides ? 2 : 1, wanted);
    for (std::size_t i = has_two_sides ? 2 : 1; i < width; ++i) {
        if (i == column || !may_name_setup(names[i])) continue;
        refuse("the column \"{}\" would not be read; keep only the field's sides, as X and Y, and the readings",
               trimmed(names[i]));
    }
    for (const TableRow& row : rows) {
        if (row.cells.size() > width || (row.cells.size() < width && row.is_spaced)) {
            refuse("line {} does not line up with line {}", row.line, rows[0].line);
        }
        if (column >= row.cells.size() || row.cells[column].empty()) continue;
        std::array sides{cell_number(row.cells[0]).value_or(0),
                         cell_number(row.cells[has_two_sides ? 1 : 0]).value_or(0)};
        if ((has_parted ? second_axis : first_axis) == 1) std::swap(sides[0], sides[1]);
        table.outputs.push_back({sides, cell_number(row.cells[column]).value_or(0), row.line});
    }
    return names[column];
}

/// By a title such as "Sp" or "Head scatter factors".
void refuse_partial_outputs(FactorRows words) {
    for (const TableRow& row : words) {
        const TableHeading line(row.text);
        const bool is_spelt_out = line.has_any({"scatter"}) && line.has_any({"head", "collimator", "phantom"});
        const bool is_symbol = line.has_any({"sc", "sp"}) && (line.has_any({"scatter", "factor", "factors"}) ||
                                                              line.has_only({"sc", "sp", "table", "of", "x", "y"}));
        if ((is_spelt_out || is_symbol) && !line.has_any({"total", "scp", "p"}))
            refuse("line {} names only a part of the output in water", row.line);
    }
}

/// Gives the unit of the sizes, if the words state one. A header with other columns may name other beams.
std::optional<double> read_factor_setup(OutputFactorTable& table, ScanSetup& setup, FactorRows words,
                                        bool has_other_columns) {
    std::optional<double> unit_mm;
    for (const TableRow& row : words) {
        const TableHeading line(row.text);
        const bool is_eclipse_key = row.text.starts_with('%') && line.numbers().size() == 1;
        if (is_eclipse_key && line.starts_with("sourcephantomdistance")) {
            setup.ssd_mm = line.numbers()[0];
        } else if (is_eclipse_key && line.starts_with("detectordepth")) {
            setup.depth_mm = line.numbers()[0];
        } else if (line.has_any({"outputfactortable"})) {
            unit_mm = 10;
        } else if (&row != &words.back() || !has_other_columns) {
            setup.read(row.text);
        }
        const bool names_sizes = !line.has_any({"ssd", "depth", "reference", "detector"}) && &words.back() - &row < 2;
        if (names_sizes && line.unit_mm()) unit_mm = line.unit_mm();
    }
    table.setup.ssd_mm = setup.ssd_mm;
    table.depth_mm = setup.depth_mm;
    return unit_mm;
}

}  // namespace

OutputFactorTable parse_output_factor_table(std::string_view text, const OutputFactorLayout& layout) {
    refuse_unless_text(text);
    const std::string start = lower_case(text.substr(0, 8192));
    if (start.find("begin_scan") != std::string::npos || start.find("$sto") != std::string::npos) {
        refuse("holds scans; save the output factors as a table of fields and readings");
    }
    const PartedSides parted(text);
    const std::vector<TableRow> rows = split_table(parted.text);
    const auto matrix = parted.has_parted ? rows.end() : std::ranges::adjacent_find(rows, begins_matrix);
    const auto first = matrix != rows.end() ? matrix + 1 : std::ranges::find_if(rows, is_row_of_numbers);
    if (first == rows.end()) refuse("holds no table of fields and readings");
    const auto end = std::find_if_not(first, rows.end(), is_row_of_numbers);
    const auto has_more = [](const TableRow& row) { return holds_numbers(row) || cell_number(row.cells[0]); };
    if (const auto more = std::find_if(end, rows.end(), has_more); more != rows.end()) {
        refuse("line {} is not a row of numbers; a file may hold one table", end->line);
    }
    if (first != rows.begin() && matrix == rows.end() && cell_number(first[-1].cells[0])) {
        refuse("line {} is not a row of numbers", first[-1].line);
    }

    OutputFactorTable table;
    ScanSetup setup;
    std::optional<double> unit_mm = read_factor_setup(table, setup, {rows.begin(), first}, !layout.column.empty());
    if (matrix != rows.end()) {
        refuse_partial_outputs({rows.begin(), first});
        read_matrix(table, {rows.begin(), first}, {first, end});
    } else {
        const TableRow* const header = first == rows.begin() ? nullptr : &first[-1];
        if (header != nullptr) refuse_partial_outputs({rows.begin(), first - 1});
        setup.read(read_list(table, header, {first, end}, parted.has_parted, layout.column));
    }
    setup.describe_beam(table.setup);
    if (parted.unit_mm) unit_mm = parted.unit_mm;
    if (layout.unit_mm) unit_mm = layout.unit_mm;
    if (!unit_mm) refuse("does not say whether its sizes are in mm or cm; give \"length_unit\"");
    if (table.outputs.empty()) refuse("holds no reading");
    for (TabledOutput& output : table.outputs) {
        for (double& side : output.size_mm) side *= *unit_mm;
    }
    return table;
}

}  // namespace bitdose::clinic
