// DICOM files, through GDCM.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clinic/base/files.hpp"

namespace gdcm {
class Reader;
}

namespace bitdose::clinic {

struct DicomTag {
    std::uint16_t group;
    std::uint16_t element;
    const char* name;
};

/// The first attributes of a file. Refusals leave it to the caller to name the file.
class DicomHeader {
public:
    /// Reads up to `last`. Nothing for a file that is not DICOM; refuses a damaged one.
    static std::optional<DicomHeader> read(const Path& path, DicomTag last);

    /// Empty where the attribute is absent or empty.
    [[nodiscard]] std::string text(DicomTag tag) const;
    /// Refuses unless it holds `count` numbers.
    [[nodiscard]] std::vector<double> numbers(DicomTag tag, std::size_t count) const;
    [[nodiscard]] double number(DicomTag tag) const { return numbers(tag, 1)[0]; }

private:
    explicit DicomHeader(std::shared_ptr<const gdcm::Reader> reader) : reader_(std::move(reader)) {}

    std::shared_ptr<const gdcm::Reader> reader_;
};

/// The stored values of a grey image of 16 bits, row by row. Refuses unless there are `count`.
std::vector<std::int32_t> read_dicom_pixels(const Path& path, std::size_t count);

}  // namespace bitdose::clinic
