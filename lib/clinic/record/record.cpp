#include "clinic/record/record.hpp"

#include <fmt/format.h>

#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "clinic/base/absolute_path.hpp"
#include "clinic/calculate/runner.hpp"
#include "clinic/io/grids/dose_file.hpp"
#include "clinic/record/record_text.hpp"
#include "clinic/record/stored_paths.hpp"

namespace bitdose::clinic {
namespace {

constexpr std::uint64_t any_count = std::numeric_limits<std::uint64_t>::max();

template <class... Values>
[[noreturn]] void differs(fmt::format_string<Values...> format, Values&&... values) {
    fail(BITDOSE_MISMATCH, format, std::forward<Values>(values)...);
}

bool is_there(const Path& folder, const Node& entry) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(folder / path_of(entry.at("path").text()), ignored);
}

bool is_unchanged(const Path& folder, const Node& entry) {
    return hash_file(folder / path_of(entry.at("path").text())) == entry.at("xxh128").text();
}

/// It hashes only the files that the job has not just read. A slice that has only been renamed is unchanged.
void check_inputs_unchanged(const Inputs& read, const std::vector<Node>& recorded) {
    std::set<std::string> hashes;
    for (const Input& input : read.files) hashes.insert(input.hash);
    for (const Node& input : recorded) {
        const bool present = is_there(read.folder, input);
        if (hashes.contains(input.at("xxh128").text()) || (present && is_unchanged(read.folder, input))) continue;
        differs("an input differs: {}: {} {}", input.at("key").text(), input.at("path").text(),
                present ? "has changed" : "is missing");
    }
}

void check_no_new_inputs(const Inputs& read, const std::vector<Node>& recorded) {
    std::set<std::string> hashes;
    for (const Node& input : recorded) hashes.insert(input.at("xxh128").text());
    for (const Input& input : read.files) {
        if (!hashes.contains(input.hash)) differs("an input differs: {}: {} is new", input.key, text_of(input.path));
    }
}

/// An input that differs is the likelier cause of a refusal, and is named in its place.
Case read_recorded_job(const Node& job, const Path& job_path, const std::vector<Node>& inputs,
                       std::uint64_t physics_version) {
    const GenericModels generics = physics_version <= 4 ? GenericModels::first : GenericModels::present;
    try {
        return within("job", [&] { return read_job(job, job_path, {}, generics); });
    } catch (const Failure&) {
        check_inputs_unchanged({job_path.parent_path(), {}}, inputs);
        throw;
    }
}

std::vector<float> voxel_masses(const Phantom& phantom, const Geometry& geometry, bool counts_gas) {
    std::vector<float> masses = resampled({.geometry = phantom.geometry, .values = phantom.densities_g_cm3}, geometry);
    for_each_voxel(geometry, [&](std::size_t place, const VoxelIndex& voxel) {
        const bool counts = counts_gas || masses[place] >= gas_up_to_g_cm3;
        masses[place] *= counts ? static_cast<float>(volume_mm3(geometry, voxel)) : 0;
    });
    return masses;
}

std::string in_words(const BlockDifference& difference) {
    return fmt::format("the new dose is {:.2f}% {}, and the limit is {:.2f}%", std::abs(difference.percent),
                       difference.percent < 0 ? "lower" : "higher", difference.limit_percent);
}

}  // namespace

Record::Record(std::string_view text, Path path) : document_(Node::parse(text)), path_(std::move(path)) {
    if (!document_.has("format") || document_.at("format").text() != record_format) refuse("is not a record of a run");
    check_version(document_.at("version"), record_format_version);
    Json document = document_.json();
    job_path_ = find_paths(document, absolute_path(path_).parent_path());
    document_ = Node::of(std::move(document));
}

std::uint64_t Record::number(std::string_view key) const { return document_.at(key).whole(0, any_count); }

bool Record::has_this_physics() const { return number("physics_version") == bitdose_physics_version(); }

std::string Record::replay_advice() const {
    return fmt::format("the record has physics version {}, and this release has {}; bitdose {} replays it",
                       number("physics_version"), bitdose_physics_version(), document_.at("release").text());
}

Calculation Record::job_to_replay() const {
    if (!has_this_physics()) differs("the physics version differs: {}", replay_advice());
    return rebuild_same_job();
}

Calculation Record::job_to_merge() const {
    try {
        return rebuild_same_job();
    } catch (const Failure& failure) {
        const std::string advice =
            has_this_physics() ? "" : fmt::format("; bitdose {} wrote the part", document_.at("release").text());
        fail(failure.status == BITDOSE_MISMATCH ? BITDOSE_BAD_INPUT : failure.status, "{}{}", failure.what(), advice);
    }
}

Calculation Record::rebuild_job() const {
    const std::vector<Node> inputs = document_.at("inputs").items();
    Case subject = read_recorded_job(document_.at("job").as_root(), job_path_, inputs, number("physics_version"));
    check_inputs_unchanged(subject.origin.inputs, inputs);
    check_no_new_inputs(subject.origin.inputs, inputs);
    subject.has_voxels_of_version_2 = number("physics_version") == 2;
    return within("job", [&] { return Calculation(std::move(subject)); });
}

