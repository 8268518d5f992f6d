#include "clinic/record/record_text.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "clinic/base/absolute_path.hpp"
#include "clinic/io/job/job_file.hpp"
#include "clinic/record/stored_paths.hpp"

namespace bitdose::clinic {
namespace {

Json physics_of(const Calculation& calculation) {
    const bitdose_physics physics = calculation.resolved_physics();
    return {{"magnetic_field_t", physics.magnetic_field_t},
            {"electron_cutoff_mev", physics.electron_cutoff_mev},
            {"photon_cutoff_mev", physics.photon_cutoff_mev},
            {"step_scale", physics.step_scale},
            {"variance_reduction", physics.variance_reduction != 0}};
}

/// The one that replays a record. Merged parts may be of an earlier physics version than this release's.
std::string release_with(std::uint32_t physics_version) {
    const std::map<std::uint32_t, std::string> last_releases{{2, "0.2.0"}, {3, "0.3.0"}, {4, "0.4.0"}};
    return physics_version == bitdose_physics_version() ? bitdose_version() : last_releases.at(physics_version);
}

Json inputs_of(const Calculation& calculation) {
    Json list = Json::array();
    for (const Input& input : calculation.subject().origin.inputs.files) {
        list.push_back({{"key", input.key}, {"path", text_of(input.path)}, {"xxh128", input.hash}});
    }
    return list;
}

Json devices_of(const bitdose_result* result, std::uint32_t count) {
    Json list = Json::array();
    for (std::uint32_t index = 0; index < count; ++index) {
        auto share = initial(bitdose_share_init);
        call_engine(bitdose_result_share, &share, result, index);
        list.push_back({{"id", share.id},
                        {"name", share.name},
                        {"histories", share.histories},
                        {"audited_histories", share.audited_histories},
                        {"busy_s", share.busy_s},
                        {"failure", share.failure}});
    }
    return list;
}

Json outputs_of(const std::vector<OutputFile>& outputs) {
    Json list = Json::array();
    for (const OutputFile& output : outputs) list.push_back({{"path", output.name}, {"xxh128", output.hash}});
    return list;
}

}  // namespace

std::string record_text(const Path& path, const Calculation& calculation, const bitdose_result* result,
                        const std::vector<OutputFile>& outputs, std::optional<std::size_t> channel) {
    const bitdose_summary summary = summary_of(result);
    Json record{{"format", record_format},
                {"version", record_format_version},
                {"release", release_with(summary.physics_version)},
                {"physics_version", summary.physics_version},
                {"dose_hash", std::string(summary.dose_hash)},
                {"dose_to", dose_to_name(summary.dose_to)},
                {"dose_unit", name_of_unit(calculation.subject().dose_unit())},
                {"histories", summary.histories},
                {"seed", summary.seed},
                {"uncertainty_percent", summary.uncertainty_percent},
                {"ledger",
                 {{"emitted_mev", summary.emitted_mev},
                  {"deposited_mev", summary.deposited_mev},
                  {"escaped_mev", summary.escaped_mev},
                  {"rouletted_mev", summary.rouletted_mev}}},
                {"elapsed_s", summary.elapsed_s},
                {"devices", devices_of(result, summary.device_count)},
                {"notes", calculation.subject().remarks.all()},
                {"outputs", outputs_of(outputs)},
                {"job_file", nullptr},
                {"job_hash", calculation.job_hash()},
                {"job", job_of(calculation.subject())},
                {"physics", physics_of(calculation)},
                {"inputs", inputs_of(calculation)}};
    if (channel) record["channel"] = *channel;
    store_paths(record, absolute_path(path).parent_path(), calculation.subject().origin.job_path);
    return laid_out(record, 2);
}

}  // namespace bitdose::clinic
