#include "clinic/io/logs/log_files.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "clinic/base/failure.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/logs/log_matcher.hpp"
#include "clinic/io/dicom/dicom_folder.hpp"
#include "clinic/io/logs/log_names.hpp"
#include "clinic/io/logs/log_readers.hpp"
#include "support/cancellation.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::size_t max_log_count = 5000;

/// The file of that bank, of a Dynalog's two.
Path of_bank(const Path& path, char bank) {
    std::string name = text_of(path.filename());
    name[0] = static_cast<char>(name[0] + bank - bank_in_name(name));
    return path.parent_path() / path_of(name);
}

Path with_ending(Path path, const char* ending) { return path.replace_extension(ending); }

/// The file that a companion is read with.
Path leading_file(const LogFile& file) {
    if (!file.is_companion) return file.path;
    return file.format == LogFormat::dynalog ? of_bank(file.path, 'A') : with_ending(file.path, ".bin");
}

bool is_file_at(const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

[[noreturn]] void refuse_as_no_log(const Path& path) {
    const std::set<std::string> packed{".xz", ".gz", ".zip", ".bz2", ".7z", ".zst"};
    if (packed.contains(lower_case(text_of(path.extension())))) refuse("is packed; unpack it first");
    refuse("is no trajectory log, Dynalog, TRF or RT Beams Treatment Record, or is empty or damaged");
}

/// Then passing it over could lose a delivery. The files that macOS adds begin with a point.
bool may_be_spoilt_log(const Path& folder, const Path& path) {
    const std::string name = lower_case(text_of(path.filename()));
    const auto has = [&](const std::string& ending) {
        return name.ends_with(ending) || path_of(name).stem().extension() == ending;
    };
    if (name.starts_with('.')) return false;
    const ListedFile dicom = list_file(folder, path);
    const bool is_of_no_class = dicom.identity.sop_class.empty() && dicom.identity.modality.empty();
    return has(".bin") || has(".dlg") || has(".trf") ||
           (is_of_no_class && (name.ends_with(".dcm") || !dicom.fault.empty()));
}

std::vector<LogFile> logs_at(const Path& folder, const Path& path) {
    std::error_code ignored;
    const bool is_folder = std::filesystem::is_directory(folder / path, ignored);
    std::vector<Path> paths{path};
    if (is_folder) {
        paths = within(text_of(path), [&] { return files_in(folder / path); });
        for (Path& one : paths) one = path / one.lexically_relative(folder / path);
    }
    std::vector<LogFile> files;
    for (const Path& one : paths) {
        within(text_of(one), [&] {
            std::optional<LogFile> file = identify_log(folder, one);
            if (!file && (!is_folder || may_be_spoilt_log(folder, one))) refuse_as_no_log(one);
            // A text whose log has another name tells nothing by itself.
            if (!file || (is_folder && file->is_companion && file->format == LogFormat::trajectory)) return;
            file->path = leading_file(*file);
            if (!is_file_at(folder / file->path)) refuse("needs {} beside it", text_of(file->path.filename()));
            files.push_back(*file);
        });
    }
    if (files.empty()) refuse("{}: the folder holds no delivery log", text_of(path));
    return files;
}

/// Each once. They keep the order in which they were given, unless all have their times.
std::vector<LogFile> ordered_logs(const Path& folder, const std::vector<Path>& paths) {
    std::vector<LogFile> files;
    std::set<Path> seen;
    for (const Path& path : paths) {
        for (const LogFile& file : logs_at(folder, path)) {
            if (seen.insert((folder / file.path).lexically_normal()).second) files.push_back(file);
        }
        if (files.size() > max_log_count) refuse("there are more than the limit of {} delivery logs", max_log_count);
    }
    if (std::ranges::all_of(files, [](const LogFile& file) { return file.time.has_value(); }))
        std::ranges::stable_sort(files, {}, &LogFile::time);
    std::ranges::stable_sort(files, {}, [](const LogFile& file) { return file.format == LogFormat::treatment_record; });
    return files;
}

std::string read_log_bytes(const Path& path, Inputs& inputs) {
    std::string bytes = read_file(inputs.folder / path, max_log_bytes);
    inputs.files.push_back({logs_input_key, path, hash_bytes(bytes.data(), bytes.size())});
    return bytes;
}

/// The same for all copies of a log.
struct LogIdentity {
    std::string name;  ///< a record's UID, or else the hash of its files and its time
    std::string values_hash{};
};

DeliveryLog read_identified_log(const LogFile& file, Inputs& inputs, LogIdentity& identity) {
    const Path path = leading_file(file);
    std::string bytes = read_log_bytes(path, inputs);
    identity = {inputs.files.back().hash + (file.time ? log_time_text(*file.time) : "")};
    if (file.format == LogFormat::trf) return read_trf(bytes);
    if (file.format == LogFormat::treatment_record) {
        const std::optional<DicomItem> record = DicomItem::parse(std::move(bytes));
        if (!record) refuse_as_no_log(path);
        if (record->has(dicom_tag::SOPInstanceUID))
            identity = {record->text(dicom_tag::SOPInstanceUID), record->hash_of_values()};
        return read_treatment_record(*record);
    }
    const bool is_of_banks = file.format == LogFormat::dynalog;
    const Path other = is_of_banks ? of_bank(path, 'B') : with_ending(path, ".txt");
    const bool has_other = other != path && is_file_at(inputs.folder / other);
    if (is_of_banks && !has_other) refuse("needs {} beside it", text_of(other.filename()));
    const std::string text = has_other ? decoded_text(read_log_bytes(other, inputs)) : "";
    if (is_of_banks) identity.name += inputs.files.back().hash;
    DeliveryLog log =
        is_of_banks ? read_dynalog(decoded_text(std::move(bytes)), text) : read_trajectory_log(bytes, text);
    log.time = file.time;
    return log;
}

DeliveryHistory read_history(const std::vector<Path>& paths, const Treatment& treatment, Inputs& inputs,
                             Remarks& remarks) {
    LogMatcher matcher(treatment.plan, treatment.beams);
    std::map<std::string, std::string> values_by_name;
    for (LogFile file : ordered_logs(inputs.folder, paths)) {
        stop_if_cancelled();
        file.is_companion = false;
        within(text_of(file.path), [&] {
            Inputs own{inputs.folder, {}};
            LogIdentity identity;
            const DeliveryLog log = read_identified_log(file, own, identity);
            const auto [known, is_new] = values_by_name.emplace(identity.name, identity.values_hash);
            if (known->second != identity.values_hash)
                refuse("has the UID of another record, but other contents; remove one");
            if (!is_new) return remarks.warn("a copy of a log counts only once");
            matcher.add(log, file.path, remarks);
            if (!log.runs.empty()) inputs.files.insert(inputs.files.end(), own.files.begin(), own.files.end());
        });
    }
    DeliveryHistory history = std::move(matcher).history();
    if (std::ranges::all_of(history.beams, [](const BeamHistory& beam) { return beam.passes.empty(); }))
        refuse("the logs hold no treatment beam with monitor units");
    return history;
}

void scale_planned_dose(PlannedDose& planned, double factor) {
    for (float& value : planned.grid.values) value = static_cast<float>(value * factor);
    for (DoseTerm& term : planned.terms) term.factor *= factor;
    for (auto& [number, term] : planned.beam_terms) term.factor *= factor;
}

}  // namespace

