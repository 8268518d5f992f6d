#include "clinic/formats/dicom.hpp"

#include <gdcmPixmapReader.h>
#include <gdcmStringFilter.h>
#include <gdcmTrace.h>

#include <array>
#include <fstream>
#include <sstream>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::size_t preamble_bytes = 128;
constexpr std::streamsize tag_bytes = 4;

/// A file without preamble begins with a tag of group 2 or 8.
bool begins_like_dicom(const Path& path) {
    std::array<char, preamble_bytes + 4> start{};
    if (!open_file(path).read(start.data(), start.size())) return false;
    const bool begins_with_tag = (start[0] == 2 || start[0] == 8) && start[1] == 0 && start[3] == 0;
    return begins_with_tag || std::string_view(start.data() + preamble_bytes, 4) == "DICM";
}

/// GDCM pads a file that is cut short with zeros, or aborts on it. This stops it at the read that falls short.
class WholeReads : public std::filebuf {
public:
    bool cut_short = false;

protected:
    std::streamsize xsgetn(char* bytes, std::streamsize count) override {
        const std::streamsize got = std::filebuf::xsgetn(bytes, count);
        const bool ends_between_elements = got == 0 && count <= tag_bytes;
        if (got == count || ends_between_elements) return got;
        cut_short = true;
        throw std::ios::failure("cut short");
    }
};

/// `read` calls one of `reader`'s reading functions.
template <class Read>
void read_with(gdcm::Reader& reader, const Path& path, const Read& read) {
    [[maybe_unused]] static const bool silenced = [] {
        gdcm::Trace::DebugOff();
        gdcm::Trace::WarningOff();
        gdcm::Trace::ErrorOff();
        return true;
    }();
    WholeReads buffer;
    buffer.open(path, std::ios::in | std::ios::binary);
    std::istream stream(&buffer);
    stream.exceptions(std::ios::badbit);
    reader.SetStream(stream);
    bool succeeded = false;
    try {
        succeeded = read();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception&) {
        succeeded = false;
    }
    if (buffer.cut_short) refuse("the DICOM file is cut short");
    if (!succeeded) refuse("the DICOM file is damaged");
}

}  // namespace

std::optional<DicomHeader> DicomHeader::read(const Path& path, DicomTag last) {
    if (!begins_like_dicom(path)) return std::nullopt;
    auto reader = std::make_shared<gdcm::Reader>();
    const gdcm::Tag pixel_data(0x7fe0, 0x0010);
    read_with(*reader, path, [&] { return reader->ReadUpToTag({last.group, last.element}, {pixel_data}); });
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
    read_with(reader, path, [&] { return reader.Read(); });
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
