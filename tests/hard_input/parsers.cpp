#include "parsers.hpp"

#include "clinic/domain/logs/log_matcher.hpp"
#include "clinic/domain/structures/measures.hpp"
#include "clinic/io/dicom/ct_series.hpp"
#include "clinic/io/dicom/rt_dose.hpp"
#include "clinic/io/dicom/rt_structures.hpp"
#include "clinic/io/grids/matrix_file.hpp"
#include "clinic/io/image/metaimage.hpp"
#include "clinic/io/job/qa_settings_keys.hpp"
#include "clinic/io/logs/log_readers.hpp"
#include "clinic/io/machine/machine_file.hpp"
#include "clinic/io/mc/dosxyz.hpp"
#include "clinic/io/mc/egsphant.hpp"
#include "clinic/io/mc/phase_space_file.hpp"
#include "clinic/io/scans/clinic_file.hpp"
#include "clinic/io/scans/output_factor_table.hpp"
#include "clinic/io/scans/preparation.hpp"
#include "clinic/io/text/curve_table.hpp"
#include "clinic/io/text/spectrum_table.hpp"
#include "clinic/record/record.hpp"
#include "clinic/scratch.hpp"
#include "model/job_hash.hpp"
#include "model/valid_phantom.hpp"
#include "schedule/merge.hpp"
#include "schedule/stored_state.hpp"
#include "support/errors.hpp"
#include "tables/tabulated_job.hpp"

