#include "clinic/formats/dicom.hpp"

#include <gdcmPixmapReader.h>
#include <gdcmStringFilter.h>
#include <gdcmTrace.h>

#include <sstream>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/formats/dicom_framing.hpp"

namespace bitdose::clinic {
namespace {

constexpr DicomTag pixel_data{0x7fe0, 0x0010, "PixelData"};

/// False for a file that is not DICOM.
bool read_through(gdcm::Reader& reader, const Path& path, DicomTag last) {
    [[maybe_unused]] static const bool silenced = [] {
        gdcm::Trace::DebugOff();
        gdcm::Trace::WarningOff();
        gdcm::Trace::ErrorOff();
        return true;
    }();
    std::optional<std::string> bytes = read_whole_elements(path, gdcm::Tag(last.group, last.element).GetElementTag());
    if (!bytes) return false;
    std::istringstream stream(*std::move(bytes));
    reader.SetStream(stream);
    if (!reader.Read()) refuse("the DICOM file is damaged");
    return true;
}

}  // namespace

std::optional<DicomHeader> DicomHeader::read(const Path& path, DicomTag last) {
    auto reader = std::make_shared<gdcm::Reader>();
    if (!read_through(*reader, path, last)) return std::nullopt;
    return DicomHeader(std::move(reader));
}

std::string DicomHeader::text(DicomTag tag) const {
    const gdcm::File& file = reader_->GetFile();
    const gdcm::Tag key(tag.group, tag.element);
    if (!file.GetDataSet().FindDataElement(key)) return "";
    gdcm::StringFilter filter;
    filter.SetFile(file);
    return std::string(trimmed(filter.ToString(key)));
}

std::vector<double> DicomHeader::numbers(DicomTag tag, std::size_t count) const {
    const std::string whole = text(tag);
    if (whole.empty()) refuse("{} is missing", tag.name);
    std::vector<double> values;
    std::istringstream parts(whole);
    for (std::string part; std::getline(parts, part, '\\');) {
        const auto value = parse_number(trimmed(part));
        if (!value) refuse("{} holds \"{:.40}\", which is not a number", tag.name, part);
        values.push_back(*value);
    }
    if (values.size() != count) refuse("{} holds {} numbers, not {}", tag.name, values.size(), count);
    return values;
}

std::vector<std::int32_t> read_dicom_pixels(const Path& path, std::size_t count) {
    gdcm::PixmapReader reader;
    if (!read_through(reader, path, pixel_data)) refuse("is not a DICOM file");
    const gdcm::Pixmap& image = reader.GetPixmap();
    const gdcm::PixelFormat& format = image.GetPixelFormat();
    if (format.GetBitsAllocated() != 16 || format.GetSamplesPerPixel() != 1) refuse("the image is not 16-bit grey");

    const std::size_t byte_count = count * sizeof(std::uint16_t);
    const gdcm::ByteValue* plain = image.GetDataElement().GetByteValue();
    if (image.GetBufferLength() != byte_count || (plain != nullptr && plain->GetLength() != byte_count)) {
        refuse("PixelData does not hold the {} pixels that Rows and Columns promise", count);
    }
    std::vector<std::uint16_t> words(count);
    if (!image.GetBuffer(reinterpret_cast<char*>(words.data()))) refuse("PixelData cannot be decoded");

    const std::int32_t range = 1 << format.GetBitsStored();
    const std::int32_t first_negative = format.GetPixelRepresentation() == 1 ? range / 2 : range;
    std::vector<std::int32_t> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        const std::int32_t bits = words[i] & (range - 1);
        values[i] = bits < first_negative ? bits : bits - range;
    }
    return values;
}

}  // namespace bitdose::clinic
