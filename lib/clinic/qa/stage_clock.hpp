// How long each stage of a check takes.
#pragma once

#include <chrono>
#include <vector>

#include "clinic/qa/findings.hpp"

namespace bitdose::clinic {

class StageClock {
public:
    [[nodiscard]] double elapsed_s() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

    template <class Work>
    void time(const char* name, const Work& work) {
        const double start_s = elapsed_s();
        work();
        end_s_ = elapsed_s();
        stages.push_back({name, end_s_ - start_s});
    }

    /// Counts the time since the last stage.
    void count_pause(const char* name) { stages.push_back({name, elapsed_s() - end_s_}); }

    std::vector<StageTime> stages;

private:
    double end_s_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace bitdose::clinic
