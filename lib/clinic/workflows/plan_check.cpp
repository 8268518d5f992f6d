#include "clinic/workflows/plan_check.hpp"

#include "clinic/base/side_by_side.hpp"
#include "clinic/io/export/export_case.hpp"
#include "clinic/io/grids/dose_file.hpp"
#include "clinic/qa/anatomy.hpp"
#include "clinic/qa/delivery/delivery_checks.hpp"
#include "clinic/qa/facts.hpp"
#include "clinic/qa/judgement.hpp"
#include "clinic/qa/verdict.hpp"
#include "clinic/record/dose_output.hpp"
#include "clinic/report/fonts.hpp"
#include "clinic/report/qa/report_json.hpp"
#include "clinic/workflows/check_folder.hpp"
#include "support/tasks.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::uint64_t qa_report_bytes = 8 * mebibyte;
constexpr int most_longer_runs = 2;  ///< each has half the noise of the last

/// Always with a channel for each beam, so that the dose's bits do not depend on what is asked of it.
Calculation calculation_of(Case subject, const QaSettings& settings) {
    if (!subject.treatment) refuse("only a plan can be checked");
    subject.settings = settings.run;
    subject.channels = Channels{.by = ChannelKind::source, .has_even_histories = false, .thinning_percent = 0};
    return Calculation(std::move(subject));
}

Calculation calculation_of(const Path& folder, const QaSettings& settings, StageClock& clock) {
    Case subject = clock.time("read the files", [&] { return read_export(folder, settings); });
    return clock.time("build the phantom", [&] {
        return within(text_of(folder), [&] { return calculation_of(std::move(subject), settings); });
    });
}

}  // namespace

PlanCheck::PlanCheck(const Path& folder, const Path& out, QaSettings settings)
    : settings_(std::move(settings)), calculation_(calculation_of(folder, settings_, clock_)), out_(out) {
    prepare();
}

PlanCheck::PlanCheck(Case subject, const std::optional<Path>& out, QaSettings settings)
    : settings_(std::move(settings)),
      calculation_(calculation_of(std::move(subject), settings_)),
      out_(out.value_or(Path())) {
    prepare();
}

void PlanCheck::prepare() {
    clock_.time("measure the structures", [&] {
        add_case_facts(findings_, checked_);
        add_anatomy(findings_, checked_);
    });
    add_delivery_findings(findings_, checked_);
    if (findings_.delivery && checked_.planned == nullptr) twin_ = std::make_unique<PlannedTwin>(calculation_);
    if (out_.empty()) return;
    if (!checked_.planned) check_rt_dose_grid(checked_.report_grid());
    std::error_code error;
    std::filesystem::create_directories(out_, error);
    if (error) refuse("{}: the folder cannot be made: {}", text_of(out_), error.message());
    check_outputs();
}

void PlanCheck::check_outputs() const {
    refuse_check_of_another_plan(out_, checked_.treatment.plan);
    std::vector<Path> doses{out_ / qa_dose_name};
    if (settings_.writes_beam_doses) {
        for (const DeliveredBeam& beam : checked_.treatment.beams) doses.push_back(beam_dose_path(beam));
    }
    const std::uint64_t byte_count =
        qa_report_bytes + doses.size() * sizeof(float) * voxel_count(checked_.report_grid());
    const Origin& origin = calculation_.subject().origin;
    for (const Path& dose : doses) {
        std::error_code ignored;
        const auto is_it = [&](const DoseTerm& term) {
            return std::filesystem::equivalent(origin.inputs.folder / path_of(term.dose.name), dose, ignored);
        };
        // A planning system's own export may have this name, and has no record.
        const bool is_foreign = std::filesystem::equivalent(out_, origin.inputs.folder, ignored) &&
                                std::filesystem::exists(dose, ignored) &&
                                !std::filesystem::exists(record_path(dose), ignored);
        if (is_foreign || (checked_.planned != nullptr && std::ranges::any_of(checked_.planned->terms, is_it))) {
            refuse("{}: is compared, or has no record, so it is not replaced; choose another folder", text_of(dose));
        }
        check_output_path(dose, origin, byte_count);
        check_output_path(record_path(dose), origin, 0);
    }
    for (const char* name : {qa_page_name, qa_pdf_name, qa_json_name}) check_output_path(out_ / name, origin, 0);
}

