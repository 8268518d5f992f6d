#include "clinic/io/export/export_files.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "clinic/base/absolute_path.hpp"
#include "clinic/base/side_by_side.hpp"
#include "clinic/base/text.hpp"
#include "clinic/domain/plan_sum.hpp"
#include "clinic/io/dicom/ct_series.hpp"
#include "clinic/io/dicom/other_modalities.hpp"
#include "clinic/io/dicom/rt_dose.hpp"
#include "clinic/io/dicom/rt_plan.hpp"
#include "clinic/io/dicom/rt_structures.hpp"
#include "clinic/io/export/export_kinds.hpp"

namespace bitdose::clinic {
namespace {

struct LoadedFile : ListedFile {
    LoadedDicom loaded;
};

std::string label_of(const LoadedFile& plan) { return plan.loaded.item.text(dicom_tag::RTPlanLabel); }

std::string plans_in_words(const std::vector<LoadedFile>& plans) {
    std::string list;
    for (const LoadedFile& plan : plans) list += fmt::format("\n  {}  \"{}\"", plan.name(), label_of(plan));
    return list;
}

[[noreturn]] void refuse_several_plans(const std::vector<LoadedFile>& plans) {
    refuse("the folder holds {} plans; choose one with the setting \"plan\", by its file or label, or their \"sum\":{}",
           plans.size(), plans_in_words(plans));
}

class ExportReader {
public:
    ExportReader(const Path& folder, const QaSettings& settings, Remarks& remarks)
        : folder_(folder), settings_(settings), remarks_(remarks), files_(list_folder(folder)) {}

    CaseParts find_all() {
        find_plan();
        CaseParts parts;
        const bool has_ct = std::ranges::any_of(files_, is_ct_file);
        if (!settings_.water && !has_ct)
            refuse("the folder holds no CT; the setting \"phantom\" puts a box of water in its place");
        if (settings_.water && has_ct)
            remarks_.warn("the folder's CT and structures are not used: a box of water stands in their place");
        Remarks of_doses;
        side_by_side(
            [&] {
                if (!settings_.water) parts.patient = find_patient();
            },
            [&] { find_doses(of_doses); });
        for (const std::string& warning : of_doses.warnings) remarks_.warn(warning);
        parts.plan = std::move(found_);
        return parts;
    }

    GivenPlan find_plan_and_doses() {
        find_plan();
        find_doses(remarks_);
        return std::move(found_);
    }

    GivenPatient find_patient_of(const GivenPlan& plan) {
        found_ = plan;
        return find_patient();
    }

private:
    [[nodiscard]] ListedFiles files_of_class(std::string_view sop_class, std::string_view modality) const {
        ListedFiles chosen = files_;
        std::erase_if(chosen, [&](const ListedFile& file) { return !file.is_of(sop_class, modality); });
        return chosen;
    }

    /// Calls `use` for each file that is no copy of an earlier one, in whatever encoding. Returns the faults of those
    /// that cannot be read.
    template <class Use>
    std::vector<std::string> load_each(const ListedFiles& files, std::uint64_t max_bytes, const Use& use) const {
        std::map<std::string, std::vector<LoadedDicom>> by_uid;
        std::map<std::string, std::size_t> unread;  // a file is held only while one of its UID is to come
        for (const ListedFile& file : files) ++unread[file.identity.sop_instance];
        std::vector<std::string> faults;
        for (const ListedFile& file : files) {
            std::optional<LoadedDicom> loaded;
            std::vector<LoadedDicom>& namesakes = by_uid[file.identity.sop_instance];
            const std::string fault = fault_of([&] {
                LoadedDicom next = load_dicom(folder_ / file.path, max_bytes);
                const auto is_same = [&](const LoadedDicom& one) {
                    return one.hash == next.hash || one.item.has_same_values(next.item);
                };
                if (std::ranges::none_of(namesakes, is_same)) loaded = std::move(next);
            });
            if (!fault.empty()) faults.push_back(file.name() + ": " + fault);
            if (!loaded) continue;
            if (--unread[file.identity.sop_instance] > 0) namesakes.push_back(*loaded);
            use(LoadedFile{file, *loaded});
        }
        return faults;
    }

    [[nodiscard]] bool is_named(const ListedFile& file, const std::string& name) const {
        std::error_code ignored;
        return file.path == path_of(name) || file.path.filename() == path_of(name) ||
               file.identity.sop_instance == name ||
               std::filesystem::equivalent(folder_ / file.path, path_of(name), ignored);
    }

