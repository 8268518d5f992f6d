#include "clinic/qa/diagnosis/beam_copies.hpp"

#include "bitdose/channels.h"
#include "clinic/calculate/runner.hpp"

namespace bitdose::clinic {

BeamCopies::BeamCopies(bitdose_engine* engine, const Calculation& calculation, const Treatment& treatment,
                       const bitdose_result* plan_result, const FitCells& cells)
    : engine_(engine),
      calculation_(calculation),
      treatment_(treatment),
      cells_(cells),
      histories_(treatment_.beams.size()),
      seed_(summary_of(plan_result).seed) {
    call_engine(bitdose_result_channel_weights, nullptr, histories_.data(), histories_.size(), plan_result);
}

std::vector<Column> BeamCopies::doses_of(std::span<const DeliveredBeam> copies, std::span<const std::size_t> originals,
                                         std::uint64_t run) const {
    std::vector<JobTerm> jobs;
    if (!fault_of([&] { jobs = calculation_.jobs_of_beams(treatment_, copies); }).empty()) return {};
    auto channels = initial(bitdose_channels_init);
    channels.by = BITDOSE_BY_BEAM;
    channels.even_histories = 0;  // as in the plan's run, with its variance reduction
    channels.thinning_percent = 0;
    channels.rows = cells_.rows().data();
    channels.voxel_count = cells_.rows().size();
    channels.row_count = cells_.count();
    for (const JobTerm& term : jobs) call_engine(bitdose_job_set_channels, term.job.get(), &channels);

    auto options = initial(bitdose_run_options_init);
    options.seed = seed_ + (run << 32U);  // far from any that a user would choose
    options.histories = least_histories_with_channels;
    for (const std::size_t original : originals)
        options.histories += least_histories_of_channel + histories_[original] / 2;
    const OwnedResult result = run_to_end(engine_, jobs, options);

    std::vector<Column> columns;
    std::vector<float> dose_gy(cells_.count());
    std::vector<float> sigmas_gy(cells_.count());
    for (std::uint64_t channel = 0; channel < copies.size(); ++channel) {
        call_engine(bitdose_result_channel, dose_gy.data(), sigmas_gy.data(), dose_gy.size(), result.get(), channel);
        Column& column = columns.emplace_back(cells_.count());
        for (std::size_t cell = 0; cell < cells_.count(); ++cell) {
            column.gy[cell] = dose_gy[cell];
            column.variances_gy2[cell] = static_cast<double>(sigmas_gy[cell]) * sigmas_gy[cell];
        }
    }
    return columns;
}

}  // namespace bitdose::clinic
