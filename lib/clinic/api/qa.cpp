#include <atomic>

#include "clinic/api/dose_handle.hpp"
#include "clinic/api/object_handles.hpp"
#include "clinic/io/export/export_case.hpp"
#include "clinic/io/job/qa_settings_keys.hpp"
#include "clinic/qa/delivery/delivery_findings.hpp"
#include "clinic/workflows/check_list.hpp"
#include "clinic/workflows/plan_check.hpp"
#include "support/tasks.hpp"

using namespace bitdose::clinic;

struct bitdose_qa {
    enum class State : std::uint8_t { unread, read, running, done };

    QaSettingsSource settings;
    std::unique_ptr<PlanCheck> check;
    std::atomic<State> state = State::unread;
    std::stop_source cancellation;

    [[nodiscard]] const Findings& findings() const {
        if (state != State::done) refuse_field("qa", "has not been run to its end");
        return check->findings();
    }
};

struct bitdose_qa_list {
    CheckList contents;
};

namespace {

template <class Item>
const Item& qa_item_at(const std::vector<Item>& items, std::uint32_t index) {
    if (index >= items.size()) refuse_field("index", "there are {}", items.size());
    return items[index];
}

const char* qa_line_at(const std::vector<std::string>& lines, std::uint32_t index) {
    return index < lines.size() ? lines[index].c_str() : nullptr;
}

/// Empty before the files are read.
const Findings& qa_findings_so_far(const bitdose_qa* qa) {
    static const Findings none;
    return qa != nullptr && qa->check ? qa->check->findings() : none;
}

std::int32_t qa_level_of(Level level) { return BITDOSE_LEVEL_WITHIN_TOLERANCE + static_cast<std::int32_t>(level); }

std::int32_t qa_verdict_of(Verdict verdict) {
    return verdict == Verdict::pass   ? BITDOSE_QA_PASS
           : verdict == Verdict::fail ? BITDOSE_QA_FAIL
                                      : BITDOSE_QA_NOT_COMPARED;
}

bitdose_run_options options_of_check(const bitdose_run_options* options) {
    auto chosen = initial(bitdose_run_options_init);
    const bitdose_run_options wanted = options != nullptr ? read_struct(options, "options", chosen) : chosen;
    chosen.progress = wanted.progress;
    chosen.progress_payload = wanted.progress_payload;
    chosen.audit_share = wanted.audit_share;
    chosen.use_every_device = wanted.use_every_device;
    return chosen;
}

template <class Make>
std::int32_t prepare_check(bitdose_qa* qa, const char* machine, bitdose_error* error, const Make& make) {
    return guarded(error, [&] {
        if (required(qa, "qa")->state != bitdose_qa::State::unread) refuse_field("qa", "has been read already");
        QaSettingsSource source = qa->settings;
        if (machine != nullptr && *machine != '\0') source.set("machine", machine);
        const QaSettings settings = source.settings();
        bitdose::in_own_arena(settings.threads, [&] { qa->check = make(settings); });
        qa->state = bitdose_qa::State::read;
    });
}

}  // namespace

int32_t bitdose_qa_create(bitdose_qa** qa, bitdose_error* error) {
    return guarded(error, [&] {
        *required(qa, "qa") = nullptr;
        *qa = std::make_unique<bitdose_qa>().release();
    });
}

void bitdose_qa_free(bitdose_qa* qa) { delete qa; }

int32_t bitdose_qa_set(bitdose_qa* qa, const char* key, const char* value, bitdose_error* error) {
    return guarded(error, [&] {
        if (required(qa, "qa")->state != bitdose_qa::State::unread) refuse_field("qa", "has been read already");
        qa->settings.set(required(key, "key"), required(value, "value"));
    });
}

int32_t bitdose_qa_read(bitdose_qa* qa, const char* folder, const char* machine, const char* out_folder,
                        bitdose_error* error) {
    return prepare_check(qa, machine, error, [&](const QaSettings& settings) {
        return std::make_unique<PlanCheck>(required_path(folder), required_path(out_folder), settings);
    });
}

