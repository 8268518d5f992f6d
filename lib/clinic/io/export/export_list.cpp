#include "clinic/io/export/export_list.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "clinic/base/absolute_path.hpp"
#include "clinic/base/text.hpp"
#include "clinic/io/export/export_kinds.hpp"
#include "support/cancellation.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::size_t max_listed_entries = 20'000;

bool is_any_plan(const ListedFile& file) {
    return is_beam_plan(file) || file.is_of(dicom_class::rt_ion_plan, "RTPLAN");
}
bool is_dose_file(const ListedFile& file) { return file.is_of(dicom_class::rt_dose, "RTDOSE"); }

/// Of a subfolder, or of the files that lie in the folder itself. Paths are from the folder.
struct Holdings {
    Path subfolder;
    ListedFiles plans{};
    ListedFiles doses{};  ///< of a planning system
    std::set<std::string> patients{};
    std::set<std::string> patients_with_ct{};
    DicomIdentity identity{};  ///< of any DICOM file
    bool has_own_doses = false;

    void add(const Path& folder, const ListedFile& file) {
        if (is_dose_file(file) && lies_beside_its_record(folder / file.path)) {
            has_own_doses = true;
            return;
        }
        if (file.identity.sop_class.empty() && file.identity.modality.empty()) return;
        identity = file.identity;
        patients.insert(identity.patient_id);
        if (is_ct_file(file)) patients_with_ct.insert(identity.patient_id);
        if (is_any_plan(file)) plans.push_back(file);
        if (is_dose_file(file)) doses.push_back(file);
    }
};

/// The folder's own files come first.
std::vector<Holdings> holdings_in(const Path& folder, const Path& out) {
    std::error_code error;
    std::set<Path> names;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        names.insert(entry->path().filename());
        if (names.size() > max_listed_entries) refuse("the folder holds more than {} entries", max_listed_entries);
    }
    if (error) refuse("the folder cannot be read: {}", error.message());
    std::vector<Holdings> all(1);
    for (const Path& name : names) {
        stop_if_cancelled();
        if (std::filesystem::is_regular_file(folder / name, error)) {
            all.front().add(folder, list_file(folder, name));
        } else if (!text_of(name).starts_with('.') && !std::filesystem::equivalent(folder / name, out, error)) {
            Holdings holdings{name};
            ListedFiles files;
            fault_of([&] { files = list_folder(folder / name); });  // its check gives the same refusal
            for (ListedFile& file : files) {
                file.path = name / file.path;
                holdings.add(folder, file);
            }
            if (!holdings.has_own_doses || !holdings.patients.empty()) all.push_back(std::move(holdings));
        }
    }
    return all;
}

/// Each sum that has a dose; and each plan, unless its only dose is that of a sum. Copies of a plan count once.
std::vector<ListedFiles> checks_among(const Holdings& holdings, const Path& folder) {
    std::map<std::string, ListedFile> plans;
    for (const ListedFile& plan : holdings.plans) plans.emplace(plan.identity.sop_instance, plan);
    std::set<std::set<std::string>> dosed;
    for (const ListedFile& dose : plans.size() > 1 ? holdings.doses : ListedFiles())
        dosed.insert(plans_of_dose(folder / dose.path));
    std::vector<ListedFiles> checks;
    std::set<std::string> summed;
    for (const std::set<std::string>& uids : dosed) {
        if (uids.size() < 2 || !std::ranges::all_of(uids, [&](const std::string& uid) { return plans.contains(uid); }))
            continue;
        ListedFiles& sum = checks.emplace_back();
        for (const std::string& uid : uids) sum.push_back(plans.at(uid));
        std::ranges::sort(sum, {}, &ListedFile::path);
        summed.insert(uids.begin(), uids.end());
    }
    for (const auto& [uid, plan] : plans) {
        if (!summed.contains(uid) || dosed.contains({uid})) checks.push_back({plan});
    }
    std::ranges::stable_sort(checks, {}, [](const ListedFiles& check) { return check.front().path; });
    return checks;
}

void add_exports(std::vector<ListedExport>& exports, const Holdings& holdings, const Path& folder) {
    const Path own_folder = holdings.subfolder.empty() ? folder : folder / holdings.subfolder;
    const std::vector<ListedFiles> checks = checks_among(holdings, folder);
    for (const ListedFiles& plans : checks) {
        ListedExport found{text_of(holdings.subfolder), own_folder, {}, plans.front().identity};
        for (const ListedFile& plan : plans) found.plans.push_back(text_of(absolute_path(folder / plan.path)));
        if (checks.size() > 1 || found.name.empty()) {
            found.name = text_of(Path(plans.front().path).replace_extension()) + (plans.size() > 1 ? "-sum" : "");
            std::ranges::replace_if(
                found.name, [](char letter) { return letter == '/' || letter == '\\'; }, '-');
        }
        exports.push_back(std::move(found));
    }
}

/// Also where the file system ignores the case of letters.
void make_names_differ(std::vector<ListedExport>& exports, const std::string& reserved_name) {
    std::set<std::string> taken{reserved_name, ".", ".."};
    for (ListedExport& one : exports) {
        const std::string wanted = one.name;
        for (int count = 2; !taken.insert(lower_case(one.name)).second; ++count)
            one.name = fmt::format("{}-{}", wanted, count);
    }
}

}  // namespace

ExportList list_exports(const Path& folder, const Path& out, const std::string& reserved_name) {
    const std::vector<Holdings> all = holdings_in(folder, out);
    std::set<std::string> with_loose_ct;
    for (const Holdings& holdings : all) {
        if (holdings.plans.empty() || holdings.subfolder.empty())
            with_loose_ct.insert(holdings.patients_with_ct.begin(), holdings.patients_with_ct.end());
    }
    ExportList list;
    Holdings loose;
    std::set<std::string> patients;
    std::size_t whole_exports = 0;
    for (const Holdings& holdings : all) {
        const auto needs_loose_ct = [&](const ListedFile& plan) {
            return with_loose_ct.contains(plan.identity.patient_id);
        };
        for (const ListedFile& plan : holdings.plans) patients.insert(plan.identity.patient_id);
        if (holdings.subfolder.empty() || holdings.plans.empty() ||
            (holdings.patients_with_ct.empty() && std::ranges::any_of(holdings.plans, needs_loose_ct))) {
            loose.plans.insert(loose.plans.end(), holdings.plans.begin(), holdings.plans.end());
            loose.doses.insert(loose.doses.end(), holdings.doses.begin(), holdings.doses.end());
        } else {
            ++whole_exports;
            add_exports(list.exports, holdings, folder);
        }
    }
    add_exports(list.exports, loose, folder);
    list.is_of_many = patients.size() > 1 || whole_exports > 1;

    // An export that has lost its plan must not go unnoticed.
    std::set<std::string> planned;
    for (const ListedFile& plan : loose.plans) planned.insert(plan.identity.patient_id);
    for (const Holdings& holdings : all) {
        const bool is_used = !holdings.patients.empty() && std::ranges::includes(planned, holdings.patients);
        if (!holdings.subfolder.empty() && holdings.plans.empty() && !is_used)
            list.exports.push_back({text_of(holdings.subfolder), folder / holdings.subfolder, {}, holdings.identity});
    }
    if (list.exports.empty()) refuse("the folder holds no RTPLAN");
    std::ranges::stable_sort(list.exports, {}, &ListedExport::name);
    make_names_differ(list.exports, reserved_name);
    return list;
}

}  // namespace bitdose::clinic
