// The Dynalogs of a Varian Clinac's leaf controller: a file of text for each bank.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/io/logs/log_readers.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::size_t dynalog_header_lines = 6;
constexpr double whole_dose_index = 25000;
constexpr double dynalog_steps_per_mm = 51;  // hundredths of a millimetre, at 0.51 of the way to the isocentre

namespace dynalog_column {
constexpr std::size_t dose_index = 0;  // or, in an arc, the gantry's angle again
constexpr std::size_t is_beam_on = 3;
constexpr std::size_t gantry = 6;  // in tenths of a degree on Varian's own scale, whatever the header says
constexpr std::size_t collimator = 7;
constexpr std::size_t y1 = 8;  // in millimetres, positive when open
constexpr std::size_t y2 = 9;
constexpr std::size_t x1 = 10;
constexpr std::size_t x2 = 11;
constexpr std::size_t carriage = 12;
constexpr std::size_t leaves = 14;  // for each: expected, actual, and its control points before and after
}  // namespace dynalog_column

using DynalogRow = std::vector<double>;

std::optional<std::int32_t> dynalog_number(std::string_view text) {
    text = trimmed(text);
    std::int32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

struct DynalogHeader {
    std::string_view version;
    std::string_view patient;  ///< the last name, the first name and the ID
    std::string_view plan;     ///< its UID and the beam's number, or else the name of a file
    std::string_view tolerance;
    std::string_view leaf_count;
    std::string_view scale;
};

DynalogHeader take_dynalog_header(std::string_view& text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    const auto line = [&] { return trimmed(take_until(text, "\n")); };
    return {.version = line(),
            .patient = line(),
            .plan = line(),
            .tolerance = line(),
            .leaf_count = line(),
            .scale = line()};
}

struct DynalogBank {
    DynalogHeader header;
    std::size_t leaf_count = 0;
    std::vector<DynalogRow> rows;

    explicit DynalogBank(std::string_view text) {
        if (!is_dynalog(text)) refuse("is not a Dynalog");
        header = take_dynalog_header(text);
        if (header.version != "B") refuse("is a Dynalog of version {}; version B is read", header.version);
        const std::int32_t count = dynalog_number(header.leaf_count).value_or(0);
        if (count < 1 || count > 256) refuse("is damaged: it has {} leaves", count);
        leaf_count = static_cast<std::size_t>(count);
        for (std::size_t line = dynalog_header_lines + 1; !text.empty(); ++line) {
            if (const std::string_view row = trimmed(take_until(text, "\n")); !row.empty()) add_row(row, line);
        }
    }

    void add_row(std::string_view text, std::size_t line) {
        const std::size_t count = dynalog_column::leaves + 4 * leaf_count;
        DynalogRow& row = rows.emplace_back();
        while (!text.empty() && row.size() <= count) {
            const std::optional<std::int32_t> number = dynalog_number(take_until(text, ","));
            if (!number) refuse("is damaged: line {} holds what is no whole number", line);
            row.push_back(*number);
        }
        if (row.size() != count) refuse("is cut short or damaged: line {} does not hold {} numbers", line, count);
    }

    /// Positive when open.
    [[nodiscard]] double leaf_mm(std::size_t row, std::size_t leaf, bool is_actual) const {
        return rows[row][dynalog_column::leaves + 4 * leaf + (is_actual ? 1 : 0)] / dynalog_steps_per_mm;
    }

    /// By least squares, in rows; nothing if no leaf moves at a speed that it can follow.
    [[nodiscard]] std::optional<double> lateness() const {
        double products = 0;
        double squares = 0;
        for (std::size_t row = 1; row < rows.size(); ++row) {
            for (std::size_t leaf = 0; leaf < leaf_count && rows[row][dynalog_column::is_beam_on] == 1; ++leaf) {
                const double step_mm = leaf_mm(row, leaf, false) - leaf_mm(row - 1, leaf, false);
                if (std::abs(step_mm) > longest_followed_step_mm) continue;
                products += step_mm * (leaf_mm(row, leaf, false) - leaf_mm(row, leaf, true));
                squares += step_mm * step_mm;
            }
        }
        return squares > 0 ? std::optional(products / squares) : std::nullopt;
    }
};

void check_banks_are_of_one_beam(const DynalogBank& a, const DynalogBank& b) {
    const auto is_same_moment = [](const DynalogRow& one, const DynalogRow& other) {
        return std::equal(one.begin(), one.begin() + dynalog_column::carriage, other.begin());
    };
    if (a.rows.size() != b.rows.size())
        refuse("has {} rows, and bank B's file {}: one is cut short, or of another beam", a.rows.size(), b.rows.size());
    if (a.header.plan != b.header.plan || a.leaf_count != b.leaf_count ||
        !std::ranges::equal(a.rows, b.rows, is_same_moment))
        refuse("is of another delivery than bank B's file");
}

LogPose dynalog_pose(const DynalogBank& a, const DynalogBank& b, std::size_t index, bool is_actual) {
    using namespace dynalog_column;
    const DynalogRow& row = a.rows[index];
    LogPose pose{180 - row[gantry] / 10,
                 180 - row[collimator] / 10,
                 not_logged,
                 not_logged,
                 -row[x1],
                 row[x2],
                 -row[y1],
                 row[y2]};
    for (std::size_t leaf = 0; leaf < b.leaf_count; ++leaf) pose.push_back(-b.leaf_mm(index, leaf, is_actual));
    for (std::size_t leaf = 0; leaf < a.leaf_count; ++leaf) pose.push_back(a.leaf_mm(index, leaf, is_actual));
    return pose;
}

LoggedRun dynalog_run(const DynalogBank& a, const DynalogBank& b) {
    using namespace dynalog_column;
    const bool is_arc = std::ranges::all_of(a.rows, [](const DynalogRow& row) {
        return row[dose_index] <= 3610 && std::abs(std::remainder(row[dose_index] - row[gantry], 3600.0)) <= 10;
    });
    LoggedRun run{.measure = is_arc ? LoggedRun::Measure::gantry_deg : LoggedRun::Measure::share, .samples = {}};
    for (std::size_t index = 0; index < a.rows.size(); ++index) {
        const double value = a.rows[index][dose_index];
        const double before = a.rows[index - (index == 0 ? 0 : 1)][dose_index];
        if (!is_arc && (value < before || value < 0 || value > 1.3 * whole_dose_index))
            refuse("is damaged: its dose index goes from {} to {}", before, value);
        const double turned_deg =
            index == 0 ? 0 : run.samples.back().given + std::abs(std::remainder(value - before, 3600.0)) / 10;
        const double progress = is_arc ? 180 - value / 10 : value / whole_dose_index;
        run.samples.push_back({progress, is_arc ? turned_deg : progress, a.rows[index][is_beam_on] == 1,
                               dynalog_pose(a, b, index, true), dynalog_pose(a, b, index, false)});
    }
    return run;
}

}  // namespace

