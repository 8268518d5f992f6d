#include "clinic/io/dicom/rt_dose.hpp"

#include <cmath>
#include <cstring>
#include <limits>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/io/dicom/rt_dose_tags.hpp"

namespace bitdose::clinic {
namespace {

void check_is_rt_dose(const DicomIdentity& identity) {
    if (identity.sop_class == dicom_class::rt_dose || identity.modality == "RTDOSE") return;
    refuse("is a DICOM file whose Modality is \"{}\", not RTDOSE", identity.modality);
}

/// PS3.3, C.8.8.3.2: offsets from the first frame, or z itself where the frames are transverse and count along +z.
std::vector<double> frame_places_mm(const DicomItem& file, std::size_t count, const StoredRun& normal,
                                    double first_mm) {
    constexpr double rounding_mm = 0.011;
    std::vector<double> places_mm = file.numbers(dicom_tag::GridFrameOffsetVector, count);
    const double start_mm = places_mm[0];
    const bool is_absolute = normal.axis == 2 && !normal.descends && std::abs(start_mm - first_mm) <= rounding_mm;
    if (std::abs(start_mm) > rounding_mm && !is_absolute) {
        refuse("{} begins at {}, which is neither 0 nor, in a transverse head-first grid, the z of {}",
               dicom_tag::GridFrameOffsetVector.name, start_mm, dicom_tag::ImagePositionPatient.name);
    }
    for (double& place_mm : places_mm) place_mm = first_mm + normal.sign() * (place_mm - start_mm);
    return places_mm;
}

DoseUnit unit_of_rt_dose(const DicomItem& file) {
    const std::string units = lower_case(file.text(dicom_tag::DoseUnits));
    const std::string comment = file.text(dicom_tag::DoseComment);
    if (units == "gy") return DoseUnit::gray;
    if (units != "relative" || comment.starts_with(unknown_unit_comment)) return DoseUnit::unknown;
    return comment.starts_with(per_history_comment) ? DoseUnit::gray_per_history : DoseUnit::relative;
}

template <class Stored>
std::vector<float> scaled_dose_pixels(std::string_view pixels, const RtDoseLayout& layout, double scaling) {
    std::vector<float> values(voxel_count(layout.geometry));
    for_each_stored_voxel(layout.geometry, layout.order, [&](std::size_t stored, std::size_t voxel) {
        Stored pixel = 0;
        std::memcpy(&pixel, pixels.data() + stored * sizeof pixel, sizeof pixel);
        values[voxel] = static_cast<float>(pixel * scaling);
    });
    return values;
}

std::vector<float> rt_dose_values(const DicomItem& file, const RtDoseLayout& layout) {
    constexpr double max_scaling = std::numeric_limits<float>::max() / 0x1p32;
    const std::string pixels = file.pixel_bytes(voxel_count(layout.geometry));
    const double scaling = file.number(dicom_tag::DoseGridScaling);
    const bool is_blank = scaling == 0 && pixels.find_first_not_of('\0') == std::string::npos;
    if ((scaling <= 0 && !is_blank) || scaling > max_scaling) {
        refuse("{} is {}; expected above 0 and up to {:.0e}", dicom_tag::DoseGridScaling.name, scaling, max_scaling);
    }
    const bool is_signed = file.optional_integer(dicom_tag::PixelRepresentation) == 1;
    if (file.integer(dicom_tag::BitsAllocated) == 16) {
        return (is_signed ? scaled_dose_pixels<std::int16_t> : scaled_dose_pixels<std::uint16_t>)(pixels, layout,
                                                                                                  scaling);
    }
    return (is_signed ? scaled_dose_pixels<std::int32_t> : scaled_dose_pixels<std::uint32_t>)(pixels, layout, scaling);
}

}  // namespace

RtDoseLayout rt_dose_layout(const DicomItem& file) {
    const auto [columns, rows, frames] =
        checked_voxel_counts({file.number(dicom_tag::Columns), file.number(dicom_tag::Rows),
                              file.optional_number(dicom_tag::NumberOfFrames).value_or(1)},
                             "Columns, Rows and NumberOfFrames");
    const std::vector<double> cosines = file.numbers(dicom_tag::ImageOrientationPatient, 6);
    const std::vector<double> first_mm = file.numbers(dicom_tag::ImagePositionPatient, 3);
    const std::vector<double> spacing_mm =
        file.numbers(dicom_tag::PixelSpacing, 2);  // between rows, then between columns
    if (spacing_mm[0] <= 0 || spacing_mm[1] <= 0) refuse("{} must be above 0", dicom_tag::PixelSpacing.name);

    RtDoseLayout layout;
    for (std::size_t i = 0; i < 2; ++i) {
        const StoredRun run = layout.order[i] =
            stored_run_along(&cosines[3 * i], dicom_tag::ImageOrientationPatient.name);
        layout.geometry[run.axis] = axis_from_step(first_mm[run.axis], run.sign() * spacing_mm[1 - i],
                                                   i == 0 ? columns : rows, "ImagePositionPatient and PixelSpacing");
    }
    if (layout.order[0].axis == layout.order[1].axis)
        refuse("{} has parallel rows and columns", dicom_tag::ImageOrientationPatient.name);

    const StoredRun normal = layout.order[2] = frame_normal(layout.order[0], layout.order[1]);
    if (frames == 1) {
        const double thickness_mm = file.optional_number(dicom_tag::SliceThickness).value_or(0);
        layout.geometry[normal.axis] =
            axis_from_step(first_mm[normal.axis], thickness_mm > 0 ? thickness_mm : spacing_mm[0], 1,
                           "ImagePositionPatient and SliceThickness");
        return layout;
    }
    const std::vector<double> places_mm = frame_places_mm(file, frames, normal, first_mm[normal.axis]);
    layout.order[2].descends = places_mm.back() < places_mm.front();
    layout.geometry[normal.axis] = axis_from_centres(places_mm, dicom_tag::GridFrameOffsetVector.name);
    return layout;
}

RtDoseHeader rt_dose_header(const DicomItem& file) {
    RtDoseHeader header{.identity = identity_of(file),
                        .dose_units = file.text(dicom_tag::DoseUnits),
                        .dose_type = file.text(dicom_tag::DoseType),
                        .summation_type = file.text(dicom_tag::DoseSummationType),
                        .plans = {},
                        .part = {}};
    check_is_rt_dose(header.identity);
    header.part.is_of_records = header.summation_type == "RECORD";
    header.part.is_one_session = header.summation_type.ends_with("_SESSION");
    const std::string corrections = upper_case(file.text(dicom_tag::TissueHeterogeneityCorrection));
    for (std::string_view rest = corrections; !rest.empty();)
        header.heterogeneity_corrections.emplace_back(trimmed(take_until(rest, "\\")));
    const std::vector<DicomItem> plans = file.items(dicom_tag::ReferencedRTPlanSequence);
    for (const DicomItem& plan : plans) {
        header.plans.push_back(plan.text(dicom_tag::ReferencedSOPInstanceUID));
        header.plan_classes.push_back(plan.text(dicom_tag::ReferencedSOPClassUID));
    }
    if (plans.empty()) return header;
    const std::vector<DicomItem> groups = plans[0].items(dicom_tag::ReferencedFractionGroupSequence);
    if (groups.size() != 1) return header;
    header.part.fraction_group = groups[0].optional_integer(dicom_tag::ReferencedFractionGroupNumber);
    for (const DicomItem& beam : groups[0].items(dicom_tag::ReferencedBeamSequence))
        header.part.beams.push_back(beam.integer(dicom_tag::ReferencedBeamNumber));
    return header;
}

RtDose rt_dose_of(const DicomItem& file) {
    RtDose dose{rt_dose_header(file), {}};
    if (!file.has(dicom_tag::PixelData)) refuse("the RTDOSE has no PixelData: it holds no dose grid, or is cut short");
    const RtDoseLayout layout = rt_dose_layout(file);
    dose.grid = {.geometry = layout.geometry,
                 .values = rt_dose_values(file, layout),
                 .unit = unit_of_rt_dose(file),
                 .frame_of_reference = dose.header.identity.frame_of_reference};
    if (dose.grid.frame_of_reference == unplaced_frame_uid()) dose.grid.frame_of_reference.clear();
    return dose;
}

SystemDose system_dose_of(const DicomItem& file, const std::string& name, std::string hash) {
    return {.name = name,
            .hash = std::move(hash),
            .header = within(name, [&] { return rt_dose_header(file); }),
            .is_from_bitdose = file.text(dicom_tag::Manufacturer) == "bitdose",
            .decode = [file] { return rt_dose_of(file).grid; },
            .lineage = [file, name] { return lineage_in(file, name); }};
}

}  // namespace bitdose::clinic
