#include "devices/cpu/cpu_device.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <vector>

#include "devices/cpu/history_feed.hpp"
#include "devices/kernel_exchange.hpp"
#include "model/errors.hpp"
#include "model/float_mode.hpp"

namespace bitdose::devices::cpu {
namespace {

struct ThreadSums {
    ZeroedArray<std::uint32_t> tally;
    LedgerEntries ledger{};
    bool has_worked = false;
};

/// The cells of a fold are taken this many at a time, and passed over while they are empty.
constexpr std::size_t fold_cells = 256;
using FoldSums = std::array<std::uint64_t, fold_cells>;

/// Adds counts, shifted up, to the sums and clears them. Returns whether there were any.
bool drain(std::span<std::uint32_t> counts, unsigned shift, FoldSums& sums) {
    std::uint32_t any = 0;
    for (const std::uint32_t count : counts) any |= count;
    if (any == 0) return false;
    for (std::size_t index = 0; index < counts.size(); ++index) sums[index] += std::uint64_t{counts[index]} << shift;
    std::ranges::fill(counts, 0);
    return true;
}

class CpuDevice final : public CheckableDevice {
public:
    CpuDevice(const Target& target, std::uint32_t thread_count)
        : target_(target), thread_count_(thread_count), arena_(static_cast<int>(std::min(thread_count, core_count()))) {}

    [[nodiscard]] std::uint64_t lanes() const override { return std::uint64_t{target_.lanes} * thread_count_; }

    Tally compute(const std::shared_ptr<const physics::Plan>& plan, const Chunk& chunk, Control& control) override {
        // The sums are clean between batches. A chunk that fails takes them along.
        auto threads = std::move(threads_);
        auto carries = std::move(carries_);
        if (carries.size() != plan->cells.size()) {
            threads = std::vector<ThreadSums>(thread_count_);
            carries = ZeroedArray<std::uint32_t>(plan->cells.size());
        }
        Tally tally = empty_tally(*plan, chunk);
        arena_.execute([&] {
            for (std::uint32_t batch = chunk.first_batch; batch < chunk.first_batch + chunk.batch_count; ++batch) {
                transport_batch(*plan, chunk, batch, control, threads, carries);
                if (control.cancelled) throw Cancelled();
                fold(threads, carries, tally);
            }
            complete_ledger(*plan, tally);
        });
        threads_ = std::move(threads);
        carries_ = std::move(carries);
        return tally;
    }

    std::vector<std::uint32_t> digest_primitives(std::uint32_t count) override {
        const StrictFloatMode strict;
        std::vector<std::uint32_t> digests(count);
        target_.digest_primitives(digests.data(), count);
        return digests;
    }

private:
    void transport_batch(const physics::Plan& plan, const Chunk& chunk, std::uint32_t batch, Control& control,
                         std::vector<ThreadSums>& threads, ZeroedArray<std::uint32_t>& carries) const {
        HistoryFeed feed({chunk.slice_begin, chunk.end_of(batch)}, thread_count_, control);
        const auto work = [&](std::uint32_t thread) {
            if (feed.is_empty()) return;
            const StrictFloatMode strict;
            ThreadSums& sums = threads[thread];
            if (sums.tally.empty()) sums.tally = ZeroedArray<std::uint32_t>(plan.cells.size());
            LedgerEntries ledger{};
            target_.transport({&plan.setup, plan.sources.data(), plan.tables.data(), plan.cells.data(),
                               static_cast<std::uint32_t>(plan.cells.size()), sweep_of(chunk), batch, &feed,
                               sums.tally.data(), carries.data(), ledger.data()});
            sums.ledger = ledger;
            sums.has_worked = true;
        };
        tbb::parallel_for(0U, thread_count_, work, tbb::simple_partitioner());
    }

    static void fold(std::vector<ThreadSums>& threads, ZeroedArray<std::uint32_t>& carries, Tally& tally) {
        const std::size_t cell_count = carries.size();
        tbb::parallel_for(std::size_t{0}, cell_count, fold_cells, [&](std::size_t first) {
            const std::size_t count = std::min(fold_cells, cell_count - first);
            FoldSums sums{};
            bool any = drain(carries.span().subspan(first, count), 32, sums);
            for (ThreadSums& thread : threads)
                if (thread.has_worked) any = drain(thread.tally.span().subspan(first, count), 0, sums) || any;
            if (any) add_batch(tally, first, std::span(sums).first(count));
        });
        for (ThreadSums& thread : threads)
            if (std::exchange(thread.has_worked, false)) add_entries(tally.ledger, thread.ledger);
    }

    const Target& target_;
    std::uint32_t thread_count_;
    tbb::task_arena arena_;
    std::vector<ThreadSums> threads_;
    ZeroedArray<std::uint32_t> carries_;
};

}  // namespace

std::uint32_t core_count() {
    const std::size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return static_cast<std::uint32_t>(std::min<std::size_t>(tbb::info::default_concurrency(), allowed));
}

std::unique_ptr<CheckableDevice> open_cpu(const Target& target, std::uint32_t thread_count) {
    return std::make_unique<CpuDevice>(target, thread_count);
}

}  // namespace bitdose::devices::cpu