bool is_dynalog(std::string_view start) {
    const DynalogHeader header = take_dynalog_header(start);
    return header.version.size() == 1 && header.version[0] >= 'A' && header.version[0] <= 'Z' &&
           dynalog_number(header.tolerance) && dynalog_number(header.leaf_count) && dynalog_number(header.scale);
}

std::string dynalog_plan_uid(std::string_view start) {
    std::string_view plan = take_dynalog_header(start).plan;
    const std::string_view uid = trimmed(take_until(plan, ","));
    const bool is_uid =
        std::ranges::count(uid, '.') >= 2 && uid.find_first_not_of("0123456789.") == std::string_view::npos;
    return is_uid ? std::string(uid) : "";
}

DeliveryLog read_dynalog(std::string_view bank_a, std::string_view bank_b) {
    const DynalogBank a(bank_a);
    const DynalogBank b = within("bank B's file", [&] { return DynalogBank(bank_b); });
    check_banks_are_of_one_beam(a, b);
    if (a.rows.empty()) refuse("is cut short: it has no rows");
    // The controller's own table turns each edge into a tip, with the radius of a Millennium's ends or an HD120's.
    DeliveryLog log{.format = LogFormat::dynalog,
                    .runs = {dynalog_run(a, b)},
                    .readings = {{.tip_radius_mm = 80}, {.tip_radius_mm = 160}, {.tip_radius_mm = 0}},
                    .jaw_step_mm = 1};
    // The leaves follow the monitor about one row late (Zygmanski et al., Med. Phys. 30, 2687). Only what both banks
    // show is put down to that.
    const double late_a = a.lateness().value_or(b.lateness().value_or(0));
    log.late_samples = std::clamp(std::min(late_a, b.lateness().value_or(late_a)), 0.0, 1.5);
    log.plan_uid = dynalog_plan_uid(bank_a);
    const std::string_view plan = a.header.plan;
    if (!log.plan_uid.empty()) log.runs.front().beam_number = dynalog_number(plan.substr(plan.find(',') + 1));
    const std::string_view patient = a.header.patient;
    if (std::ranges::count(patient, ',') >= 2) log.patient_id = trimmed(patient.substr(patient.rfind(',') + 1));
    finish_runs(log);
    return log;
}

}  // namespace bitdose::clinic
