#include "clinic/io/mc/iaea_phase_space.hpp"

#include <map>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/io/text/fortran_text.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::array<std::string_view, 5> iaea_count_keys{"PHOTONS", "ELECTRONS", "POSITRONS", "NEUTRONS", "PROTONS"};
constexpr std::uint64_t most_iaea_extras = 100;
constexpr std::uint64_t extra_float_z_last = 3;
constexpr std::uint64_t extra_long_new_histories = 1;
constexpr std::uint64_t extra_long_latch = 2;

/// The words under each "$KEY:", less comments.
class IaeaSections {
public:
    explicit IaeaSections(std::string_view text) {
        std::vector<std::string_view>* words = nullptr;
        while (!text.empty()) {
            std::string_view line = trimmed(take_line(text));
            line = line.substr(0, std::min(line.find("//"), line.find("/*")));
            if (const std::size_t colon = line.find(':'); line.starts_with('$') && colon != std::string_view::npos) {
                words = &sections_[caseless(line.substr(1, colon - 1))];
                line.remove_prefix(colon + 1);
            }
            for (auto word = take_word(line); words != nullptr && !word.empty(); word = take_word(line)) {
                words->push_back(word);
            }
        }
    }

    [[nodiscard]] std::span<const std::string_view> words(std::string_view key) const {
        const auto found = sections_.find(lower_case(key));
        return found == sections_.end() ? std::span<const std::string_view>() : found->second;
    }

    [[nodiscard]] bool has(std::string_view key) const { return !words(key).empty(); }

    [[nodiscard]] double number(std::string_view key, std::size_t index = 0) const {
        const auto found = words(key);
        if (index >= found.size()) refuse("${}: {}", key, found.empty() ? "is missing" : "has too few values");
        const auto value = fortran_number(found[index]);
        if (!value) refuse("${}: expected a number, not \"{:.40}\"", key, found[index]);
        return *value;
    }

    [[nodiscard]] std::uint64_t whole(std::string_view key, std::size_t index = 0,
                                      std::uint64_t most = std::uint64_t{1} << 53U) const {
        const double value = number(key, index);
        if (value < 0 || value > static_cast<double>(most) || value != std::floor(value)) {
            refuse("${}: expected a whole number up to {}, not {}", key, most, value);
        }
        return static_cast<std::uint64_t>(value);
    }

private:
    std::map<std::string, std::vector<std::string_view>> sections_;
};

/// A record is a type's byte, the energy, those of x, y, z, u, v and the weight that are not constant, then extra
/// floats and extra 32-bit integers. The type's sign is that of w, and the energy's marks a new history.
struct IaeaLayout {
    enum Quantity : std::uint8_t { x, y, z, u, v, w, weight, quantity_count };

    explicit IaeaLayout(const IaeaSections& sections) {
        constexpr std::string_view key = "RECORD_CONTENTS";
        std::size_t constant_count = 0;
        for (std::size_t i = 0; i < quantity_count; ++i) {
            if (sections.whole(key, i, 1) == 0) {
                constants[i] = static_cast<float>(sections.number("RECORD_CONSTANT", constant_count++));
            } else if (i != w) {
                offsets[i] = std::exchange(bytes, bytes + 4);
            }
        }
        const std::uint64_t floats = sections.whole(key, quantity_count, most_iaea_extras);
        const std::uint64_t longs = sections.whole(key, quantity_count + 1, most_iaea_extras);
        for (std::size_t i = 0; i < floats + longs; ++i, bytes += 4) {
            const std::size_t index = quantity_count + 2 + i;
            const std::uint64_t kind = index < sections.words(key).size() ? sections.whole(key, index) : 0;
            if (i < floats && kind == extra_float_z_last) {
                z_last = bytes;
            } else if (i >= floats && kind == extra_long_latch) {
                latch = bytes;
            } else {
                if (i >= floats && kind == extra_long_new_histories) new_histories = bytes;
                ++other_extras;
            }
        }
        const std::uint64_t order = sections.has("BYTE_ORDER") ? sections.whole("BYTE_ORDER") : 1234;
        if (order != 1234 && order != 4321) refuse("$BYTE_ORDER: expected 1234 or 4321, not {}", order);
        is_swapped = order == 4321;
    }