int32_t bitdose_qa_take(bitdose_qa* qa, const bitdose_case* subject, const char* out_folder, bitdose_error* error) {
    return prepare_check(qa, nullptr, error, [&](const QaSettings& settings) {
        const std::optional<Path> out = out_folder == nullptr ? std::nullopt : std::optional(required_path(out_folder));
        return std::make_unique<PlanCheck>(case_to_check(parts_of(subject), settings), out, settings);
    });
}

int32_t bitdose_qa_run(bitdose_qa* qa, bitdose_engine* engine, const bitdose_run_options* options,
                       bitdose_error* error) {
    return guarded(error, [&] {
        if (required(qa, "qa")->state != bitdose_qa::State::read)
            refuse_field("qa", "must have been read, and not yet run");
        required(engine, "engine");
        const bitdose_run_options chosen = options_of_check(options);
        qa->state = bitdose_qa::State::running;
        const std::stop_callback by_canceller(bitdose::watched_token(), [qa] { bitdose_qa_cancel(qa); });
        const bitdose::ScopedWatch watch(&qa->cancellation);
        qa->check->run(engine, chosen);
        qa->state = bitdose_qa::State::done;
    });
}

void bitdose_qa_cancel(bitdose_qa* qa) {
    if (qa != nullptr) qa->cancellation.request_stop();
}

const char* bitdose_qa_warning(const bitdose_qa* qa, uint32_t index) {
    return qa_line_at(qa_findings_so_far(qa).remarks.warnings, index);
}

const char* bitdose_qa_reason(const bitdose_qa* qa, uint32_t index) {
    return qa_line_at(qa_findings_so_far(qa).remarks.objections, index);
}

const char* bitdose_qa_diagnosis(const bitdose_qa* qa, uint32_t index) {
    const std::optional<Diagnosis>& diagnosis = qa_findings_so_far(qa).diagnosis;
    return diagnosis ? qa_line_at(diagnosis->sentences, index) : nullptr;
}

const char* bitdose_qa_undelivered_beam(const bitdose_qa* qa, uint32_t index) {
    const std::shared_ptr<const DeliveryFindings>& delivery = qa_findings_so_far(qa).delivery;
    return delivery ? qa_line_at(delivery->undelivered, index) : nullptr;
}

const char* bitdose_qa_not_checked(const bitdose_qa* qa, uint32_t index) {
    return qa_line_at(qa_findings_so_far(qa).not_checked, index);
}

void bitdose_qa_summary_init(bitdose_qa_summary* summary, uint64_t size) { init_struct(summary, size); }
void bitdose_qa_check_init(bitdose_qa_check* check, uint64_t size) { init_struct(check, size); }
void bitdose_qa_beam_init(bitdose_qa_beam* beam, uint64_t size) { init_struct(beam, size); }
void bitdose_qa_dvh_init(bitdose_qa_dvh* dvh, uint64_t size) { init_struct(dvh, size); }

int32_t bitdose_qa_get_summary(bitdose_qa_summary* summary, const bitdose_qa* qa, bitdose_error* error) {
    return guarded(error, [&] {
        const Findings& findings = required(qa, "qa")->findings();
        bitdose_qa_summary value{};
        value.histories = findings.histories;
        value.uncertainty_percent = findings.uncertainty_percent;
        value.elapsed_s = findings.elapsed_s;
        value.verdict = qa_verdict_of(findings.verdict);
        value.fractions = static_cast<std::uint32_t>(findings.fractions);
        value.check_count = static_cast<std::uint32_t>(findings.checks.size());
        value.structure_count = static_cast<std::uint32_t>(findings.structures.size());
        value.level = findings.level ? qa_level_of(*findings.level) : BITDOSE_LEVEL_NONE;
        value.beam_count = static_cast<std::uint32_t>(findings.beams.size());
        value.has_planned_dose = findings.planned ? 1 : 0;
        write_struct(summary, "summary", value);
    });
}

