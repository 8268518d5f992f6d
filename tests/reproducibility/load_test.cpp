// Many engines, many runs, and runs that are cut short.
#include <boost/test/unit_test.hpp>
#include <future>
#include <thread>

#include "reproducibility/calculation.hpp"

using namespace bitdose::test;

BOOST_AUTO_TEST_SUITE(load)

BOOST_AUTO_TEST_CASE(eight_engines_at_once_give_the_pins) {
    const auto name_for = [](std::uint32_t index) { return pinned_names.at(index % 4); };
    std::vector<std::future<Answer>> answers;
    for (std::uint32_t index = 0; index < 8; ++index) {
        const Choice choice{.devices = std::array{"cpu", "opencl", "cpu,opencl"}[index % 3], .threads = index};
        answers.push_back(
            std::async(std::launch::async, [=] { return compute(open_engine(choice), pinned_job(name_for(index))); }));
    }
    for (std::uint32_t index = 0; index < 8; ++index)
        BOOST_TEST(answers[index].get().bits == pinned_bits(name_for(index)));
}

BOOST_AUTO_TEST_CASE(a_cancelled_run_leaves_its_devices_usable) {
    for (const Choice& choice :
         {Choice{}, Choice{.devices = "opencl"}, Choice{.devices = "cpu,opencl", .device_memory_mib = 2}}) {
        BOOST_TEST_INFO_SCOPE(choice.devices);
        const std::string name = choice.device_memory_mib == 0 ? "electron" : "large-grid";
        const auto engine = open_engine(choice);
        const auto job = pinned_job(name);
        bitdose_run_options endless = run_options(job);
        endless.histories = 1'000'000'000'000;
        const auto run = start(engine, job, endless);
        for (auto progress = initial(bitdose_progress_init); progress.histories_done == 0 && progress.ended == 0;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            call(bitdose_run_poll, &progress, run.get());
        }
        bitdose_run_cancel(run.get());
        BOOST_TEST(failure_of([&] { answer_of(run); }).status == BITDOSE_CANCELLED);
        const Answer next = compute(engine, job);
        BOOST_TEST(next.bits == pinned_bits(name));
        BOOST_TEST(next.failures == "");
    }
}

BOOST_AUTO_TEST_SUITE_END()