    StoredParticle operator()(const char* record) const {
        const auto real = [&](std::size_t offset) { return value_from_bytes<float>(record + offset, is_swapped); };
        const auto word = [&](std::size_t offset) {
            return value_from_bytes<std::uint32_t>(record + offset, is_swapped);
        };
        const auto value = [&](Quantity name) { return offsets[name] != 0 ? real(offsets[name]) : *constants[name]; };
        const int type = value_from_bytes<std::int8_t>(record, false);  // NOLINT(bugprone-signed-char-misuse)
        if (type == 0 || std::abs(type) > 5) refuse("{} is not a type of particle", type);

        StoredParticle particle;
        particle.type = static_cast<StoredType>(std::abs(type) - 1);
        particle.begins_history = std::signbit(real(1)) || (new_histories != 0 && word(new_histories) != 0);
        particle.kinetic_mev = std::abs(real(1));
        particle.position_cm = {value(x), value(y), value(z)};
        particle.direction = {value(u), value(v),
                              constants[w] ? *constants[w] : third_cosine(value(u), value(v), type < 0)};
        particle.weight = value(weight);
        if (latch != 0) particle.latch = word(latch) & ~(3U << 29U);
        if (z_last != 0) particle.z_last_cm = real(z_last);
        return particle;
    }

    std::size_t bytes = 5;
    std::array<std::optional<float>, quantity_count> constants;
    std::array<std::size_t, quantity_count> offsets{};  ///< here and below, 0 for what is not stored
    std::size_t z_last = 0;
    std::size_t latch = 0;
    std::size_t new_histories = 0;
    std::size_t other_extras = 0;
    bool is_swapped = false;
};

void read_iaea_counts(PhaseSpaceHeader& header, const IaeaSections& sections, std::uint64_t data_bytes) {
    if (const std::uint64_t stated = sections.whole("RECORD_LENGTH"); stated != header.record_bytes) {
        refuse("$RECORD_LENGTH: is {}, but $RECORD_CONTENTS makes {} bytes, with integers of 32 bits", stated,
               header.record_bytes);
    }
    header.count = sections.whole("PARTICLES");
    if (data_bytes / header.record_bytes != header.count || data_bytes % header.record_bytes != 0) {
        refuse("$PARTICLES: {} records of {} bytes are promised, but their file has {} bytes", header.count,
               header.record_bytes, data_bytes);
    }
    for (std::size_t i = 0; i < iaea_count_keys.size(); ++i) {
        if (sections.has(iaea_count_keys[i])) header.counts[i] = sections.whole(iaea_count_keys[i]);
    }
    header.histories_text = "unstated";
    if (!sections.has("ORIG_HISTORIES")) return;
    const double histories = sections.number("ORIG_HISTORIES");
    header.histories_text = sections.words("ORIG_HISTORIES").front();
    header.original_histories = histories > 0 && histories < 0x1p63 ? histories : 0;
}

/// Each row ends with the lowest energy, the highest, and the type.
void read_iaea_energies(PhaseSpaceHeader& header, const IaeaSections& sections) {
    const auto words = sections.words("STATISTICAL_INFORMATION_PARTICLES");
    for (std::size_t i = 2; i < words.size(); ++i) {
        const auto highest_mev = fortran_number(words[i - 1]);
        if (!highest_mev || std::ranges::count(iaea_count_keys, words[i]) == 0) continue;
        header.highest_mev = std::max(header.highest_mev.value_or(0), *highest_mev);
        if (words[i] == "ELECTRONS") header.lowest_electron_mev = fortran_number(words[i - 2]);
    }
}

std::string iaea_statistics(const PhaseSpaceCensus& census) {
    std::string text = "$STATISTICAL_INFORMATION_PARTICLES:\n// Weight Wmin Wmax <E> Emin Emax Particle\n";
    for (std::size_t i = 0; i < census.types.size(); ++i) {
        const TypeCensus& type = census.types[i];
        if (type.count == 0) continue;
        text += fmt::format(" {:.7g} {} {} {:.7g} {} {} {}\n", type.weight, type.weights.least, type.weights.most,
                            type.weight > 0 ? type.weighted_mev / type.weight : 0, type.kinetic_mev.least,
                            type.kinetic_mev.most, iaea_count_keys[i]);
    }
    const auto& [x, y, z] = census.position_cm;
    return text +
           fmt::format("\n$STATISTICAL_INFORMATION_GEOMETRY:\n {} {}\n {} {}\n", x.least, x.most, y.least, y.most);
}

}  // namespace