    void find_plan() {
        std::ranges::copy_if(files_, std::back_inserter(plans_), is_beam_plan);
        if (plans_.empty()) {
            for (const ListedFile& file : files_)
                within(file.name(), [&] { refuse_other_plan_class(file.identity.sop_class); });
            refuse("the folder holds no RTPLAN{}", first_fault_in(files_));
        }
        std::vector<LoadedFile> all;
        const std::vector<std::string> faults =
            load_each(std::exchange(plans_, {}), max_plan_bytes, [&](const LoadedFile& plan) {
                plans_.push_back(plan);
                all.push_back(plan);
            });
        const std::vector<std::string>& names = settings_.plans;
        const bool is_sum = names == std::vector<std::string>{"sum"} && plans_named(all, "sum").empty();
        // A damaged plan may be the one that is meant.
        if (!faults.empty() && (names.empty() || is_sum)) refuse("{}", faults[0]);
        std::vector<LoadedFile> chosen;
        if (is_sum || names.empty()) {
            chosen = is_sum ? plans_of_sum(all) : unchosen_plans(all);
        } else {
            for (const std::string& name : names) chosen.push_back(plan_named(all, name, faults));
        }
        std::vector<GivenPlan> given;
        given.reserve(chosen.size());
        for (const LoadedFile& plan : chosen)
            given.push_back(within(plan.name(), [&] { return given_plan_of(plan.loaded, plan.path); }));
        found_ = sum_of_plans(std::move(given));
    }

    [[nodiscard]] std::vector<LoadedFile> plans_named(std::vector<LoadedFile> plans, const std::string& name) const {
        std::erase_if(plans, [&](const LoadedFile& plan) { return !is_named(plan, name) && label_of(plan) != name; });
        return plans;
    }

    [[nodiscard]] LoadedFile plan_named(const std::vector<LoadedFile>& all, const std::string& name,
                                        const std::vector<std::string>& faults) const {
        const std::vector<LoadedFile> found = plans_named(all, name);
        if (found.empty() && !faults.empty()) refuse("{}", faults[0]);
        if (found.empty())
            refuse("the folder has no plan \"{}\"; the setting \"plan\" may be the file or the label of:{}", name,
                   plans_in_words(all));
        if (found.size() > 1) refuse_several_plans(all);
        return found.front();
    }

    /// The plans of each sum that has a dose.
    [[nodiscard]] std::set<std::set<std::string>> sums_with_a_dose() const {
        std::set<std::set<std::string>> sums;
        for (const ListedFile& dose : settings_.compares_nothing() ? doses_of_system() : candidate_doses()) {
            if (const std::set<std::string> uids = plans_of_dose(folder_ / dose.path); uids.size() > 1)
                sums.insert(uids);
        }
        return sums;
    }

    /// The only one; or all, where a dose is that of their sum.
    [[nodiscard]] std::vector<LoadedFile> unchosen_plans(const std::vector<LoadedFile>& all) const {
        std::set<std::string> uids;
        for (const LoadedFile& plan : all) uids.insert(plan.identity.sop_instance);
        if (all.size() > 1 && !sums_with_a_dose().contains(uids)) refuse_several_plans(all);
        return all;
    }

    /// Those that the dose of a sum names; without one, all.
    [[nodiscard]] std::vector<LoadedFile> plans_of_sum(std::vector<LoadedFile> plans) const {
        const std::set<std::set<std::string>> sums = sums_with_a_dose();
        if (sums.size() > 1)
            refuse("the folder holds the doses of {} sums; name each plan of one with the setting \"plan\":{}",
                   sums.size(), plans_in_words(plans));
        if (sums.empty()) return plans;
        const std::set<std::string>& uids = *sums.begin();
        std::erase_if(plans, [&](const LoadedFile& plan) { return !uids.contains(plan.identity.sop_instance); });
        if (plans.size() < uids.size())
            refuse("an RTDOSE is of a sum of {} plans, and the folder holds only {} of them", uids.size(),
                   plans.size());
        return plans;
    }

    /// Nothing where the user does without.
    std::optional<LoadedFile> choose_structures() {
        ListedFiles sets = files_of_class(dicom_class::rt_structure_set, "RTSTRUCT");
        const std::string& uid = found_.plan.structure_set_uid;
        if (sets.empty()) {
            if (!settings_.structures.has_no_body()) {
                refuse(
                    "the folder holds no RTSTRUCT; export it, or with the setting \"body\" as none compute on the bare "
                    "CT{}",
                    first_fault_in(files_));
            }
            return std::nullopt;
        }
        const std::string first_name = sets[0].name();
        if (!uid.empty()) std::erase_if(sets, [&](const ListedFile& set) { return set.identity.sop_instance != uid; });
        if (sets.empty())
            refuse("{}: is not the plan's structure set, {}, which is not in the folder", first_name, uid);
        std::optional<LoadedFile> chosen;
        const std::vector<std::string> faults = load_each(sets, max_dicom_bytes, [&](const LoadedFile& set) {
            if (chosen)
                refuse("{} and {} may both be the plan's structure set; remove one", sets[0].name(), set.name());
            chosen = set;
        });
        if (!faults.empty() && (!chosen || uid.empty())) refuse("{}", faults[0]);
        if (uid.empty()) remarks_.warn(fmt::format("the plan names no structure set; {} is taken", first_name));
        return chosen;
    }

