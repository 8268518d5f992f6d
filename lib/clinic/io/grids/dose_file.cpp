#include "clinic/io/grids/dose_file.hpp"

#include <fstream>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/io/grids/grid_writers.hpp"
#include "clinic/io/grids/matrix_file.hpp"
#include "clinic/io/image/metaimage.hpp"
#include "clinic/io/json/json_node.hpp"
#include "clinic/io/mc/dosxyz.hpp"
#include "clinic/io/text/deflate.hpp"
#include "clinic/io/text/fortran_text.hpp"
#include "clinic/io/text/gzip_stream.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::uint64_t max_3ddose_bytes = 8192 * mebibyte;
constexpr std::uint64_t max_gzipped_3ddose_bytes = 1024 * mebibyte;

Path sigma_file_of(Path path) { return path.replace_extension(Path(".sigma") += path.extension()); }

std::string first_bytes_of(const Path& path) {
    std::ifstream stream = open_file(path);
    std::string start(4096, '\0');
    stream.read(start.data(), static_cast<std::streamsize>(start.size()));
    start.resize(static_cast<std::size_t>(stream.gcount()));
    return start;
}

/// The first line bounds the file's size, so that one that is far too long is not read.
DoseGrid read_3ddose(const Path& path) {
    std::string start(4096, '\0');
    start.resize(unpacking_source(path)(start.data(), start.size()));
    const std::uint64_t longest = longest_3ddose_bytes(decoded_text(start));
    std::string text = read_file(path, std::min(longest, max_3ddose_bytes));
    if (is_gzip(text)) text = inflated(text, Wrapper::zlib_or_gzip, std::min(longest, max_gzipped_3ddose_bytes));
    return parse_3ddose(decoded_text(std::move(text)));
}

/// None where the file beside the dose is left from another.
std::vector<float> sigmas_beside(const Path& path, const std::string& dose_hash, std::size_t count) {
    const Path sigma_path = sigma_file_of(path);
    std::error_code ignored;
    if (dose_hash.empty() || !std::filesystem::is_regular_file(sigma_path, ignored)) return {};
    MetaImage image = within(text_of(sigma_path.filename()), [&] { return read_metaimage(sigma_path); });
    if (image.keys["dosehash"] != dose_hash || image.values.size() != count) return {};
    return std::move(image.values);
}

DoseGrid read_metaimage_dose(const Path& path) {
    MetaImage image = read_metaimage(path);
    DoseGrid dose{.geometry = std::move(image.geometry),
                  .values = std::move(image.values),
                  .frame_of_reference = image.keys["frameofreferenceuid"]};
    dose.sigmas = sigmas_beside(path, image.keys["dosehash"], dose.values.size());
    for (const DoseUnit unit : {DoseUnit::gray, DoseUnit::gray_per_history, DoseUnit::relative}) {
        if (lower_case(image.keys["doseunit"]) == lower_case(name_of_unit(unit))) dose.unit = unit;
    }
    return dose;
}

DoseFormat format_to_write(const Path& path) {
    const std::string extension = lower_case(text_of(path.extension()));
    const std::optional<DoseFormat> format = dose_format_of(path);
    if (!format || extension == ".mhd" || extension == ".gz")
        refuse("{}: a dose's name ends in .dcm, .mha or .3ddose", text_of(path));
    if (lower_case(text_of(path.filename())).ends_with(".sigma.mha"))
        refuse("{}: such a name is kept for the uncertainties of a dose; choose another", text_of(path));
    return *format;
}

/// For the formats that keep only faces: nothing where the values already stand midway between them.
std::optional<DoseGrid> centred_between_faces(const DoseGrid& dose) {
    Geometry geometry = dose.geometry;
    bool is_centred = true;
    for (Axis& axis : geometry) is_centred = std::exchange(axis.centres_mm, {}).empty() && is_centred;
    if (is_centred) return std::nullopt;
    return DoseGrid{.geometry = geometry,
                    .values = resampled(dose, geometry),
                    .unit = dose.unit,
                    .frame_of_reference = dose.frame_of_reference};
}

/// Whether the file is the record of a dose that is still there, other than `dose`.
bool is_record_of_another(const Path& record, const Path& dose) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(record, ignored)) return false;
    try {
        const auto outputs = Node::parse(read_text_file(record, max_record_bytes)).at("outputs").items();
        if (outputs.empty()) return false;
        const std::string& name = outputs.front().at("path").text();
        // A name that is not UTF-8 is stored as a hash and its ending.
        const Path owner = record.parent_path() /
                           (name.starts_with('#') ? record.stem().stem() += path_of(name).extension() : path_of(name));
        return std::filesystem::exists(owner, ignored) && !std::filesystem::equivalent(owner, dose, ignored);
    } catch (const Failure&) {
        return false;
    }
}

}  // namespace