namespace bitdose::test {
namespace {

using namespace clinic;

Path fuzz_cases() { return path_of(BITDOSE_SOURCE_FOLDER) / "tests/hard_input/cases"; }

Path stored_as(const std::string& name, std::string_view bytes) {
    static const Scratch scratch;
    scratch.write(name, std::string(bytes));
    return scratch.path(name);
}

/// So that no input names a file outside its folder, by a slash, an escaped one, or two dots.
std::string_view confined(std::string_view text) {
    for (const std::string_view way_out : {"/", "\\u", ".."}) {
        if (text.find(way_out) != std::string_view::npos) refuse("may name a file elsewhere");
    }
    return text;
}

/// A large grid is legal, but slow.
Node with_small_grid(const Node& job) {
    if (const auto voxels = job.at("phantom").find("voxels")) {
        for (const double count : voxels->numbers()) {
            if (count > 40 && count <= max_voxels_along_axis) refuse("is too large to fuzz");
        }
    }
    return job;
}

void fuzz_job(std::string_view text) {
    const Calculation file(read_job(with_small_grid(Node::parse(confined(text))), fuzz_cases() / "spectrum/job.json"));
    static_cast<void>(file.job_hash());
}

void fuzz_record(std::string_view text) {
    with_small_grid(Node::parse(confined(text)).at("job"));
    try {
        static_cast<void>(Record(text, fuzz_cases() / "spectrum/record.json").job_to_replay());
    } catch (const Failure& failure) {
        if (failure.status != BITDOSE_MISMATCH) throw;
    }
}

void fuzz_machine(std::string_view text) {
    const std::string written = machine_text(parse_machine(text));
    if (machine_text(parse_machine(written)) != written) throw std::logic_error("the machine does not read back");
}

void fuzz_clinic(std::string_view text) { clinic_file_of(Node::parse(confined(text)), fuzz_cases() / "scans"); }

void fuzz_qa_settings(std::string_view text) {
    QaSettingsSource source;
    source.set("settings", text_of(stored_as("settings.json", text)));
    static_cast<void>(source.settings());
}

void fuzz_curve(std::string_view text) { static_cast<void>(DensityCurve(parse_curve_table(text)).density_g_cm3(0)); }

void fuzz_scans(std::string_view text) {
    for (const FileScan& scan : parse_scans(text)) {
        std::vector<std::string> warnings;
        const BeamKind kind{scan.radiation.value_or(Radiation::photon), scan.nominal_energy.value_or(6), false, {}};
        scan_name(prepared_scan(scan, kind, 1000, {0, true, true}, warnings));
    }
}

void fuzz_output_factors(std::string_view text) { parse_output_factor_table(text, {}); }

void fuzz_spectrum(std::string_view text) { static_cast<void>(as_bins(parse_egs_spectrum(text)).summary()); }

void fuzz_spectrum_table(std::string_view text) { static_cast<void>(as_bins(parse_spectrum_table(text)).summary()); }

void fuzz_egsphant(std::string_view text) {
    parse_egsphant([&](char* buffer, std::size_t capacity) {
        const std::size_t count = text.copy(buffer, capacity);
        text.remove_prefix(count);
        return count;
    });
}

void fuzz_3ddose(std::string_view text) { parse_3ddose(text); }

void fuzz_matrix(std::string_view bytes) { read_whole_dose_of_matrix(stored_as("a.npz", bytes)); }

void fuzz_metaimage(std::string_view bytes) {
    std::istringstream stream{std::string(confined(bytes))};
    parse_metaimage(stream, fuzz_cases() / "metaimage");
}

void count_particles(const Path& path) {
    PhaseSpaceFile file(path);
    PhaseSpaceCensus census;
    file.visit([&](const StoredParticle& particle) { census.add(particle); });
    static_cast<void>(census.checked_against(file.header()));
}

void fuzz_egs_phase_space(std::string_view bytes) { count_particles(stored_as("a.egsphsp1", bytes)); }

/// The header, a NUL, then the records.
void fuzz_iaea_phase_space(std::string_view bytes) {
    const std::string_view header = bytes.substr(0, bytes.find('\0'));
    stored_as("a.IAEAphsp", bytes.substr(std::min(bytes.size(), header.size() + 1)));
    count_particles(stored_as("a.IAEAheader", header));
}

DicomItem required_dicom(std::string_view bytes) {
    const std::optional<DicomItem> file = DicomItem::parse(std::string(bytes));
    if (!file) refuse("is not a DICOM file");
    return *file;
}

void fuzz_rt_dose(std::string_view bytes) {
    const DicomItem file = required_dicom(bytes);
    rt_dose_of(file);
    static_cast<void>(file.has_same_values(file));
}

void fuzz_rt_structures(std::string_view bytes) {
    const Axis axis = even_axis(-20, 5, 8);
    StructureSet set = structure_set_of(required_dicom(bytes));
    lay_on_slices(set, Slant{.normal = {0, 0.01, 1}, .slices = axis}, {axis, axis, axis});
    for (const Structure& structure : set.structures) {
        volume_cm3(structure);
        mask_of(structure, {axis, axis, axis});
    }
}

/// As far as the engine's sources.
void fuzz_rt_plan(std::string_view bytes) {
    static const Node job = Node::parse(R"({"source": {"plan": "plan.dcm", "machine": "machine.json"},
        "phantom": {"voxels": [2, 2, 2], "voxel_mm": 50, "corner_mm": [-50, -50, -50], "material": "water"}})");
    [[maybe_unused]] static const Path machine =
        stored_as("machine.json", read_file(fuzz_cases() / "machine/good-small.json", mebibyte));
    const Calculation file(read_job(job, stored_as("plan.dcm", bytes)));
}

void fuzz_ct(std::string_view bytes) {
    const Path folder = stored_as("ct/slice.dcm", bytes).parent_path();
    read_ct_series(folder, list_folder(folder), "");
}

const model::Job& job_of_stored_states() {
    static const model::Job job = [] {
        model::Job made;
        made.materials = {{"", 1, 0, {8}, {1}}};
        made.grid = std::make_shared<const model::Grid>(model::valid_grid(
            {model::even_axis(0, 2, 0, 5), model::even_axis(1, 2, 0, 5), model::even_axis(2, 2, 0, 5)}, {}, {},
            made.materials));
        made.sources = {{1, model::Beam()}};
        return made;
    }();
    return job;
}

/// Between the header and the checksum that let `body` through to the parser; see docs/methods/scheduling.md.
std::vector<std::uint8_t> sealed_state(std::string_view body, schedule::StoredKind kind) {
    std::string bytes("bitdose", 8);
    append_as_bytes(bytes, std::uint32_t{1}, tables::physics_version, std::uint32_t{0}, kind,
                    model::job_hash(job_of_stored_states()));
    model::Hasher hasher;
    hasher.add_bytes(std::as_bytes(std::span(bytes.append(body))));
    append_as_bytes(bytes, hasher.hash());
    return {bytes.begin(), bytes.end()};
}

void fuzz_checkpoint(std::string_view body) {
    constexpr auto kind = schedule::StoredKind::checkpoint;
    static_cast<void>(
        schedule::decode_state("", sealed_state(body, kind), kind, job_of_stored_states()).rest_of_stage());
}

void fuzz_part(std::string_view body) {
    schedule::Merge merge(job_of_stored_states());
    merge.add(sealed_state(body, schedule::StoredKind::part));
    std::array<float, 8> values{};
    merge.finish()->write_dose(values);
    merge.finish()->write_sigma(values);
}

/// An arc of two segments, with four pairs of leaves. The logs among the cases are of it.
const TreatmentPlan& plan_of_logs() {
    static const TreatmentPlan plan = [] {
        TreatmentPlan made;
        made.fraction_groups = {{1, 1, {{1, 100, {}, {}}}}};
        PlanBeam& beam = made.beams.emplace_back();
        beam.number = 1;
        beam.kind.nominal_energy = 6;
        beam.delivery.leaf_boundaries_mm = {{-20, -10, 0, 10, 20}};
        for (const double share : {0.0, 0.5, 0.5, 1.0}) {
            const auto side_mm = static_cast<double>(5 * beam.delivery.points.size() + 5);
            ControlPoint& point = beam.delivery.points.emplace_back();
            point.meterset_share = share;
            point.gantry_deg = 40 * share;
            point.jaws_mm = {-30, 30, -30, 30};
            point.leaves_mm = {-5, -5, -5, -5, side_mm, side_mm, side_mm, side_mm};
        }
        return made;
    }();
    return plan;
}

/// As far as the engine's control points.
void follow_fuzzed_log(const DeliveryLog& log) {
    LogMatcher matcher(plan_of_logs(), {});
    Remarks remarks;
    matcher.add(log, {}, remarks);
    for (const BeamHistory& beam : std::move(matcher).history().beams)
        static_cast<void>(beam.pieces.twins(beam.path, 1));
}

void fuzz_trajectory_log(std::string_view bytes) { follow_fuzzed_log(read_trajectory_log(bytes, bytes)); }

void fuzz_trf(std::string_view bytes) { follow_fuzzed_log(read_trf(bytes)); }

/// Bank A's file, a form feed, and bank B's.
void fuzz_dynalog(std::string_view text) {
    const std::size_t middle = text.find('\f');
    follow_fuzzed_log(read_dynalog(text.substr(0, middle), text.substr(middle + 1)));
}

void fuzz_treatment_record(std::string_view bytes) {
    const std::optional<DicomItem> record = DicomItem::parse(std::string(bytes));
    if (!record) refuse("is not DICOM");
    follow_fuzzed_log(read_treatment_record(*record));
}

constexpr Parser fuzzed_parsers[] = {{"3ddose", fuzz_3ddose},
                                     {"checkpoint", fuzz_checkpoint},
                                     {"clinic", fuzz_clinic},
                                     {"ct", fuzz_ct},
                                     {"curve", fuzz_curve},
                                     {"dynalog", fuzz_dynalog},
                                     {"egs-phase-space", fuzz_egs_phase_space},
                                     {"egsphant", fuzz_egsphant},
                                     {"iaea-phase-space", fuzz_iaea_phase_space},
                                     {"job", fuzz_job},
                                     {"machine", fuzz_machine},
                                     {"matrix", fuzz_matrix},
                                     {"metaimage", fuzz_metaimage},
                                     {"output-factors", fuzz_output_factors},
                                     {"part", fuzz_part},
                                     {"qa-settings", fuzz_qa_settings},
                                     {"record", fuzz_record},
                                     {"rtdose", fuzz_rt_dose},
                                     {"rtplan", fuzz_rt_plan},
                                     {"rtstruct", fuzz_rt_structures},
                                     {"scans", fuzz_scans},
                                     {"spectrum", fuzz_spectrum},
                                     {"spectrum-table", fuzz_spectrum_table},
                                     {"trajectory-log", fuzz_trajectory_log},
                                     {"treatment-record", fuzz_treatment_record},
                                     {"trf", fuzz_trf}};

}  // namespace

std::optional<std::string> Parser::refusal_of(std::string_view bytes) const {
    try {
        read(bytes);
        return std::nullopt;
    } catch (const Failure& failure) {
        if (failure.status != BITDOSE_BAD_INPUT) throw;
        return failure.what();
    }
}

std::span<const Parser> all_parsers() { return fuzzed_parsers; }

}  // namespace bitdose::test
