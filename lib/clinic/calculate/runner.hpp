// Runs a job on the engine, for a call that can be cancelled.
#pragma once

#include <memory>
#include <span>

#include "bitdose/run.h"
#include "clinic/base/engine_calls.hpp"
#include "support/cancellation.hpp"

namespace bitdose::clinic {

using OwnedResult = std::unique_ptr<bitdose_result, decltype(&bitdose_result_free)>;

/// Waits for the end. What the calling thread watches cancels the run.
OwnedResult run_to_end(bitdose_engine* engine, const bitdose_job* job, const bitdose_run_options& options);

/// One of the jobs whose doses add up to a case's. Its copies share its arrays.
struct JobTerm {
    JobTerm() = default;
    JobTerm(const JobTerm& other) : job(nullptr, bitdose_job_free), beam_count(other.beam_count) {
        bitdose_job* copy = nullptr;
        call_engine(bitdose_job_copy, &copy, other.job.get());
        job.reset(copy);
    }
    JobTerm(JobTerm&&) = default;
    JobTerm& operator=(JobTerm&&) = default;

    JobHandle job = create_job();
    std::uint64_t beam_count = 1;
};

inline constexpr const char* no_parts_of_a_sum =
    "the plan's beams differ in their bolus or couch, so its dose is a sum of runs, which has no parts and no "
    "checkpoint";

/// The engine raises a run's histories to these, as bitdose/channels.h states.
inline constexpr std::uint64_t least_histories_of_channel = 8;
inline constexpr std::uint64_t least_histories_with_channels = 32;

struct HistoryRange {
    std::uint64_t least = 0;
    std::uint64_t most = 0;
};

/// What the next function runs when it is asked for `histories`, and no target ends it sooner.
HistoryRange histories_run_for(std::span<const JobTerm> terms, std::uint64_t channel_count, std::uint64_t histories);

/// Runs them in turn, and adds their results. They share the histories by their beams, and each runs to any target.
OwnedResult run_to_end(bitdose_engine* engine, std::span<const JobTerm> terms, const bitdose_run_options& options);

}  // namespace bitdose::clinic
