// Fails allocations on the real CPU device, and while its tables are made.
#include <boost/test/unit_test.hpp>

#include "clinic/scratch.hpp"
#include "reproducibility/calculation.hpp"
#include "support/failing_new.hpp"

using namespace bitdose::test;

extern "C" void* __libc_calloc(std::size_t count, std::size_t size);  // NOLINT

namespace {

/// Fails allocation number 0 of the first run, and a later one of each next run, until a run needs fewer. Between them,
/// the engine computes `between`. Returns how many runs failed.
int fail_allocations(const std::string& between_text, const std::string& text, std::int64_t (*next)(std::int64_t)) {
    const auto engine = open_engine({.threads = 2});
    const auto between = job_from_text(between_text);
    const auto job = job_from_text(text);
    const bitdose_run_options options = run_options(job);
    const std::string expected = compute(engine, job).bits;
    const std::string expected_between = compute(engine, between).bits;
    int failures = 0;
    for (std::int64_t allowed = 0;; allowed = next(allowed)) {
        bitdose_run* started = nullptr;
        bitdose_error error{};
        allocations_left = allowed;
        if (bitdose_run_start(&started, engine.get(), bitdose_job_file_job(job.get()), &options, &error) == BITDOSE_OK)
            bitdose_run_wait(nullptr, started, &error);
        const bool has_failed_one = allocations_left.exchange(-1) < 0;
        const Handle<bitdose_run> run(started);
        if (error.status == BITDOSE_OK)
            BOOST_TEST(answer_of(run).bits == expected);
        else
            BOOST_TEST(error.status == BITDOSE_OUT_OF_MEMORY, error.message);
        failures += error.status == BITDOSE_OK ? 0 : 1;
        BOOST_TEST(compute(engine, between).bits == expected_between);
        if (!has_failed_one) return failures;
    }
}

}  // namespace

// Small blocks are the C library's own, for new threads.
[[gnu::visibility("default")]] void* calloc(std::size_t count, std::size_t size) noexcept {
    return count * size >= 2048 && allocations_left-- == 0 ? nullptr : __libc_calloc(count, size);
}

BOOST_AUTO_TEST_CASE(each_allocation_of_a_run_fails_in_turn_and_the_next_run_is_right) {
    BOOST_TEST(fail_allocations(short_job, short_job, [](std::int64_t number) { return number + 1; }) > 30);
}

BOOST_AUTO_TEST_CASE(allocations_fail_while_tables_are_made) {
    const std::string other = replaced(short_job, "7, 5, 9", "9, 5, 9");
    BOOST_TEST(fail_allocations(other, short_job, [](std::int64_t number) { return number + 1 + number / 6; }) > 30);
}
