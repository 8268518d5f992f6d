#include "clinic/calculate/runner.hpp"

#include <algorithm>

namespace bitdose::clinic {

OwnedResult run_to_end(bitdose_engine* engine, const bitdose_job* job, const bitdose_run_options& options) {
    stop_if_cancelled();
    bitdose_run* started = nullptr;
    call_engine(bitdose_run_start, &started, engine, job, &options);
    const std::unique_ptr<bitdose_run, decltype(&bitdose_run_free)> run(started, bitdose_run_free);
    const std::stop_callback on_cancel(watched_token(), [started] { bitdose_run_cancel(started); });
    bitdose_result* result = nullptr;
    call_engine(bitdose_run_wait, &result, started);
    return {result, bitdose_result_free};
}

HistoryRange histories_run_for(std::span<const JobTerm> terms, std::uint64_t channel_count, std::uint64_t histories) {
    const std::uint64_t floor =
        channel_count == 0 ? 0 : std::max(least_histories_of_channel * channel_count, least_histories_with_channels);
    const std::uint64_t least = std::max(histories, floor);
    // In a sum, each run's share is raised by itself: to the engine's floor, or to one history.
    return {.least = least, .most = least + (terms.size() == 1 ? 0 : (floor + 1) * terms.size())};
}

OwnedResult run_to_end(bitdose_engine* engine, std::span<const JobTerm> terms, const bitdose_run_options& options) {
    if (terms.size() == 1) return run_to_end(engine, terms.front().job.get(), options);
    if (options.part_count != 1 || options.checkpoint != nullptr || options.resume_bytes != nullptr)
        refuse("{}", no_parts_of_a_sum);
    std::uint64_t beams_left = 0;
    for (const JobTerm& term : terms) beams_left += term.beam_count;
    std::uint64_t histories_left = options.histories;
    bitdose_run_options own = options;
    OwnedResult sum(nullptr, bitdose_result_free);
    for (const JobTerm& term : terms) {
        const std::uint64_t share = histories_left * term.beam_count / beams_left;
        histories_left -= share;
        beams_left -= term.beam_count;
        own.histories = std::max(share, std::min<std::uint64_t>(options.histories, 1));
        OwnedResult next = run_to_end(engine, term.job.get(), own);
        own.seed += std::uint64_t{1} << 48U;  // far from any that a user would choose
        if (sum) {
            bitdose_result* both = nullptr;
            call_engine(bitdose_result_add, &both, sum.get(), next.get());
            next.reset(both);
        }
        sum = std::move(next);
    }
    return sum;
}

}  // namespace bitdose::clinic
