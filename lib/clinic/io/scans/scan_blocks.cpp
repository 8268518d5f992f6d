#include "clinic/io/scans/scan_blocks.hpp"

#include <algorithm>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/io/text/fortran_text.hpp"
#include "clinic/io/text/table.hpp"

namespace bitdose::clinic {
namespace {

std::vector<double> numbers_in_scan_line(std::string_view text) {
    constexpr std::string_view separators = " \t*x";
    constexpr std::size_t most_columns = 16;
    std::vector<double> numbers;
    while (!text.empty()) {
        const std::string_view word = take_until(text, separators);
        if (word.empty()) continue;
        const std::optional<double> number = cell_number(word);
        if (!number) refuse("\"{}\" is not a number", word.substr(0, 40));
        if (numbers.size() == most_columns) refuse("holds more than {} numbers", most_columns);
        numbers.push_back(*number);
    }
    return numbers;
}

void add_scan_row(ScanBlock& block, std::string_view text) {
    std::vector<double> row = numbers_in_scan_line(text);
    if (row.size() < 2) refuse("expected a position and a reading");
    if (!block.rows.empty() && row.size() != block.rows[0].size()) {
        refuse("holds {} numbers, but the lines before it hold {}", row.size(), block.rows[0].size());
    }
    if (block.rows.size() == max_scan_points) refuse("the scan passes the limit of {} points", max_scan_points);
    block.rows.push_back(std::move(row));
}

class ScanBlockReader {
public:
    explicit ScanBlockReader(const ScanFormat& format) : format_(format) {}

    void read(const ScanLine& line) {
        if (line.role == ScanLine::Role::begin && !block_.rows.empty()) refuse("the scan before this has no end");
        if (line.role == ScanLine::Role::key) block_.keys[std::string(line.text)] = line.value;
        if (line.role == ScanLine::Role::row) add_scan_row(block_, line.text);
        if (line.role == ScanLine::Role::end && is_open_) close();
        is_open_ = line.role == ScanLine::Role::begin || line.role == ScanLine::Role::row ||
                   (is_open_ && line.role != ScanLine::Role::end);
    }

    std::vector<FileScan> finish() {
        if (is_open_) refuse("ends within scan {}: it is cut short", scans_.size() + 1);
        if (scans_.empty()) refuse("holds no scan");
        if (static_cast<double>(scans_.size()) < promised_) {
            refuse("promises {} scans, but holds {}: it is cut short", promised_, scans_.size());
        }
        return std::move(scans_);
    }

private:
    void close() {
        if (scans_.size() == max_scans) refuse("the file passes the limit of {} scans", max_scans);
        if (scans_.empty()) promised_ = block_.number(format_.count_key).value_or(0);
        scans_.push_back(within(fmt::format("scan {}", scans_.size() + 1), [&] { return format_.convert(block_); }));
        block_ = {};
    }

    const ScanFormat& format_;
    ScanBlock block_;
    bool is_open_ = false;
    double promised_ = 0;
    std::vector<FileScan> scans_;
};

}  // namespace

std::string ScanBlock::text(std::string_view key) const {
    const auto found = keys.find(key);
    return found == keys.end() ? std::string() : found->second;
}

std::vector<double> ScanBlock::numbers(std::string_view key) const {
    return within(key, [&] { return numbers_in_scan_line(text(key)); });
}

std::optional<double> ScanBlock::number(std::string_view key) const {
    const std::vector<double> all = numbers(key);
    if (all.size() > 1) refuse("{}: expected one number", key);
    return all.empty() ? std::nullopt : std::optional(all[0]);
}

std::optional<std::array<double, 2>> ScanBlock::sides(std::string_view key) const {
    const std::vector<double> all = numbers(key);
    if (all.size() > 2) refuse("{}: expected one number or two", key);
    return all.empty() ? std::nullopt : std::optional(std::array{all.front(), all.back()});
}

void ScanBlock::check_row_count(std::string_view key) const {
    const double promised = number(key).value_or(0);
    if (static_cast<double>(rows.size()) < promised) {
        refuse("{}: promises {} points, but there are {}", key, promised, rows.size());
    }
}

ScanLine key_line(std::string_view line, std::string_view separators) {
    const std::string_view key = take_until(line, separators);
    return {ScanLine::Role::key, trimmed(key), trimmed(line)};
}

std::vector<FileScan> parse_scan_blocks(std::string_view text, const ScanFormat& format) {
    ScanBlockReader reader(format);
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string line = caseless(take_line(text));
        if (!line.empty()) within(fmt::format("line {}", number), [&] { reader.read(format.classify(line)); });
    }
    return reader.finish();
}

}  // namespace bitdose::clinic
