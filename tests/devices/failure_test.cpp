// Whatever the driver does, a run gives the right bits or a clear error, and keeps no OpenCL object.
#include <boost/test/unit_test.hpp>
#include <iostream>
#include <set>

#include "clinic/scratch.hpp"
#include "opencl_layer.hpp"
#include "reproducibility/calculation.hpp"

using namespace bitdose::test;

namespace {

/// Repeats `attempt` with its first OpenCL call failing, then its second, and so on.
/// `attempt` calls its argument to begin the count. Returns the functions that failed.
template <class Attempt>
std::set<std::string> fail_each_call(const Attempt& attempt) {
    std::set<std::string> functions;
    for (std::int64_t number = 0;; ++number) {
        BOOST_TEST_INFO_SCOPE("call " << number);
        const CallFailed outcome = failure_of([&] { attempt([&] { set_mischief({.failing_call = number}); }); });
        const std::string failed = observed().failed;
        set_mischief({});
        if (failed.empty()) {
            BOOST_TEST(outcome.status == BITDOSE_OK, outcome.what());
            std::cout << "failed " << number << " calls of " << functions.size() << " functions\n";
            return functions;
        }
        functions.insert(failed);
        if (outcome.status == BITDOSE_OK) continue;
        BOOST_TEST((outcome.status == BITDOSE_NO_DEVICE || outcome.status == BITDOSE_FAILED));
        CHECK_CONTAINS(outcome.what(), "failed with OpenCL error -5");
    }
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(opencl_failures, Layer)

BOOST_AUTO_TEST_CASE(each_call_fails_in_turn_while_an_engine_opens) {
    const auto functions = fail_each_call([](const auto& arm) {
        BOOST_TEST(observed().references == 0);
        arm();
        open_engine({.devices = "opencl"});
    });
    for (const char* function :
         {"clGetPlatformIDs", "clCreateContext", "clBuildProgram", "clCreateBuffer", "clEnqueueNDRangeKernel"})
        BOOST_TEST(functions.contains(function), function);
}

BOOST_AUTO_TEST_CASE(each_call_fails_in_turn_in_a_run_and_the_next_run_is_right) {
    const std::string large =
        replaced(short_job, R"([7, 5, 9], "voxel_mm": [4, 5, 3])", R"([61, 53, 59], "voxel_mm": 0.5)");
    for (const std::string& text : {short_job, large}) {
        const auto job = job_from_text(text);
        const auto other = job_from_text(replaced(short_job, "7, 5, 9", "9, 5, 7"));
        const std::string expected = compute(open_engine({}), job).bits;
        const std::string other_expected = compute(open_engine({}), other).bits;
        const auto engine = open_engine({.devices = "opencl", .work_group = 4, .device_memory_mib = 2});
        const auto functions = fail_each_call([&](const auto& arm) {
            BOOST_TEST(compute(engine, other).bits == other_expected);
            arm();
            BOOST_TEST(compute(engine, job).bits == expected);
        });
        BOOST_TEST(functions.contains("clEnqueueNDRangeKernel"));
    }
    BOOST_TEST(observed().references == 0);
}

BOOST_AUTO_TEST_CASE(a_lost_devices_work_moves_to_the_cpu) {
    for (const std::int64_t launches : {0, 1, 2}) {
        std::string log;
        const auto engine = open_engine({.devices = "cpu,opencl", .log = &log});
        set_mischief({.failing_function = "clEnqueueNDRangeKernel", .failing_call = launches, .keeps_failing = true});
        const Answer answer = compute(engine, pinned_job("every-option"));
        BOOST_TEST(answer.bits == pinned_bits("every-option"));
        CHECK_CONTAINS(answer.failures, "clEnqueueNDRangeKernel failed");
        CHECK_CONTAINS(log, "opencl:0");
        BOOST_TEST(compute(engine, pinned_job("photon")).bits == pinned_bits("photon"));
        set_mischief({});
    }
    BOOST_TEST(observed().references == 0);
}

BOOST_AUTO_TEST_CASE(losing_the_only_device_ends_the_run_without_a_dose) {
    const auto engine = open_engine({.devices = "opencl"});
    set_mischief({.failing_function = "clEnqueueReadBuffer", .failing_call = 9, .keeps_failing = true});
    const auto job = pinned_job("every-option");
    const auto run = start(engine, job, run_options(job));
    CHECK_CONTAINS(failure_of([&] { answer_of(run); }).what(), "every device has failed: opencl:0");
    BOOST_TEST(failure_of([&] { create(bitdose_run_snapshot, run.get()); }).status != BITDOSE_OK);
}

BOOST_AUTO_TEST_SUITE_END()
