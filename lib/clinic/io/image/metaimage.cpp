#include "clinic/io/image/metaimage.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/stored_grid.hpp"
#include "clinic/io/text/deflate.hpp"
#include "clinic/io/text/fortran_text.hpp"
#include "support/cancellation.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::uint64_t max_metaimage_bytes = 8192 * mebibyte;
constexpr std::size_t max_metaimage_header_bytes = 4 * mebibyte;
constexpr std::size_t max_metaimage_keys = 20000;

/// The keys, in any letter case. The first of several names for one thing is the usual one.
class MetaHeader {
public:
    using Names = std::initializer_list<std::string_view>;

    /// Removes the header from the front of `bytes`. It ends with ElementDataFile.
    explicit MetaHeader(std::string_view& bytes) {
        for (std::size_t number = 1; !keys.contains("elementdatafile"); ++number) {
            if (bytes.empty() || number > max_metaimage_keys)
                refuse("the header is cut short: ElementDataFile is missing");
            const std::string_view line_bytes = take_until(bytes, "\n");
            const std::string text = decoded_text(std::string(line_bytes));  // data may follow, which is no text
            const std::string_view line = text;
            const std::size_t split = line.find('=');
            if (trimmed(line).empty() || line.starts_with('#')) continue;
            if (split == std::string_view::npos) refuse("line {} of the header is not KEY = VALUE", number);
            keys[caseless(line.substr(0, split))] = trimmed(line.substr(split + 1));
        }
    }

    [[nodiscard]] std::string_view text(Names names) const {
        for (const std::string_view name : names) {
            if (const auto found = keys.find(lower_case(name)); found != keys.end()) return found->second;
        }
        return {};
    }

    [[nodiscard]] bool flag(Names names, bool otherwise) const {
        const std::string word = lower_case(text(names));
        if (word.empty()) return otherwise;
        if (word != "true" && word != "1" && word != "false" && word != "0") {
            refuse("{} is \"{:.40}\"; expected True or False", *names.begin(), word);
        }
        return word == "true" || word == "1";
    }

    [[nodiscard]] std::vector<double> numbers(Names names) const {
        std::vector<double> values;
        for (std::string_view rest = text(names), word; !(word = take_word(rest)).empty();) {
            const std::optional<double> value = parse_number(word);
            if (!value) refuse("{} holds \"{:.40}\", which is not a number", *names.begin(), word);
            values.push_back(*value);
        }
        return values;
    }

    /// `otherwise` serves where the key is absent; without it the key is required.
    [[nodiscard]] std::vector<double> numbers(Names names, std::size_t count,
                                              std::optional<double> otherwise = {}) const {
        std::vector<double> values = numbers(names);
        if (values.empty() && !otherwise) refuse("{} is missing", *names.begin());
        if (values.empty()) values.assign(count, otherwise.value_or(0));
        if (values.size() != count) refuse("{} holds {} numbers, not {}", *names.begin(), values.size(), count);
        return values;
    }

    decltype(MetaImage::keys) keys;
};

struct MetaElement {
    std::string_view name;
    std::size_t width;
    bool is_integer;
    double (*value_at)(const char* bytes, bool is_big_endian);
};

template <class Stored>
constexpr MetaElement meta_element(std::string_view name) {
    static_assert(std::endian::native == std::endian::little);
    return {name, sizeof(Stored), std::is_integral_v<Stored>, [](const char* bytes, bool is_big_endian) {
                std::array<char, sizeof(Stored)> copy{};
                std::memcpy(copy.data(), bytes, copy.size());
                if (is_big_endian) std::reverse(copy.begin(), copy.end());
                return static_cast<double>(std::bit_cast<Stored>(copy));
            }};
}

constexpr MetaElement meta_elements[] = {meta_element<std::int8_t>("MET_CHAR"),
                                         meta_element<std::uint8_t>("MET_UCHAR"),
                                         meta_element<std::int16_t>("MET_SHORT"),
                                         meta_element<std::uint16_t>("MET_USHORT"),
                                         meta_element<std::int32_t>("MET_INT"),
                                         meta_element<std::uint32_t>("MET_UINT"),
                                         meta_element<std::int32_t>("MET_LONG"),
                                         meta_element<std::uint32_t>("MET_ULONG"),
                                         meta_element<std::int64_t>("MET_LONG_LONG"),
                                         meta_element<std::uint64_t>("MET_ULONG_LONG"),
                                         meta_element<float>("MET_FLOAT"),
                                         meta_element<double>("MET_DOUBLE")};

