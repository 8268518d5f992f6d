#include "clinic/io/dicom/dicom.hpp"

#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>

#include "clinic/base/failure.hpp"
#include "clinic/base/running_hash.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/stored_grid.hpp"
#include "clinic/io/dicom/dicom_frames.hpp"
#include "clinic/io/dicom/dicom_parser.hpp"
#include "clinic/io/dicom/dicom_text.hpp"

namespace bitdose::clinic {
namespace {

bool has_known_kind(const DcmElement& element) { return element.getTag().getVR().getValidEVR() != EVR_UN; }

template <class Stored>
std::vector<double> binary_values(std::string_view bytes) {
    std::vector<double> values(bytes.size() / sizeof(Stored));
    for (std::size_t i = 0; i < values.size(); ++i) {
        Stored value{};
        std::memcpy(&value, bytes.data() + i * sizeof value, sizeof value);
        values[i] = value;
    }
    return values;
}

/// Nothing for an attribute that is stored as text.
std::optional<std::vector<double>> binary_numbers(const DcmElement* element, DicomTag tag, std::string_view bytes) {
    if (element == nullptr) return std::nullopt;
    const std::string_view kind = has_known_kind(*element) ? element->getTag().getVRName() : tag.kind;
    if (kind == "US" || kind == "xs") return binary_values<std::uint16_t>(bytes);  // xs is US or SS
    if (kind == "SS") return binary_values<std::int16_t>(bytes);
    if (kind == "UL") return binary_values<std::uint32_t>(bytes);
    if (kind == "SL") return binary_values<std::int32_t>(bytes);
    if (kind == "FL") return binary_values<float>(bytes);
    if (kind == "FD") return binary_values<double>(bytes);
    return std::nullopt;
}

/// Of a sequence that came without its kind, DCMTK keeps the bytes.
bool holds_unparsed_items(DcmElement& element) {
    return !has_known_kind(element) && bytes_of_element(element).starts_with(std::string_view("\xfe\xff\x00\xe0", 4));
}

/// Without the private ones, the lengths of groups, and the padding after the last.
std::vector<DcmElement*> stated_elements(DcmItem& item) {
    std::vector<DcmElement*> elements;
    for (DcmObject* next = nullptr; (next = item.nextInContainer(next)) != nullptr;) {
        if (!next->getTag().isPrivate() && next->getETag() != 0 && next->getGTag() <= dicom_tag::PixelData.group)
            elements.push_back(dynamic_cast<DcmElement*>(next));
    }
    return elements;
}

std::optional<DicomItem> whole(std::optional<DicomItem> file) {
    if (file) file->check_is_whole();
    return file;
}

}  // namespace

DicomItem::DicomItem(std::shared_ptr<DcmItem> attributes, const DicomItem* parent)
    : attributes_(std::move(attributes)) {
    const std::string character_set = bytes(dicom_tag::SpecificCharacterSet);
    encoding_ =
        character_set.empty() && parent != nullptr ? parent->encoding_ : encoding_of_character_set(character_set);
}

std::optional<DicomItem> DicomItem::parse(std::string bytes, std::istream* file, DicomTag last) {
    const ParsedDicom parsed = parse_dicom(std::move(bytes), file, last);
    if (!parsed.attributes) return std::nullopt;
    DicomItem item(parsed.attributes, nullptr);
    item.is_big_endian_ = parsed.syntax == EXS_BigEndianExplicit;
    item.damage_ = parsed.damage;
    return item;
}

void DicomItem::check_is_whole() const {
    if (!damage_.empty()) refuse("{}", damage_);
}

std::optional<DicomItem> DicomItem::read(const Path& path, DicomTag last) { return whole(read_start(path, last)); }

std::optional<DicomItem> DicomItem::read_start(const Path& path, DicomTag last) {
    std::ifstream file = open_file(path);
    return parse({}, &file, last);
}

std::optional<DicomItem> DicomItem::parse(std::string bytes) {
    return whole(parse(std::move(bytes), nullptr, dicom_tag::PixelData));
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
bool DicomItem::has_same_values(const DicomItem& other, std::size_t depth) const {
    constexpr std::size_t max_depth = 16;
    const std::vector<DcmElement*> own = stated_elements(*attributes_);
    const std::vector<DcmElement*> others = stated_elements(*other.attributes_);
    if (own.size() != others.size() || depth > max_depth) return false;
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (own[i]->getTag() != others[i]->getTag()) return false;
        const DicomTag tag{own[i]->getGTag(), own[i]->getETag(), "an attribute"};
        if (has(tag) != other.has(tag)) return false;
        if (own[i]->ident() != EVR_SQ && !holds_unparsed_items(*own[i])) {
            if (own[i]->getLengthField() == DCM_UndefinedLength || bytes(tag) != other.bytes(tag)) return false;
            continue;
        }
        const std::vector<DicomItem> list = items(tag);
        const std::vector<DicomItem> other_list = other.items(tag);
        if (list.size() != other_list.size()) return false;
        for (std::size_t j = 0; j < list.size(); ++j) {
            if (!list[j].has_same_values(other_list[j], depth + 1)) return false;
        }
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
std::string DicomItem::hash_of_values(std::size_t depth) const {
    constexpr std::size_t max_depth = 16;
    constexpr std::array of_the_export{dicom_tag::InstanceCreationDate, dicom_tag::InstanceCreationTime,
                                       dicom_tag::DerivationDescription, dicom_tag::DerivationCodeSequence};
    if (depth > max_depth) refuse("the DICOM file is nested more than {} deep", max_depth);
    RunningHash hash;
    for (DcmElement* element : stated_elements(*attributes_)) {
        const DicomTag tag{element->getGTag(), element->getETag(), "an attribute"};
        const auto is = [&](DicomTag one) { return one.group == tag.group && one.element == tag.element; };
        if (std::ranges::any_of(of_the_export, is)) continue;
        std::string value;
        if (element->ident() == EVR_SQ || holds_unparsed_items(*element)) {
            for (const DicomItem& item : items(tag)) value += item.hash_of_values(depth + 1);
        } else if (element->getLengthField() == DCM_UndefinedLength || (is_big_endian_ && is(dicom_tag::PixelData))) {
            const Vector counts{number(dicom_tag::Columns), number(dicom_tag::Rows),
                                optional_number(dicom_tag::NumberOfFrames).value_or(1)};
            const auto [columns, rows, frames] = checked_voxel_counts(counts, "Columns, Rows and NumberOfFrames");
            value = pixel_bytes(columns * rows * frames);
        } else {
            value = bytes_of_element(*element);
        }
        if (value.empty()) continue;
        hash.add(fmt::format("{} {} {} ", tag.group, tag.element, value.size()));
        hash.add(value);
    }
    return hash.digits();
}

DcmElement* DicomItem::find(DicomTag tag) const {
    DcmElement* element = nullptr;
    attributes_->findAndGetElement({tag.group, tag.element}, element);
    return element;
}

std::string DicomItem::bytes(DicomTag tag) const {
    DcmElement* element = find(tag);
    return element != nullptr ? bytes_of_element(*element) : std::string();
}

bool DicomItem::has(DicomTag tag) const {
    DcmElement* element = find(tag);
    if (element == nullptr || element->getLengthField() == 0) return false;
    if (tag.group == dicom_tag::PixelData.group) return true;
    if (!element->isLeaf()) return element->getNumberOfValues() > 0;
    return binary_numbers(element, tag, {}) || !trimmed(bytes(tag)).empty();
}

std::string DicomItem::text(DicomTag tag) const {
    const std::string stored = bytes(tag);
    if (const auto values = binary_numbers(find(tag), tag, stored)) return fmt::format("{}", fmt::join(*values, "\\"));
    return std::string(trimmed(utf8_from(encoding_, stored)));
}

std::string DicomItem::required_text(DicomTag tag) const {
    std::string value = text(tag);
    if (value.empty()) refuse("{} is missing", tag.name);
    return value;
}

std::vector<double> DicomItem::numbers(DicomTag tag) const {
    const std::string stored = bytes(tag);
    if (auto values = binary_numbers(find(tag), tag, stored)) {
        if (!std::ranges::all_of(*values, [](double value) { return std::isfinite(value); })) {
            refuse("{} holds a value that is not a number", tag.name);
        }
        return *std::move(values);
    }
    std::vector<double> values;
    for (std::string_view rest = trimmed(stored); !rest.empty();) {
        const std::string_view part = take_until(rest, "\\");
        std::optional<double> value = parse_number(part);
        if (!value) value = parse_number(trimmed(part));
        if (!value)
            refuse("{} holds \"{}\", which is not a number", tag.name, utf8_from(encoding_, part.substr(0, 40)));
        values.push_back(*value);
    }
    return values;
}

std::vector<double> DicomItem::numbers(DicomTag tag, std::size_t count) const {
    std::vector<double> values = numbers(tag);
    if (values.empty() && count > 0) refuse("{} is missing", tag.name);
    if (values.size() != count) refuse("{} holds {} numbers, not {}", tag.name, values.size(), count);
    return values;
}

std::optional<double> DicomItem::optional_number(DicomTag tag) const {
    return has(tag) ? std::optional(number(tag)) : std::nullopt;
}

std::int32_t DicomItem::integer(DicomTag tag) const {
    const double value = number(tag);
    if (value != std::floor(value) || std::abs(value) > std::numeric_limits<std::int32_t>::max()) {
        refuse("{} holds {}, which is not a whole number of 32 bits", tag.name, value);
    }
    return static_cast<std::int32_t>(value);
}

std::optional<std::int32_t> DicomItem::optional_integer(DicomTag tag) const {
    return has(tag) ? std::optional(integer(tag)) : std::nullopt;
}

std::vector<DicomItem> DicomItem::items(DicomTag tag) const {
    DcmElement* element = find(tag);
    if (element == nullptr || element->getLengthField() == 0) return {};
    if (holds_unparsed_items(*element)) return DicomItem(parse_dicom_sequence(tag, bytes(tag)), this).items(tag);
    if (element->ident() != EVR_SQ) refuse("{} is not a sequence", tag.name);
    std::vector<DicomItem> list;
    for (DcmObject* item = nullptr; (item = element->nextInContainer(item)) != nullptr;)
        list.push_back({{attributes_, dynamic_cast<DcmItem*>(item)}, this});
    return list;
}

std::string DicomItem::pixel_bytes(std::size_t count) const {
    const std::size_t width = grey_format_of(*this).bits_allocated / 8;
    if (is_big_endian_ && width == 4) {
        refuse(
            "the pixels are 32-bit and big-endian, a retired form whose writers disagree on the order of the bytes; "
            "export the file little-endian");
    }
    const std::size_t size = count * width;
    const FrameShape frame{static_cast<std::uint32_t>(integer(dicom_tag::Columns)),
                           static_cast<std::uint32_t>(integer(dicom_tag::Rows)), width};
    auto* pixels = dynamic_cast<DcmPixelData*>(find(dicom_tag::PixelData));
    if (pixels != nullptr && pixels->getLengthField() == DCM_UndefinedLength)
        return decoded_frames(*pixels, frame, size);
    std::string plain = bytes(dicom_tag::PixelData);
    // Some writers pad the pixels. More than zeros, or a whole frame, means that the counts are wrong.
    const bool is_padded = plain.size() > size && plain.size() - size < frame.byte_count() &&
                           plain.find_first_not_of(std::string_view("\0 ", 2), size) == std::string::npos;
    if (plain.size() != size && !is_padded)
        refuse("PixelData holds {} bytes, and Rows, Columns and NumberOfFrames promise {}", plain.size(), size);
    plain.resize(size);
    return plain;
}

DicomIdentity identity_of(const DicomItem& file) {
    return {.sop_class = file.text(dicom_tag::SOPClassUID),
            .sop_instance = file.text(dicom_tag::SOPInstanceUID),
            .modality = file.text(dicom_tag::Modality),
            .patient_name = file.text(dicom_tag::PatientName),
            .patient_id = file.text(dicom_tag::PatientID),
            .study = file.text(dicom_tag::StudyInstanceUID),
            .series = file.text(dicom_tag::SeriesInstanceUID),
            .frame_of_reference = file.text(dicom_tag::FrameOfReferenceUID)};
}

std::string date_in(const DicomItem& item, DicomTag tag) {
    std::string date = item.text(tag);
    if (date.size() == 8 && date.find_first_not_of("0123456789") == std::string::npos)
        date.insert(6, "-").insert(4, "-");
    return date;
}

GreyFormat grey_format_of(const DicomItem& file) {
    const std::int32_t bits = file.integer(dicom_tag::BitsAllocated);
    if (bits != 16 && bits != 32) refuse("BitsAllocated is {}, not 16 or 32", bits);
    if (file.optional_integer(dicom_tag::SamplesPerPixel).value_or(1) != 1) refuse("the image is not grey");
    const std::int32_t stored = file.optional_integer(dicom_tag::BitsStored).value_or(bits);
    if (stored < 8 || stored > bits) refuse("BitsStored is {}, not 8 to {}", stored, bits);
    const std::int32_t sign = file.optional_integer(dicom_tag::PixelRepresentation).value_or(0);
    if (sign != 0 && sign != 1) refuse("PixelRepresentation is {}, not 0 or 1", sign);
    return {bits, stored, sign == 1};
}

}  // namespace bitdose::clinic
