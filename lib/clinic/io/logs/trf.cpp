// Elekta's treatment record files. docs/methods/plan-check.md credits the sources of the layout.
#include <algorithm>
#include <cmath>
#include <map>

#include "clinic/base/text.hpp"
#include "clinic/io/logs/log_bytes.hpp"
#include "clinic/io/logs/log_readers.hpp"

namespace bitdose::clinic {
namespace {

/// A column is named by an item and one of its parts.
using TrfColumn = std::pair<int, int>;

namespace trf_item {
constexpr TrfColumn state{2543, 111};
constexpr TrfColumn wedge{2541, 111};
constexpr TrfColumn step_dose{2238, 111};  // in tenths of a monitor unit, from 0 in each segment
constexpr TrfColumn raw_dose{2162, 101};   // likewise in 64ths, and in 16 bits
constexpr int gantry = 2224;               // in tenths, as are all positions but the couch's
constexpr int collimator = 2225;
constexpr int couch = 2226;
constexpr int y2_jaw = 2060;  // Elekta's X1, like the next positive when open
constexpr int y1_jaw = 2061;
constexpr int x1_leaves = 2380;  // Elekta's Y2; these two are coordinates, and begin on the side of +Y
constexpr int x2_leaves = 2460;
constexpr int most_leaves = 80;
constexpr int actual = 129;
constexpr int error = 220;  // the aim less the actual value
}  // namespace trf_item

std::string_view next_trf_text(LogBytes& bytes) { return bytes.take(bytes.next<std::uint8_t>()); }

class TrfTable {
public:
    explicit TrfTable(std::string_view file) {
        LogBytes bytes(file);
        for (int text = 0; text < 4; ++text) next_trf_text(bytes);  // the time, its zone, the field and the machine
        bytes.take(sizeof(double));                                 // the monitor units that were set
        const auto version = bytes.next<std::int32_t>();
        if (version < 1 || version > 4) refuse("is a TRF of version {}; versions 1 to 4 are read", version);
        value_bytes_ = version < 4 ? 2 : 4;
        const std::size_t count = bytes.count("the number of items", 1, 10'000);
        row_bytes_ = version == 1 ? 0 : 8;  // a clock
        for (std::size_t column = 0; column < count; ++column, row_bytes_ += value_bytes_) {
            const int item = bytes.next<std::int16_t>();
            offsets_.emplace(TrfColumn{item, bytes.next<std::int16_t>()}, row_bytes_);
        }
        rows_ = bytes.take(bytes.left());
        if (rows_.empty() || rows_.size() % row_bytes_ != 0) refuse("is cut short or damaged: it ends within a sample");
        while (pairs_ < trf_item::most_leaves && has({trf_item::x1_leaves + pairs_, trf_item::actual})) ++pairs_;
        if (pairs_ == 0) refuse("holds no leaves");
    }

    [[nodiscard]] std::size_t row_count() const { return rows_.size() / row_bytes_; }
    [[nodiscard]] int pairs() const { return pairs_; }
    [[nodiscard]] bool has(TrfColumn column) const { return offsets_.contains(column); }

    [[nodiscard]] double at(std::size_t row, TrfColumn column) const {
        const auto offset = offsets_.find(column);
        if (offset == offsets_.end()) refuse("lacks part {} of item {}", column.second, column.first);
        LogBytes bytes(rows_.substr(row * row_bytes_ + offset->second));
        return value_bytes_ == 2 ? bytes.next<std::int16_t>() : bytes.next<std::int32_t>();
    }

    /// The finer count serves where it agrees with the other.
    [[nodiscard]] double monitor_units(std::size_t row) const {
        double tenths = at(row, trf_item::step_dose);
        if (tenths < 0 && value_bytes_ == 2) tenths += 65536;
        if (!has(trf_item::raw_dose)) return tenths / 10;
        const double beyond = std::remainder(at(row, trf_item::raw_dose) / 64 - tenths / 10, 1024.0);
        return tenths / 10 + (std::abs(beyond) < 0.11 ? beyond : 0);
    }

    [[nodiscard]] LogPose pose(std::size_t row, bool is_actual) const {
        using namespace trf_item;
        const auto whole = [&](int item) {
            return at(row, {item, actual}) + (is_actual || !has({item, error}) ? 0 : at(row, {item, error}));
        };
        const double couch_deg = has({couch, actual}) ? whole(couch) : not_logged;
        constexpr double wedge_in = 1;
        const double wedge_share = has(wedge) ? static_cast<double>(at(row, wedge) == wedge_in) : not_logged;
        LogPose pose{whole(gantry) / 10, whole(collimator) / 10, couch_deg,         wedge_share, not_logged,
                     not_logged,         -whole(y1_jaw) / 10,    whole(y2_jaw) / 10};
        for (const int first : {x1_leaves, x2_leaves}) {
            for (int leaf = pairs_ - 1; leaf >= 0; --leaf) pose.push_back(whole(first + leaf) / 10);
        }
        return pose;
    }

private:
    std::map<TrfColumn, std::size_t> offsets_;
    std::size_t value_bytes_ = 0;
    std::size_t row_bytes_ = 0;
    std::string_view rows_;
    int pairs_ = 0;
};

}  // namespace

/// It begins with "19/05/13 00:14:58 Z" and "+10:00", each after its length.
std::optional<LogTime> trf_time(std::string_view start) {
    if (start.size() < 27 || start[0] != 19 || start[19] != 'Z' || start[20] != 6) return std::nullopt;
    std::string digits = "20";
    for (std::size_t place = 1; place < 19; place += 3) digits += start.substr(place, 2);
    const std::optional<LogTime> time = log_time_of(digits);
    const auto zone = log_time_of(fmt::format("19700101{}{}00", start.substr(22, 2), start.substr(25, 2)));
    if (!time || !zone) return std::nullopt;
    return *time + (start[21] == '-' ? -1 : 1) * zone->time_since_epoch();
}

DeliveryLog read_trf(std::string_view bytes) {
    constexpr double radiation_on = 42;
    constexpr double least_restart_mu = 0.15;
    DeliveryLog log{.format = LogFormat::trf, .time = trf_time(bytes)};
    if (!log.time) refuse("is not a TRF");
    const TrfTable table(bytes);
    double before_mu = 0;
    for (std::size_t row = 0; row < table.row_count(); ++row) {
        const double now_mu = table.monitor_units(row);
        const bool is_on = table.at(row, trf_item::state) == radiation_on;
        const bool restarts = row == 0 || now_mu < before_mu - least_restart_mu;
        const double next_mu = row + 1 < table.row_count() ? table.monitor_units(row + 1) : now_mu;
        if (restarts) log.runs.emplace_back();
        std::vector<LogSample>& samples = log.runs.back().samples;
        const double given_mu = restarts ? now_mu : std::max(now_mu, before_mu);
        // While the machine moves to its next segment, its aims jump and it has no dose to account for.
        if (given_mu > (restarts ? 0 : before_mu) || next_mu > given_mu)
            samples.push_back({given_mu, given_mu, is_on, table.pose(row, true), table.pose(row, false)});
        before_mu = given_mu;
    }
    for (int pair = 0; table.pairs() % 40 == 0 && pair <= table.pairs(); ++pair)
        log.leaf_boundaries_mm.push_back(400.0 * pair / table.pairs() - 200);
    finish_runs(log);
    return log;
}

}  // namespace bitdose::clinic