const MetaElement& meta_element_of(const MetaHeader& header) {
    const std::string_view name = header.text({"ElementType"});
    if (name.empty()) refuse("ElementType is missing");
    std::vector<std::string_view> known;
    for (const MetaElement& element : meta_elements) {
        if (lower_case(name) == lower_case(element.name)) return element;
        known.push_back(element.name);
    }
    refuse("ElementType is \"{:.40}\"; {}", name, suggestion(name, known));
}

/// ITK passes over the last three keys, so a file that relies on one has no single meaning.
void check_plain_metaimage(const MetaHeader& header) {
    for (const auto& [name, plain] : {std::pair{"ElementNumberOfChannels", 1.0},
                                      {"ElementToIntensityFunctionSlope", 1.0},
                                      {"ElementToIntensityFunctionOffset", 0.0}}) {
        if (const double value = header.numbers({name}, 1, plain)[0]; value != plain)
            refuse("{} is {}; only {} can be read", name, value, plain);
    }
    const std::string unit = lower_case(header.text({"DistanceUnits"}));
    if (!unit.empty() && unit != "mm" && unit != "?") refuse("DistanceUnits is \"{:.40}\"; only mm can be read", unit);
}

/// Row i of the matrix is the direction of index i.
StoredOrder metaimage_order(const MetaHeader& header, std::size_t rank) {
    const MetaHeader::Names names{"TransformMatrix", "Rotation", "Orientation"};
    StoredOrder order{{{0}, {1}, {2}}};
    if (header.text(names).empty()) return order;
    const std::vector<double> matrix = header.numbers(names, rank * rank);
    const std::size_t spatial = std::min<std::size_t>(rank, 3);
    for (std::size_t i = 0; i < spatial; ++i) {
        Vector cosines{};
        std::copy_n(&matrix[i * rank], spatial, cosines.begin());
        order[i] = stored_run_along(cosines.data(), "TransformMatrix");
    }
    if (order[0].axis == order[1].axis || order[0].axis == order[2].axis || order[1].axis == order[2].axis) {
        refuse("TransformMatrix has parallel axes");
    }
    return order;
}

/// The faces that bitdose wrote. A tool that has since moved or resampled the image may have kept those keys.
void take_uneven_faces(Axis& axis, const MetaHeader& header, char name) {
    std::vector<double> faces_mm;
    for (std::size_t line = 0;; ++line) {
        const std::vector<double> more = header.numbers({fmt::format("{}EdgesMm{}", name, line)});
        if (more.empty()) break;
        faces_mm.insert(faces_mm.end(), more.begin(), more.end());
    }
    if (faces_mm.empty()) return;
    const std::string key = fmt::format("{}EdgesMm", name);
    const double off_mm =
        std::abs(faces_mm.front() - axis.edges_mm.front()) + std::abs(faces_mm.back() - axis.edges_mm.back());
    if (faces_mm.size() != axis.edges_mm.size() || off_mm > axis.voxel_mm / 100) {
        refuse("{} does not agree with DimSize, Offset and ElementSpacing", key);
    }
    axis = {faces_mm};
    check_axis_faces(axis, key);
}

Geometry metaimage_geometry(const MetaHeader& header, std::size_t rank, const StoredOrder& order) {
    std::vector<double> sizes = header.numbers({"DimSize"}, rank);
    std::vector<double> spacing_mm = header.numbers({"ElementSpacing", "ElementSize"}, rank, 1);
    std::vector<double> first_mm = header.numbers({"Offset", "Origin", "Position"}, rank, 0);
    if (rank == 4 && sizes[3] != 1) refuse("DimSize: the image holds {} volumes, not one", sizes[3]);
    sizes.resize(3, 1);
    spacing_mm.resize(3, 1);
    first_mm.resize(3, 0);
    const std::array<std::size_t, 3> counts = checked_voxel_counts({sizes[0], sizes[1], sizes[2]}, "DimSize");
    Geometry geometry;
    for (std::size_t i = 0; i < 3; ++i) {
        const std::size_t axis = order[i].axis;
        if (spacing_mm[i] <= 0) refuse("ElementSpacing must be above 0");
        geometry[axis] =
            axis_from_step(first_mm[axis], order[i].sign() * spacing_mm[i], counts[i], "Offset and ElementSpacing");
        take_uneven_faces(geometry[axis], header, "XYZ"[axis]);
    }
    return geometry;
}

