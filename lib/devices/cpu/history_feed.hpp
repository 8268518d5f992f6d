// Hands a batch's histories out to threads.
#pragma once

#include <atomic>
#include <cstdint>

#include "devices/cpu/worker.hpp"
#include "devices/device.hpp"

namespace bitdose::devices::cpu {

class HistoryFeed {
public:
    HistoryFeed(HistoryRange histories, std::uint32_t thread_count, Control& control)
        : next_(histories.begin), end_(histories.end), thread_count_(thread_count), control_(control) {}

    /// Long stretches first, since consecutive histories share their voxels; short ones last, to finish together.
    HistoryRange claim();

    [[nodiscard]] bool is_empty() const { return next_.load(std::memory_order_relaxed) == end_; }
    [[nodiscard]] bool is_cancelled() const { return control_.cancelled.load(std::memory_order_relaxed); }

private:
    std::atomic<std::uint32_t> next_;
    std::uint32_t end_;
    std::uint32_t thread_count_;
    Control& control_;
};

}  // namespace bitdose::devices::cpu