    GivenPatient find_patient() {
        const std::optional<LoadedFile> set = choose_structures();
        std::optional<StructureSet> structures;
        if (set) {
            structures = within(set->name(), [&] { return structure_set_of(set->loaded.item); });
            check_is_with_plan(set->name(), set->identity, found_, remarks_);
        }
        const CtContext context{.structures = structures ? &*structures : nullptr,
                                .frame_of_reference = found_.plan.frame_of_reference};
        GivenPatient patient = patient_of(read_ct_series(folder_, files_, "", context), ".");
        check_is_with_plan("the CT", patient.ct->identity, found_, remarks_);
        patient.structures = std::move(structures);
        if (set) patient.files.push_back({"phantom.structures", set->path, set->loaded.hash});
        return patient;
    }

    [[nodiscard]] ListedFiles doses_of_system() const {
        ListedFiles doses = files_of_class(dicom_class::rt_dose, "RTDOSE");
        std::erase_if(doses, [&](const ListedFile& dose) { return lies_beside_its_record(folder_ / dose.path); });
        return doses;
    }

    [[nodiscard]] ListedFiles candidate_doses() const {
        if (settings_.dose.empty()) return doses_of_system();
        ListedFiles doses = files_of_class(dicom_class::rt_dose, "RTDOSE");
        std::erase_if(doses, [&](const ListedFile& dose) { return !is_named(dose, settings_.dose); });
        if (!doses.empty()) return doses;
        // The one that the user names may lie anywhere.
        const ListedFile named = list_file({}, absolute_path(path_of(settings_.dose)));
        if (!named.fault.empty()) refuse("{}: {}", settings_.dose, named.fault);
        if (!named.is_of(dicom_class::rt_dose, "RTDOSE")) refuse("{}: is not an RTDOSE", settings_.dose);
        return {named};
    }

    /// Nothing for the dose of another of the folder's plans.
    std::optional<SystemDose> usable_dose(const LoadedFile& dose, Remarks& remarks) const {
        const DicomItem& file = dose.loaded.item;
        SystemDose usable = system_dose_of(file, dose.name(), dose.loaded.hash);
        const auto is_of = [&](const ListedFile& plan) {
            return std::ranges::count(usable.header.plans, plan.identity.sop_instance) > 0;
        };
        if (!usable.header.is_of_any(found_.plan.uids()) && settings_.dose.empty()) {
            if (std::ranges::any_of(plans_, is_of)) return std::nullopt;
            if (!usable.header.plans.empty() || plans_.size() > 1)
                refuse("{}: is the dose of another plan than {}", dose.name(), found_.lineage.name);
        }
        if (!file.has(dicom_tag::PixelData) && file.has(dicom_tag::DVHSequence))
            refuse("{}: holds only histograms", dose.name());
        check_dose_serves(usable, found_, remarks);
        usable.lineage = [lineage = usable.lineage()] { return lineage; };  // which lets go of the file
        return usable;
    }

    void find_doses(Remarks& remarks) {
        const std::vector<std::string> faults =
            load_each(settings_.compares_nothing() ? ListedFiles() : candidate_doses(), max_dicom_bytes,
                      [&](const LoadedFile& file) {
                          std::optional<SystemDose> dose;
                          const std::string fault = fault_of([&] { dose = usable_dose(file, remarks); });
                          if (!fault.empty()) found_.unusable_doses.push_back(fault);
                          if (!dose) return;
                          check_is_with_plan(file.name(), file.identity, found_, remarks);
                          found_.doses.push_back(*std::move(dose));
                      });
        found_.unusable_doses.insert(found_.unusable_doses.end(), faults.begin(), faults.end());
        for (const ListedFile& file : files_) {
            if (is_spoilt_dicom(file))
                found_.unusable_doses.push_back(file.name() + ": is empty, cut short or not DICOM");
        }
    }

    const Path& folder_;
    const QaSettings& settings_;
    Remarks& remarks_;
    ListedFiles files_;
    ListedFiles plans_;
    GivenPlan found_;
};

void make_absolute(std::vector<Input>& files, const Path& folder) {
    for (Input& file : files) file.path = absolute_path(folder / file.path).lexically_normal();
}

}  // namespace

CaseParts read_export_files(const Path& folder, const QaSettings& settings, Remarks& remarks) {
    return ExportReader(folder, settings, remarks).find_all();
}

GivenPlan read_plan_files(const Path& path, const std::string& choice) {
    if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
        if (!choice.empty()) refuse("is no folder, so it holds no plans to choose among");
        return given_plan_of(load_dicom(path, max_plan_bytes), absolute_path(path));
    }
    QaSettings settings;
    if (!choice.empty()) settings.plans = {choice};
    Remarks remarks;
    GivenPlan plan = ExportReader(path, settings, remarks).find_plan_and_doses();
    plan.warnings = remarks.warnings;
    make_absolute(plan.files, path);
    return plan;
}

GivenPatient read_patient_files(const Path& folder, const GivenPlan& plan) {
    QaSettings settings;
    settings.structures.body = "none";
    Remarks left_to_a_check;
    GivenPatient patient = ExportReader(folder, settings, left_to_a_check).find_patient_of(plan);
    make_absolute(patient.files, folder);
    return patient;
}

}  // namespace bitdose::clinic