/// None for LOCAL. After LIST, the names are in `rest`, one to a line.
std::vector<Path> metaimage_data_files(const MetaHeader& header, std::string_view rest) {
    const std::string_view name = header.text({"ElementDataFile"});
    if (name.empty()) refuse("ElementDataFile is empty");
    if (lower_case(name) == "local") return {};
    if (name.find('%') != std::string_view::npos && name.find(' ') != std::string_view::npos) {
        refuse("ElementDataFile is a pattern of numbered files; save the image as one file, or use LIST");
    }
    if (name != "LIST" && !name.starts_with("LIST ")) return {path_of(name)};
    std::vector<Path> files;
    while (!rest.empty() && files.size() <= max_voxels_along_axis) {
        if (const std::string_view line = trimmed(take_line(rest)); !line.empty()) files.push_back(path_of(line));
    }
    if (files.empty()) refuse("ElementDataFile: the LIST is empty");
    return files;
}

/// The rest of a file, whose size is known before it is read.
class MetaData {
public:
    explicit MetaData(std::istream& stream) : stream_(stream) {
        const std::streamoff end = stream.seekg(0, std::ios::end).tellg();
        if (end < 0) refuse("is not a plain file");
        end_ = static_cast<std::uint64_t>(end);
        if (end_ > max_metaimage_bytes) refuse("is larger than the limit of {} MiB", max_metaimage_bytes / mebibyte);
    }

    [[nodiscard]] std::uint64_t size() const { return end_ - at_; }
    void skip(double count) { at_ += static_cast<std::uint64_t>(std::clamp<double>(count, 0, size())); }

    [[nodiscard]] std::string bytes(std::uint64_t first, std::uint64_t most) const {
        std::string found(std::min(most, size() - first), '\0');
        stream_.seekg(static_cast<std::streamoff>(at_ + first));
        for (std::size_t at = 0; at < found.size(); at += mebibyte) {
            stop_if_cancelled();
            const auto count = static_cast<std::streamsize>(std::min<std::size_t>(mebibyte, found.size() - at));
            if (!stream_.read(&found[at], count)) fail(BITDOSE_FAILED, "cannot be read");
        }
        return found;
    }

private:
    std::istream& stream_;
    std::uint64_t at_ = 0;
    std::uint64_t end_ = 0;
};

/// The `size` bytes of values. HeaderSize -1 says that they come last.
std::string binary_meta_values(const MetaHeader& header, MetaData data, std::size_t size, double header_size) {
    constexpr std::size_t best_deflate_ratio = 1032;
    data.skip(header_size);
    if (header.flag({"CompressedData"}, false)) {
        const bool may_suffice = size / best_deflate_ratio <= data.size();
        std::string plain =
            may_suffice ? inflated(data.bytes(0, 2 * size + mebibyte), Wrapper::zlib_or_gzip, size) : "";
        if (plain.size() != size)
            refuse("the compressed data is short of the {} bytes that DimSize and ElementType promise", size);
        return plain;
    }
    if (header_size < 0 && data.size() > size) return data.bytes(data.size() - size, size);
    const std::string surplus = data.size() > size ? data.bytes(size, 3) : "";
    if (data.size() != size && surplus != "\n" && surplus != "\r\n") {
        refuse("the data {}: it holds {} bytes, and DimSize and ElementType promise {}",
               data.size() < size ? "is cut short" : "is too long", data.size(), size);
    }
    return data.bytes(0, size);
}