Path record_path(const Path& dose) {
    Path usual = Path(dose).replace_extension(".record.json");
    Path longer = Path(dose) += ".record.json";
    std::error_code ignored;
    const bool is_longer_free = !is_record_of_another(longer, dose);
    if (is_longer_free && std::filesystem::exists(longer, ignored)) return longer;
    if (!is_record_of_another(usual, dose)) return usual;
    if (!is_longer_free)
        refuse("{}: its record would replace that of another dose; choose another name", text_of(dose));
    return longer;
}

std::optional<DoseFormat> dose_format_of(const Path& path) {
    const std::string name = lower_case(text_of(path.filename()));
    if (name.ends_with(".dcm")) return DoseFormat::rt_dose;
    if (name.ends_with(".mha") || name.ends_with(".mhd")) return DoseFormat::metaimage;
    if (name.ends_with(".3ddose") || name.ends_with(".3ddose.gz")) return DoseFormat::dosxyz;
    return std::nullopt;
}

DoseGrid read_dose_file(const Path& path) {
    return within(text_of(path), [&] {
        const std::string start = first_bytes_of(path);
        if (start.empty()) refuse("is empty");
        if (const std::optional<DicomItem> file = DicomItem::read(path)) return rt_dose_of(*file).grid;
        if (start.starts_with("PK\x03\x04")) return read_whole_dose_of_matrix(path);
        if (is_metaimage_header(start)) return read_metaimage_dose(path);
        const std::string first_text = decoded_text(start);
        std::string_view text = first_text;
        if (is_gzip(start) || parse_number(take_word(text))) return read_3ddose(path);
        if (start.starts_with("\xfd"
                              "7zXZ"))
            refuse("is compressed with xz; unpack it first");
        refuse("is not an RTDOSE, a MetaImage or a .3ddose file");
    });
}

std::vector<Path> dose_file_paths(const Path& path) {
    if (format_to_write(path) == DoseFormat::metaimage) return {path, sigma_file_of(path)};
    return {path};
}

void check_dose_file(const Path& path, const Geometry& geometry) {
    constexpr std::size_t text_bytes_per_value = 14;
    const DoseFormat format = format_to_write(path);
    if (format == DoseFormat::rt_dose) within(text_of(path), [&] { check_rt_dose_grid(geometry); });
    const std::size_t values_per_voxel = format == DoseFormat::rt_dose ? 1 : 2;
    const std::size_t bytes_per_value = format == DoseFormat::dosxyz ? text_bytes_per_value : sizeof(float);
    for (const Path& file : dose_file_paths(path))
        check_writable(file, values_per_voxel * bytes_per_value * voxel_count(geometry));
}

void stage_dose_file(std::list<StagedFile>& staged, const Path& path, const DoseGrid& dose,
                     const RtDoseOptions& options, std::string_view dose_to) {
    const DoseFormat format = format_to_write(path);
    if (format == DoseFormat::rt_dose) return write_rt_dose(staged.emplace_back(path), dose, options);
    if (const auto centred = centred_between_faces(dose))
        return stage_dose_file(staged, path, *centred, options, dose_to);
    if (format == DoseFormat::dosxyz)
        return write_3ddose(staged.emplace_back(path), dose.geometry, dose.values, dose.sigmas);
    const bool needs_hash = options.hash.empty() && !dose.sigmas.empty();
    const std::string hash =
        needs_hash ? hash_bytes(dose.values.data(), dose.values.size() * sizeof(float)) : options.hash;
    DoseLabel label{"dose", dose_to, hash, dose.unit, dose.frame_of_reference};
    write_metaimage(staged.emplace_back(path), dose.geometry, dose.values, label);
    label.quantity = "sigma";
    if (!dose.sigmas.empty())
        write_metaimage(staged.emplace_back(sigma_file_of(path)), dose.geometry, dose.sigmas, label);
}

void save_dose_file(const Path& path, const DoseGrid& dose, const RtDoseOptions& options) {
    check_dose_file(path, dose.geometry);
    std::list<StagedFile> staged;
    stage_dose_file(staged, path, dose, options, "");
    for (StagedFile& file : staged) file.close();
    for (StagedFile& file : staged) file.commit();
}

}  // namespace bitdose::clinic