PhaseSpaceHeader parse_iaea_header(std::string_view text, std::uint64_t data_bytes) {
    if (text.starts_with("TOPAS ASCII") || text.starts_with("TOPAS Binary")) {
        refuse("is in a format of TOPAS's own; of its three, only \"Limited\" is the IAEA's");
    }
    const IaeaSections sections(text);
    if (sections.has("FILE_TYPE") && sections.whole("FILE_TYPE") != 0) {
        refuse("$FILE_TYPE: describes an event generator, not a file of particles");
    }
    const IaeaLayout layout(sections);
    PhaseSpaceHeader header;
    header.record_bytes = layout.bytes;
    header.decode = layout;
    header.plane_cm = layout.constants[IaeaLayout::z];
    header.has_z = !header.plane_cm;
    header.has_z_last = layout.z_last != 0;
    header.other_extras = layout.other_extras;
    read_iaea_counts(header, sections, data_bytes);
    read_iaea_energies(header, sections);
    return header;
}

std::string iaea_header(const PhaseSpaceCensus& census, double original_histories, float plane_cm, bool has_z_last) {
    const std::uint64_t record_bytes = has_z_last ? 33 : 29;
    std::string text;
    const auto add = [&](std::string_view key, const auto& value) { text += fmt::format("${}:\n{}\n\n", key, value); };
    add("IAEA_INDEX", 0);
    add("TITLE", "Converted by bitdose");
    add("FILE_TYPE", 0);
    add("CHECKSUM", census.count * record_bytes);
    add("RECORD_CONTENTS",
        fmt::format(" 1 // X\n 1 // Y\n 0 // Z\n 1 // U\n 1 // V\n 1 // W\n 1 // Weight\n {} // Extra floats\n"
                    " 1 // Extra longs\n{} 2 // LATCH",
                    has_z_last ? 1 : 0, has_z_last ? " 3 // ZLAST\n" : ""));
    add("RECORD_CONSTANT", fmt::format(" {} // Z", plane_cm));
    add("RECORD_LENGTH", record_bytes);
    add("BYTE_ORDER", 1234);
    add("ORIG_HISTORIES", fmt::format("{:.0f}", original_histories));
    add("PARTICLES", census.count);
    for (std::size_t i = 0; i < census.types.size(); ++i) {
        if (census.types[i].count > 0) add(iaea_count_keys[i], census.types[i].count);
    }
    for (const char* key : {"TRANSPORT_PARAMETERS", "MACHINE_TYPE", "MONTE_CARLO_CODE_VERSION"}) add(key, "");
    for (const char* key : {"GLOBAL_PHOTON_ENERGY_CUTOFF", "GLOBAL_PARTICLE_ENERGY_CUTOFF"}) add(key, 0);
    for (const char* key : {"COORDINATE_SYSTEM_DESCRIPTION", "BEAM_NAME", "FIELD_SIZE", "NOMINAL_SSD",
                            "MC_INPUT_FILENAME", "VARIANCE_REDUCTION_TECHNIQUES", "INITIAL_SOURCE_DESCRIPTION",
                            "PUBLISHED_REFERENCE", "AUTHORS", "INSTITUTION", "LINK_VALIDATION", "ADDITIONAL_NOTES"}) {
        add(key, "");
    }
    return text + iaea_statistics(census);
}

void append_iaea_record(std::string& bytes, const StoredParticle& particle, bool has_z_last) {
    const int type = static_cast<int>(particle.type) + 1;
    append_as_bytes(bytes, static_cast<std::int8_t>(std::signbit(particle.direction[2]) ? -type : type),
                    particle.begins_history ? -particle.kinetic_mev : particle.kinetic_mev, particle.position_cm[0],
                    particle.position_cm[1], particle.direction[0], particle.direction[1], particle.weight);
    if (has_z_last) append_as_bytes(bytes, particle.z_last_cm);
    append_as_bytes(bytes, particle.latch);
}

}  // namespace bitdose::clinic