/// Joins what read(data, HeaderSize) gives for each file that holds values.
template <class Read>
std::string joined_meta_data(const MetaHeader& header, const MetaImage& image, const MetaData& rest, const Path& folder,
                             const Read& read) {
    const double header_size = header.numbers({"HeaderSize"}, 1, 0)[0];
    if (image.data_files.empty()) return read(rest, std::min(header_size, 0.0));
    std::string all;
    for (const Path& file : image.data_files) {
        std::string part = within("ElementDataFile: " + text_of(file), [&] {
            std::ifstream stream = open_file(folder / file);
            return read(MetaData(stream), header_size);
        });
        if (all.empty()) all.swap(part);
        all += part;
    }
    return all;
}

template <class ValueAt>
void place_meta_values(MetaImage& image, const StoredOrder& order, const ValueAt& value_at) {
    image.values.resize(voxel_count(image.geometry));
    for_each_stored_voxel(image.geometry, order, [&](std::size_t stored, std::size_t voxel) {
        if (stored % mebibyte == 0) stop_if_cancelled();
        const double value = value_at(stored);
        if (!(std::abs(value) <= std::numeric_limits<float>::max()))
            refuse("value number {} is {}, not a finite number of 32 bits", stored + 1, value);
        image.values[voxel] = static_cast<float>(value);
    });
}

}  // namespace

bool is_metaimage_header(std::string_view start) {
    const std::string lower = lower_case(decoded_text(std::string(start)).c_str());
    return lower.find("ndims") != std::string::npos || lower.find("objecttype") != std::string::npos;
}

MetaImage parse_metaimage(std::istream& stream, const Path& folder) {
    MetaData file(stream);
    std::string start = file.bytes(0, max_metaimage_header_bytes);
    const bool is_wide = start.find('\0') < start.find('\n');
    if (is_wide) start = decoded_text(std::move(start));
    std::string_view bytes = start;
    const MetaHeader header(bytes);
    if (is_wide && lower_case(header.text({"ElementDataFile"})) == "local") {
        refuse("holds its own data, so it cannot be UTF-16; save it as UTF-8");
    }
    file.skip(static_cast<double>(start.size() - bytes.size()));
    const double rank = header.numbers({"NDims"}, 1)[0];
    if (rank != 2 && rank != 3 && rank != 4) refuse("NDims is {}; expected 3", rank);
    check_plain_metaimage(header);
    const MetaElement& element = meta_element_of(header);
    const StoredOrder order = metaimage_order(header, static_cast<std::size_t>(rank));
    MetaImage image{.geometry = metaimage_geometry(header, static_cast<std::size_t>(rank), order),
                    .values = {},
                    .is_integer = element.is_integer,
                    .keys = header.keys,
                    .data_files = metaimage_data_files(header, bytes)};
    const std::size_t count = voxel_count(image.geometry);
    const std::size_t file_count = std::max<std::size_t>(image.data_files.size(), 1);
    if (count % file_count != 0) refuse("ElementDataFile: {} files cannot share {} voxels", file_count, count);

    if (header.flag({"BinaryData"}, true)) {
        const std::string data = joined_meta_data(header, image, file, folder, [&](MetaData part, double header_size) {
            return binary_meta_values(header, part, count / file_count * element.width, header_size);
        });
        const bool is_big_endian = header.flag({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}, false);
        place_meta_values(image, order,
                          [&](std::size_t i) { return element.value_at(&data[i * element.width], is_big_endian); });
        return image;
    }
    const std::string data = joined_meta_data(header, image, file, folder,
                                              [](MetaData part, double) { return part.bytes(0, part.size()) + ' '; });
    if (data.size() / 2 < count)
        refuse("the data is cut short: {} bytes cannot hold the {} values of DimSize", data.size(), count);
    std::string_view rest = data;
    place_meta_values(image, order, [&](std::size_t i) {
        const std::optional<double> value = parse_number(take_word(rest));
        if (!value) refuse("BinaryData is False, and value number {} of {} is missing or not a number", i + 1, count);
        return *value;
    });
    return image;
}

MetaImage read_metaimage(const Path& path) {
    std::ifstream stream = open_file(path);
    return parse_metaimage(stream, path.parent_path());
}

}  // namespace bitdose::clinic
