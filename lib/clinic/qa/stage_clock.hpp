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
        stages.push_back({name, elapsed_s() - start_s});
    }

    std::vector<StageTime> stages;

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace bitdose::clinic
