// Varian's trajectory logs, of TrueBeam, Halcyon and Ethos. docs/methods/plan-check.md credits the sources of the
// layout.
#include <algorithm>
#include <cmath>
#include <map>

#include "clinic/base/text.hpp"
#include "clinic/io/logs/log_bytes.hpp"
#include "clinic/io/logs/log_readers.hpp"

namespace bitdose::clinic {
namespace {

namespace varian_axis {
constexpr std::int32_t collimator = 0;
constexpr std::int32_t gantry = 1;
constexpr std::int32_t y1 = 2;
constexpr std::int32_t y2 = 3;
constexpr std::int32_t x1 = 4;
constexpr std::int32_t x2 = 5;
constexpr std::int32_t couch = 9;
constexpr std::int32_t monitor_units = 40;
constexpr std::int32_t hold = 41;
constexpr std::int32_t control_point = 42;
constexpr std::int32_t leaves = 50;  // two carriages, bank A, and then bank B
}  // namespace varian_axis

constexpr std::size_t halcyon_pairs = 57;

struct Subbeam {
    double control_point = 0;  ///< after which it begins
    double mu_before = 0;      ///< planned, of all before it
    std::string name;
};

struct TrajectoryHeader {
    std::map<std::int32_t, std::size_t> places;  ///< of each axis's first value in a sample
    std::size_t value_count = 0;
    std::size_t pairs = 0;
    bool is_iec = false;  ///< else the angles are on Varian's own scale
    std::size_t sample_count = 0;
    std::int32_t leaf_model = 0;
    std::string metadata;
    std::vector<Subbeam> subbeams;
};

std::string_view up_to_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

void read_trajectory_axes(TrajectoryHeader& header, LogBytes& bytes) {
    std::vector<std::int32_t> axes(bytes.count("the number of axes", 1, 100));
    for (std::int32_t& axis : axes) axis = bytes.next<std::int32_t>();
    for (const std::int32_t axis : axes) {
        const std::size_t count = bytes.count("an axis's number of values", 1, 514);
        if (!header.places.emplace(axis, header.value_count).second) refuse("is damaged: it has axis {} twice", axis);
        header.value_count += count;
        if (axis != varian_axis::leaves) continue;
        if (count % 2 != 0) refuse("is damaged: it has {} leaves and carriages", count);
        header.pairs = count / 2 - 1;
    }
    for (const std::int32_t axis :
         {varian_axis::collimator, varian_axis::gantry, varian_axis::monitor_units, varian_axis::leaves}) {
        if (!header.places.contains(axis)) refuse("lacks axis {}", axis);
    }
}

std::vector<Subbeam> read_subbeams(LogBytes& bytes, std::size_t count, std::size_t name_bytes) {
    std::vector<Subbeam> subbeams;
    double monitor_units = 0;
    for (std::size_t i = 0; i < count; ++i) {
        Subbeam& subbeam =
            subbeams.emplace_back(Subbeam{static_cast<double>(bytes.next<std::int32_t>()), monitor_units, {}});
        monitor_units += bytes.next<float>();
        bytes.take(8);  // its time and its number
        subbeam.name = up_to_nul(bytes.take(name_bytes));
        // The name is in UTF-7, which spells an underscore so.
        for (std::size_t at = 0; (at = subbeam.name.find("+AF8-", at)) != std::string::npos;)
            subbeam.name.replace(at, 5, "_");
        bytes.take(32);
    }
    subbeams.resize(std::max<std::size_t>(count, 1));
    return subbeams;
}

TrajectoryHeader read_trajectory_header(LogBytes& bytes) {
    const std::size_t size = bytes.left();
    bytes.take(16);
    const std::string version = decoded_text(std::string(up_to_nul(bytes.take(16))));
    const double number = parse_number(trimmed(version)).value_or(0);
    if (number < 2 || number >= 6) refuse("is a trajectory log of version \"{}\"; versions 2 to 5 are read", version);
    const std::size_t header_bytes = bytes.count("the header's size", 1024, 65536);
    bytes.take(4);  // the time between samples
    TrajectoryHeader header;
    read_trajectory_axes(header, bytes);
    header.is_iec = bytes.count("the scale", 1, 3) == 2;
    const std::size_t subbeam_count = bytes.count("the number of subbeams", 0, 1000);
    if (bytes.next<std::int32_t>() != 0) refuse("does not hold the whole delivery: the machine marked it as truncated");
    header.sample_count = bytes.count("the number of samples", 0, 10'000'000);
    header.leaf_model = bytes.next<std::int32_t>();
    const std::string_view rest = bytes.take(header_bytes - (size - bytes.left()));
    if (number >= 4) header.metadata = rest;
    header.subbeams = read_subbeams(bytes, subbeam_count, number < 3 ? 32 : 512);
    return header;
}

/// One sample's values: all those that were expected, or the actual ones.
class TrajectoryValues {
public:
    TrajectoryValues(const TrajectoryHeader& header, std::string_view sample, bool is_actual)
        : header_(header), sample_(sample.substr(is_actual ? sizeof(float) : 0)) {}