int32_t bitdose_qa_get_check(bitdose_qa_check* check, const bitdose_qa* qa, uint32_t index, bitdose_error* error) {
    return guarded(error, [&] {
        const VerdictCheck& found = qa_item_at(required(qa, "qa")->findings().checks, index);
        write_struct(check, "check",
                     {.size = 0,
                      .name = found.name.c_str(),
                      .value_percent = found.in_percent(found.value),
                      .limit_percent = found.in_percent(found.tolerance),
                      .is_gamma = found.kind == VerdictCheck::Kind::gamma ? 1 : 0,
                      .passes = found.passes() ? 1 : 0,
                      .kind = name_of(found.kind),
                      .unit = found.unit.c_str(),
                      .value = found.value,
                      .tolerance = found.tolerance,
                      .action_limit = found.action_limit,
                      .sigma = found.sigma,
                      .bound = static_cast<std::int32_t>(found.bound),
                      .level = qa_level_of(found.level())});
    });
}

int32_t bitdose_qa_get_beam(bitdose_qa_beam* beam, const bitdose_qa* qa, uint32_t index, bitdose_error* error) {
    return guarded(error, [&] {
        const BeamFindings& found = qa_item_at(required(qa, "qa")->findings().beams, index);
        const Estimate weight = found.fitted_weight.value_or(Estimate{});
        write_struct(beam, "beam",
                     {.size = 0,
                      .name = found.name.c_str(),
                      .fitted_weight = weight.value,
                      .fitted_sigma = weight.sigma,
                      .number = found.number,
                      .is_fitted = found.fitted_weight ? 1 : 0});
    });
}

int32_t bitdose_qa_dose(bitdose_dose** dose, const bitdose_qa* qa, bitdose_error* error) {
    return create(dose, "dose", error, [&] {
        return bitdose_dose{.contents = required(qa, "qa")->findings().computed, .is_computed = true};
    });
}

int32_t bitdose_qa_get_dvh(bitdose_qa_dvh* dvh, const bitdose_qa* qa, uint32_t index, int32_t planned,
                           bitdose_error* error) {
    return guarded(error, [&] {
        const StructureFindings& structure = qa_item_at(required(qa, "qa")->findings().structures, index);
        if (planned != 0 && !structure.planned) refuse_field("planned", "there is no planned dose");
        const Dvh& found = planned != 0 && structure.planned ? *structure.planned : structure.computed;
        write_struct(dvh, "dvh",
                     view_of(found, structure.name, structure.type, structure.volume_cm3, structure.covered_percent));
    });
}

int32_t bitdose_qa_list_read(bitdose_qa_list** list, const bitdose_qa* settings, const char* folder,
                             const char* out_folder, bitdose_error* error) {
    return create(list, "list", error, [&] {
        return CheckList(required_path(folder), required_path(out_folder),
                         required(settings, "settings")->settings.settings());
    });
}

void bitdose_qa_list_free(bitdose_qa_list* list) { delete list; }

uint32_t bitdose_qa_list_count(const bitdose_qa_list* list) {
    return list == nullptr ? 0 : static_cast<std::uint32_t>(list->contents.rows().size());
}

int32_t bitdose_qa_list_is_of_many(const bitdose_qa_list* list) {
    return list != nullptr && list->contents.is_of_many() ? 1 : 0;
}

void bitdose_qa_outcome_init(bitdose_qa_outcome* outcome, uint64_t size) { init_struct(outcome, size); }

int32_t bitdose_qa_list_run(bitdose_qa_outcome* outcome, bitdose_qa_list* list, uint32_t index, bitdose_engine* engine,
                            const bitdose_run_options* options, bitdose_error* error) {
    return guarded(error, [&] {
        const SummaryRow& row = qa_item_at(required(list, "list")->contents.rows(), index);
        write_struct(
            outcome, "outcome",
            {.size = 0, .name = "", .reason = "", .status = BITDOSE_FAILED, .verdict = BITDOSE_QA_NOT_COMPARED});
        const CheckList::Outcome ended =
            list->contents.run(index, required(engine, "engine"), options_of_check(options));
        write_struct(outcome, "outcome",
                     {.size = 0,
                      .name = row.name.c_str(),
                      .reason = row.reason.c_str(),
                      .status = ended.status,
                      .verdict = qa_verdict_of(ended.verdict)});
    });
}
