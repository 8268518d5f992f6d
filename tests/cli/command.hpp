// Runs the real programs in a temporary folder.
#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

#include "clinic/scratch.hpp"

namespace bitdose::test {

inline const std::string small_job = R"({
    "phantom": {"voxels": [7, 5, 9], "voxel_mm": [4, 5, 3], "corner_mm": [-14, -12.5, 0], "material": "water",
                "boxes": [{"min_mm": [-20, -20, 6], "max_mm": [2, 20, 12], "material": "lung"}]},
    "source": {"particle": "electron", "energy_mev": 4, "field_mm": [12, 12], "ssd_mm": 500},
    "histories": 2003, "seed": 5})";

struct Outcome {
    int status = -1;  ///< the exit status, or minus the signal
    std::string out;
    std::string err;
};

struct Command : Scratch {
    Command() { write("job.json", small_job); }

    [[nodiscard]] pid_t start(const std::string& arguments,
                              const std::string& program = "'" BITDOSE_PROGRAM "'") const {
        std::string line = "cd '" + path("") + "' && exec " + program + ' ' + arguments + " >.out 2>.err";
        std::string shell = "/bin/sh";
        std::string flag = "-c";
        const std::array<char*, 4> words{shell.data(), flag.data(), line.data(), nullptr};
        pid_t process = 0;
        if (posix_spawn(&process, words[0], nullptr, nullptr, words.data(), environ) != 0)
            throw std::runtime_error(line);
        return process;
    }

    [[nodiscard]] Outcome finish(pid_t process) const {
        int status = 0;
        waitpid(process, &status, 0);
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read(".out"), read(".err")};
    }

    [[nodiscard]] Outcome bitdose(const std::string& arguments) const { return finish(start(arguments)); }

    /// Runs job.json on the CPU, and gives standard error. Throws if that fails.
    std::string compute(const std::string& flags) const {
        const Outcome outcome = bitdose("run job.json --devices cpu " + flags);
        if (outcome.status != 0) throw std::runtime_error(flags + ": " + outcome.err);
        return outcome.err;
    }
};

}  // namespace bitdose::test

#define CHECK_FAILS(outcome, exit_status, part)                 \
    do {                                                        \
        const bitdose::test::Outcome failed = (outcome);        \
        BOOST_TEST(failed.status == (exit_status), failed.err); \
        CHECK_CONTAINS(failed.err, part);                       \
    } while (false)