std::string start_of_log(const Path& path) {
    std::ifstream file = open_file(path);
    std::string start(1024, '\0');
    file.read(start.data(), std::ssize(start));
    start.resize(static_cast<std::size_t>(file.gcount()));
    return start;
}

std::optional<LogFile> identify_log(const Path& folder, const Path& path) {
    const std::string start = start_of_log(folder / path);
    const std::string name = text_of(path.filename());
    if (const std::optional<LogTime> time = trf_time(start)) return LogFile{path, LogFormat::trf, false, time};
    if (const bool is_text = is_trajectory_text(start); is_text || is_trajectory_log(start))
        return LogFile{path, LogFormat::trajectory, is_text, time_in_name(name, LogFormat::trajectory)};
    if (is_dynalog(start))
        return LogFile{path, LogFormat::dynalog, name.find_first_of("Bb") == 0, time_in_name(name, LogFormat::dynalog)};
    std::optional<LogFile> record;
    fault_of([&] {
        const std::optional<DicomItem> file = DicomItem::read_start(folder / path, dicom_tag::TreatmentTime);
        if (!file || !is_treatment_record(*file)) return;
        record = {path, LogFormat::treatment_record};
        record->time = treatment_time(*file);
    });
    return record;
}

DeliveryLog read_log_file(const Path& path, Inputs& inputs) {
    const std::optional<LogFile> file = identify_log(inputs.folder, path);
    if (!file) refuse_as_no_log(path);
    LogIdentity identity;
    return read_identified_log(*file, inputs, identity);
}

void choose_logged_groups(Treatment& treatment, const std::vector<Path>& paths, const Path& folder) {
    BeamChoice& choice = treatment.choice;
    choice.follows_logs = true;
    if (choice.fraction_group || treatment.plan.fraction_groups.size() < 2) return;
    Inputs unused{folder, {}};
    Remarks said_later;
    std::set<std::int32_t> groups;
    for (const BeamHistory& beam : read_history(paths, treatment, unused, said_later).beams) {
        if (!beam.passes.empty()) groups.insert(beam.fraction_group);
    }
    choice.has_all_groups = groups.size() > 1;
    if (groups.size() == 1) choice.fraction_group = *groups.begin();
}

void follow_logs(Case& subject, Treatment& treatment, const std::vector<Path>& paths) {
    DeliveryHistory history = read_history(paths, treatment, subject.origin.inputs, subject.remarks);
    const std::optional<double> share = follow_history(treatment, std::move(history), subject.remarks);
    if (!subject.planned) return;
    if (share) return scale_planned_dose(*subject.planned, *share);
    subject.planned.reset();
    subject.remarks.warn("the RTDOSE is passed over: the logs hold other shares of its fraction groups");
}

}  // namespace bitdose::clinic
