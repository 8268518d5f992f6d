// Times jobs on a warm engine. docs/methods/performance.md explains the figures.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "job_timer.hpp"

namespace bitdose::cli {
namespace {

int run_benchmark(int count, char** words) {
    Request request;
    CLI::App app("Times bitdose jobs on a warm engine.");
    app.add_option("jobs", request.jobs, "Job files")->required();
    app.add_option("--devices", request.choice.devices);
    app.add_option("--threads", request.choice.threads);
    app.add_option("--cpu-target", request.choice.cpu_target);
    app.add_option("--work-group", request.choice.work_group);
    app.add_option("--device-memory", request.choice.device_memory_mib);
    app.add_option("--seconds", request.seconds, "The length of a timed run")->check(CLI::PositiveNumber);
    app.add_option("--histories", request.histories, "Its histories instead")->check(CLI::Range(1.0, 1e12));
    app.add_option("--repeats", request.repeats, "The best of this many counts")->check(CLI::PositiveNumber);
    app.add_option("--uncertainty", request.target_percent, "Also time a run to this target, in percent");
    app.add_flag("--plain", request.is_plain, "Turn variance reduction off");
    app.add_option("--channels", request.channels, "Hold a matrix of this kind against the plain dose")
        ->check(CLI::IsMember({"source", "beam", "control_point", "beamlet"}));
    CLI11_PARSE(app, count, words);

    const auto engine = open_engine(request.choice, nullptr);
    (request.channels.empty() ? print_rates : print_matrix_costs)(engine.get(), request);
    return 0;
}

}  // namespace
}  // namespace bitdose::cli

int main(int count, char** words) {
    try {
        return bitdose::cli::run_benchmark(count, words);
    } catch (const std::exception& error) {
        fmt::print(stderr, "bitdose-benchmark: {}\n", error.what());
        return 3;
    }
}