Calculation Record::rebuild_same_job() const {
    Calculation calculation = rebuild_job();
    if (const std::string hash = calculation.job_hash(); hash != document_.at("job_hash").text()) {
        differs("the job differs: its hash is {}, and the record has {}", hash, document_.at("job_hash").text());
    }
    return calculation;
}

void Record::check(const bitdose_result* result) const {
    const bitdose_summary summary = summary_of(result);
    for (const auto& [name, value] : {std::pair{"seed", summary.seed}, {"histories", summary.histories}}) {
        const std::uint64_t recorded = number(name);
        if (value != recorded) differs("\"{}\" differs: the run has {}, and the record {}", name, value, recorded);
    }
    if (const std::string recorded = document_.at("job_hash").text(); recorded != summary.job_hash) {
        differs("the job differs: the run's hash is {}, and the record has {}", summary.job_hash, recorded);
    }
    if (const std::string recorded = document_.at("dose_hash").text(); recorded != summary.dose_hash) {
        differs("the dose differs: its hash is {}, and the record has {}", summary.dose_hash, recorded);
    }
    check_outputs_unchanged();
}

void Record::check_outputs_unchanged() const {
    for (const Node& output : document_.at("outputs").items()) {
        if (is_there(path_.parent_path(), output) && !is_unchanged(path_.parent_path(), output)) {
            differs("the dose file {} differs from the one that was written", output.at("path").text());
        }
    }
}

Path Record::stored_dose_path() const {
    const std::vector<Node> outputs = document_.at("outputs").items();
    if (outputs.empty()) differs("the doses cannot be compared, since the record names no dose file");
    const std::string& name = outputs.front().at("path").text();
    if (!is_there(path_.parent_path(), outputs.front()))
        differs("the doses cannot be compared, since {} does not lie beside the record", name);
    return path_.parent_path() / path_of(name);
}

Agreement Record::agreement_with(const Calculation& calculation, const Path& dose_path, bitdose_engine* engine,
                                 bitdose_run_options options) const {
    DoseGrid stored = read_dose_file(dose_path);
    const Geometry geometry = stored.geometry;
    // A plan check leaves the air around the patient at 0 in its RTDOSE.
    const bool counts_gas = dose_format_of(dose_path) != DoseFormat::rt_dose;
    const bool has_sigmas = !stored.sigmas.empty();
    AgreementTest test(std::move(stored), voxel_masses(calculation.phantom(), geometry, counts_gas));

    constexpr std::uint64_t least_histories = 10'000;
    const std::uint64_t recorded_histories = document_.at("histories").whole(1, any_count);
    options.histories = std::max(recorded_histories / AgreementTest::run_count, least_histories);
    options.seed = number("seed");
    options.uncertainty_percent = 0;
    double histories = 0;
    double precision = 0;  // of the runs' mean: 1 over the square of its uncertainty in percent
    for (std::size_t run = 0; run < AgreementTest::run_count; ++run) {
        ++options.seed;
        const OwnedResult result = run_to_end(engine, calculation.jobs(), options);
        const bitdose_summary summary = summary_of(result.get());
        histories += static_cast<double>(summary.histories);
        if (summary.uncertainty_percent > 0) precision += std::pow(summary.uncertainty_percent, -2);
        test.add_run(resampled(document_.has("channel") ? calculation.channel_of(result.get(), number("channel"))
                                                        : calculation.dose_of(result.get()),
                               geometry));
    }
    // Variance reduction changes with the version, so neither ratio is sure. The dose's own sigmas need only a floor.
    const double by_histories = histories / static_cast<double>(recorded_histories);
    const double by_uncertainty = std::pow(document_.at("uncertainty_percent").number(), 2) * precision;
    const bool takes_lower = has_sigmas && by_uncertainty > 0;
    const std::optional<Agreement> found =
        test.finish(takes_lower ? std::min(by_histories, by_uncertainty) : std::max(by_histories, by_uncertainty));
    if (!found) differs("the doses cannot be compared, since they are too noisy");
    return *found;
}

std::string Record::compare(bitdose_engine* engine, bitdose_run_options options) const {
    std::string advice = replay_advice();
    try {
        check_outputs_unchanged();
        const Calculation calculation = rebuild_job();
        if (calculation.job_hash() != document_.at("job_hash").text())
            advice = "the job is not the recorded one to the bit; " + advice;
        const auto [whole, worst] = agreement_with(calculation, stored_dose_path(), engine, options);
        if (whole.share_of_limit() > 1) differs("the doses differ beyond their noise: in all, {}", in_words(whole));
        if (worst.share_of_limit() > 1) {
            differs("the doses differ beyond their noise: from [{:g}] to [{:g}] mm, {}",
                    fmt::join(worst.block.min_mm, ", "), fmt::join(worst.block.max_mm, ", "), in_words(worst));
        }
        return fmt::format("the doses agree within their noise: in all, {}\n{}", in_words(whole), advice);
    } catch (const Failure& failure) {
        if (failure.status != BITDOSE_MISMATCH && failure.status != BITDOSE_BAD_INPUT) throw;
        fail(failure.status, "{}; {}", failure.what(), advice);
    }
}

}  // namespace bitdose::clinic