    /// The greatest float stands for no value.
    [[nodiscard]] double of(std::int32_t axis, std::size_t index = 0) const {
        const auto place = header_.places.find(axis);
        if (place == header_.places.end()) return not_logged;
        const double value = LogBytes(sample_.substr(2 * sizeof(float) * (place->second + index))).next<float>();
        return std::abs(value) < 1e38 ? value : not_logged;
    }

    /// Lengths are in centimetres, and positive when open.
    [[nodiscard]] LogPose pose() const {
        using namespace varian_axis;
        const auto angle_deg = [&](std::int32_t axis) { return header_.is_iec ? of(axis) : 180 - of(axis); };
        LogPose pose{angle_deg(gantry), angle_deg(collimator), angle_deg(couch), not_logged,
                     -10 * of(x1),      10 * of(x2),           -10 * of(y1),     10 * of(y2)};
        for (std::size_t pair = 0; pair < header_.pairs; ++pair)
            pose.push_back(-10 * of(leaves, 2 + header_.pairs + pair));
        for (std::size_t pair = 0; pair < header_.pairs; ++pair) pose.push_back(10 * of(leaves, 2 + pair));
        return pose;
    }

private:
    const TrajectoryHeader& header_;
    std::string_view sample_;
};

/// The subbeam that is being given, at a sample whose expected monitor units have risen to `expected_mu`.
std::size_t subbeam_at(const std::vector<Subbeam>& subbeams, double control_point, double expected_mu) {
    std::size_t index = 0;
    for (; index + 1 < subbeams.size(); ++index) {
        const Subbeam& next = subbeams[index + 1];
        const bool is_told = control_point > 0 && control_point != next.control_point &&
                             next.control_point > subbeams[index].control_point;
        if (!(is_told ? control_point > next.control_point : expected_mu > next.mu_before + 0.01)) break;
    }
    return index;
}

/// Monitor units and control points run on from one subbeam to the next.
std::vector<LoggedRun> read_trajectory_runs(const TrajectoryHeader& header, LogBytes& bytes) {
    constexpr double held = 2;  // in the dose servo's other states, the beam is on
    constexpr double least_restart_mu = 0.05;
    std::vector<LoggedRun> runs;
    std::size_t subbeam = 0;
    double base_mu = 0;
    LogSample last;
    const auto begin_run = [&] { runs.push_back({.samples = {}, .beam_name = header.subbeams[subbeam].name}); };
    const auto add = [&](LogSample sample) {
        std::vector<LogSample>& samples = runs.back().samples;
        sample.progress -= base_mu;
        if (!samples.empty()) sample.given = std::max(sample.given, samples.back().given);
        samples.push_back(std::move(sample));
    };
    for (std::size_t i = 0; i < header.sample_count; ++i) {
        const std::string_view values = bytes.take(2 * sizeof(float) * header.value_count);
        const TrajectoryValues expected(header, values, false);
        const TrajectoryValues actual(header, values, true);
        const LogSample sample{expected.of(varian_axis::monitor_units), actual.of(varian_axis::monitor_units),
                               actual.of(varian_axis::hold) != held, actual.pose(), expected.pose()};
        const std::size_t now = subbeam_at(header.subbeams, expected.of(varian_axis::control_point), sample.progress);
        if (i == 0 || sample.given < last.given - least_restart_mu) {
            base_mu = 0;
            begin_run();
        } else if (sample.progress > last.progress && now != subbeam) {
            subbeam = now;
            const double before_mu = header.subbeams[subbeam].mu_before;
            base_mu = last.progress > before_mu + least_restart_mu ? before_mu : last.progress;
            begin_run();
            last.is_on = false;
            add(last);
        }
        add(sample);
        last = sample;
    }
    return runs;
}

/// Of a line "key: value"; or empty.
std::string stated_in(std::string_view text, std::string_view key) {
    const std::size_t at = text.find(key);
    if (at == std::string_view::npos) return {};
    text.remove_prefix(at + key.size());
    text = trimmed(take_until(text, std::string_view("\r\n\0", 3)));
    return text.starts_with(':') ? decoded_text(std::string(trimmed(text.substr(1)))) : "";
}

/// An energy is such as "6x", "10xFFF" or "9e". It and the beam's number are those of just one subbeam.
void take_metadata(DeliveryLog& log, std::string_view text, const TrajectoryHeader& header) {
    log.plan_uid = trajectory_plan_uid(text);
    log.patient_id = stated_in(text, "Patient ID");
    if (header.subbeams.size() > 1) return;
    const std::string energy = lower_case(stated_in(text, "Energy"));
    const std::size_t letter = energy.find_first_of("xe");
    const std::optional<double> number = parse_number(stated_in(text, "Beam Number"));
    for (LoggedRun& run : log.runs) {
        if (number && std::abs(*number) < 1e9) run.beam_number = static_cast<std::int32_t>(*number);
        if (letter == std::string::npos) continue;
        run.nominal_energy = parse_number(trimmed(std::string_view(energy).substr(0, letter)));
        if (!run.nominal_energy) continue;
        run.radiation = energy[letter] == 'x' ? Radiation::photon : Radiation::electron;
        if (header.pairs != halcyon_pairs) run.is_filter_free = energy.find("fff") != std::string::npos;
    }
}

/// Of the Millennium and the HD120, whose inner leaves are half as wide as the outer.
std::vector<double> varian_boundaries_mm(const TrajectoryHeader& header) {
    if (header.pairs != 60 || (header.leaf_model != 2 && header.leaf_model != 3)) return {};
    const bool is_millennium = header.leaf_model == 2;
    const std::size_t outer = is_millennium ? 10 : 14;
    const double outer_mm = is_millennium ? 10 : 5;
    std::vector<double> boundaries_mm{is_millennium ? -200.0 : -110.0};
    for (std::size_t pair = 0; pair < header.pairs; ++pair) {
        const bool is_outer = pair < outer || pair >= header.pairs - outer;
        boundaries_mm.push_back(boundaries_mm.back() + (is_outer ? outer_mm : outer_mm / 2));
    }
    return boundaries_mm;
}

/// Varian's specification gives neither the order of a Halcyon's two layers, nor the signs of its modified IEC scale.
std::vector<LogReading> trajectory_readings(const TrajectoryHeader& header) {
    std::vector<LogReading> readings{{}};
    const auto also = [&](const auto& change) {
        for (LogReading reading : std::vector(readings)) {
            change(reading);
            readings.push_back(reading);
        }
    };
    if (header.pairs == halcyon_pairs) also([](LogReading& reading) { reading.moved_pairs = 29; });
    if (header.is_iec) {
        also([](LogReading& reading) { reading.has_signed_sides = true; });
        also([](LogReading& reading) { reading.mirrors_couch = true; });
    }
    return readings;
}

/// CRC-16/CCITT-FALSE.
std::uint16_t trajectory_checksum(std::string_view bytes) {
    unsigned sum = 0xffff;
    for (const char byte : bytes) {
        unsigned top = (sum >> 8U) ^ static_cast<unsigned char>(byte);
        top ^= top >> 4U;
        sum = ((sum << 8U) ^ (top << 12U) ^ (top << 5U) ^ top) & 0xffffU;
    }
    return static_cast<std::uint16_t>(sum);
}

}  // namespace

bool is_trajectory_log(std::string_view start) { return start.starts_with("VOSTL") && !start.starts_with("VOSTLC"); }

bool is_trajectory_text(std::string_view start) {
    return start.find("Patient ID") < 4 && start.find("Plan UID") != std::string_view::npos;
}

std::string trajectory_plan_uid(std::string_view start) { return stated_in(start, "Plan UID"); }

DeliveryLog read_trajectory_log(std::string_view bytes, std::string_view text) {
    if (!is_trajectory_log(bytes)) refuse("is not a trajectory log");
    LogBytes rest(bytes);
    const TrajectoryHeader header = read_trajectory_header(rest);
    const std::size_t needed = 2 * sizeof(float) * header.value_count * header.sample_count + sizeof(std::uint16_t);
    if (rest.left() != needed) {
        refuse("is {}: its {} samples need {} bytes, and it has {}", rest.left() < needed ? "cut short" : "damaged",
               header.sample_count, needed, rest.left());
    }
    DeliveryLog log{.format = LogFormat::trajectory,
                    .runs = read_trajectory_runs(header, rest),
                    .readings = trajectory_readings(header),
                    .leaf_boundaries_mm = varian_boundaries_mm(header)};
    // Tools that take out the patient's ID leave the checksum as it was.
    if (rest.next<std::uint16_t>() != trajectory_checksum(bytes.substr(0, bytes.size() - sizeof(std::uint16_t))))
        log.warnings.emplace_back("a trajectory log's checksum is wrong: it was changed after the machine wrote it");
    take_metadata(log, trajectory_plan_uid(header.metadata).empty() && !text.empty() ? text : header.metadata, header);
    finish_runs(log);
    return log;
}

}  // namespace bitdose::clinic