void PlanCheck::run(bitdose_engine* engine, const bitdose_run_options& options) {
    clock_.count_pause("wait for the devices");
    engine_ = engine;
    options_ = options;
    try {
        in_own_arena(settings_.threads, [&] { compute_and_stage(); });
        if (!out_.empty()) refuse_check_of_another_plan(out_, checked_.treatment.plan);
        for (StagedFile& file : staged_) file.commit();
    } catch (...) {
        staged_.clear();
        throw;
    }
}

OwnedResult PlanCheck::transport(const std::function<void()>& meanwhile) {
    OwnedResult result(nullptr, bitdose_result_free);
    const auto run = [&] { result = run_to_end(engine_, calculation_.jobs(), calculation_.run_options(options_)); };
    clock_.time("transport", [&] { side_by_side(run, meanwhile); });
    return result;
}

/// Where noise could decide the verdict, a run to a target uncertainty begins again, within any ceiling of histories.
OwnedResult PlanCheck::compute_and_judge() {
    OwnedResult as_planned(nullptr, bitdose_result_free);
    if (twin_)
        as_planned = clock_.time("transport", [&] { return twin_->run_before(calculation_, engine_, options_); });
    Findings prepared;
    OwnedResult result = transport([&] {
        prepared = findings_;
        roles_ = std::make_unique<const VoxelRoles>(findings_, checked_);
        if (!out_.empty()) report::find_fonts();
    });
    for (int longer_runs = 0;; ++longer_runs) {
        clock_.time("compare", [&] {
            add_run_facts(findings_, result.get());
            findings_.has_missed_target |= twin_ && twin_->misses_target();
            add_judgement(findings_, checked_, *roles_, result.get(), engine_, as_planned.get());
        });
        Settings longer = calculation_.subject().settings;
        const bool may_run_on = longer.uncertainty_percent > 0 && longer_runs < most_longer_runs &&
                                findings_.histories <= longer.most_histories() / 5;
        if (!may_run_on || !noise_decides(findings_, settings_.limits)) return result;
        longer.uncertainty_percent = std::max(limits::target_uncertainty.least, findings_.uncertainty_percent / 2);
        calculation_.change_settings(longer);
        findings_ = prepared;
        findings_.remarks.note("the run was made longer, since noise could have decided the verdict");
        result.reset();
        result = transport([] {});
    }
}

void PlanCheck::compute_and_stage() {
    const OwnedResult result = compute_and_judge();
    give_verdict(findings_, checked_);
    if (!out_.empty()) {
        std::list<StagedFile> pages;
        side_by_side(
            [&] { clock_.time("write the dose", [&] { stage_doses(result.get(), *roles_); }); },
            [&] { pages = clock_.time("draw the report", [&] { return staged_report(out_, findings_, settings_); }); });
        staged_.splice(staged_.end(), pages);
    }
    findings_.times = clock_.stages;
    findings_.elapsed_s = clock_.elapsed_s();
    if (!out_.empty()) stage_text(out_ / qa_json_name, qa_report_json(findings_));
}

Path PlanCheck::beam_dose_path(const DeliveredBeam& beam) const {
    const Treatment& treatment = checked_.treatment;
    const bool has_several_groups =
        treatment.plan.fraction_groups.size() > treatment.plan.uids().size() && !treatment.choice.fraction_group;
    const std::string group = has_several_groups ? fmt::format("-group-{}", beam.fraction_group) : "";
    return out_ / fmt::format("dose{}-beam-{}.dcm", group, beam.meterset.beam_number);
}

void PlanCheck::stage_doses(const bitdose_result* result, const VoxelRoles& roles) {
    std::string label = fmt::format("bitdose {},", findings_.release);
    // No DoseSummationType is for a number of fractions between one and the plan's.
    if (const Treatment& treatment = checked_.treatment;
        treatment.choice.fractions > 1U && treatment.has_other_fractions())
        label += fmt::format(" for {} fractions,", treatment.fractions);
    staged_.splice(staged_.end(), staged_dose(out_ / qa_dose_name, findings_.computed, calculation_, result, label));
    for (std::size_t beam = 0; settings_.writes_beam_doses && beam < checked_.treatment.beams.size(); ++beam) {
        const DoseGrid dose = on_report_grid(calculation_.channel_of(result, beam), roles, checked_);
        staged_.splice(staged_.end(), staged_dose(beam_dose_path(checked_.treatment.beams[beam]), dose, calculation_,
                                                  result, label, beam));
    }
}

void PlanCheck::stage_text(const Path& path, const std::string& text) {
    StagedFile& staged = staged_.emplace_back(path);
    staged.write(text);
    staged.close();
}

}  // namespace bitdose::clinic
