#include "schedule/engine.hpp"

#include <algorithm>
#include <chrono>
#include <tuple>

#include "model/job_hash.hpp"
#include "model/patches.hpp"
#include "schedule/parallel.hpp"
#include "support/host_memory.hpp"
#include "support/refusal.hpp"
#include "tables/pages.hpp"
#include "tables/table_size.hpp"

namespace bitdose::schedule {
namespace {

/// Its lists, and a kernel's source for each of a few emitters.
constexpr std::uint64_t bytes_per_channel = 2048;

/// An upper bound on what grows with the job; docs/methods/scheduling.md itemises it.
std::uint64_t host_bytes(const model::Job& job, std::size_t device_count, std::uint32_t cpu_threads,
                         bool has_checkpoints) {
    using namespace bytes_per_cell;
    const std::uint64_t per_cell = job_and_tables + reducer + each_device * device_count +
                                   each_cpu_thread * cpu_threads + (has_checkpoints ? checkpoint : 0) +
                                   (job.channels ? channels : 0);
    std::uint64_t bytes = per_cell * layout_of(*job.grid).cell_count();
    for (const model::Source& source : job.sources) {
        const auto* list = std::get_if<model::ParticleList>(&source.shape);
        if (list != nullptr) bytes += std::span(*list->particles).size_bytes();
        const auto* linac = std::get_if<model::LinacSource>(&source.shape);
        if (linac != nullptr) bytes += std::span(*linac->patches).size_bytes();
    }
    bytes += model::channel_count(job) * bytes_per_channel;
    const model::Paging paging = model::paging_of(job.sources);
    const std::uint64_t pages_held = std::min<std::uint64_t>(paging.page_count, device_count + 1);
    const std::uint64_t table_copies = 1 + (paging.page_particles == 0 ? 0 : pages_held);
    bytes += table_copies * tables::most_table_words(job) * sizeof(std::uint32_t);
    bytes += pages_held * paging.page_particles * LISTED_WIDTH * sizeof(std::uint32_t);
    return bytes;
}

}  // namespace

std::string describe(const devices::RosterEntry& entry) { return entry.id + " (" + entry.name + ")"; }

bool ReadyDevice::is_opening() const {
    return opened.valid() && opened.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

bool ReadyDevice::can_compute() const {
    if (is_opening()) return false;
    if (opened.valid()) opened.get();
    return entry->state == devices::State::ready;
}

Engine::Turn::Turn(Engine& engine) : engine_(engine) {
    const std::scoped_lock lock(engine_.turn_mutex_);
    engine_.turns_.push_back(this);
}

Engine::Turn::~Turn() {
    const std::scoped_lock lock(engine_.turn_mutex_);
    engine_.turns_.remove(this);
    engine_.turn_ended_.notify_all();
}

bool Engine::Turn::is_first() const {
    const std::scoped_lock lock(engine_.turn_mutex_);
    return engine_.turns_.front() == this;
}

void Engine::Turn::wait(const std::atomic<bool>& cancelled) const {
    std::unique_lock lock(engine_.turn_mutex_);
    while (engine_.turns_.front() != this && !cancelled)
        engine_.turn_ended_.wait_for(lock, std::chrono::milliseconds(20));
    if (cancelled) throw Cancelled();
}

Prepared& Engine::Turn::prepare(const model::Job& job) {
    Prepared& prepared = engine_.prepared_;
    const model::Hash hash = model::job_hash(job);
    const bool is_same = prepared.tabulated && prepared.job_hash == hash;
    if (is_same && (!prepared.tabulated->pager || prepared.tabulated->pager->reads_for(job))) return prepared;

    prepared = {hash, nullptr, {}};
    const double handover_s = handover_seconds(layout_of(*job.grid).cell_count(), model::paging_of(job.sources));
    for (const ReadyDevice& ready : engine_.ready_)
        prepared.speeds.emplace_back(ready.can_compute() ? ready.entry->device->lanes() : 0, handover_s);
    prepared.tabulated = engine_.options_.tabulate(job);
    return prepared;
}

Engine::Engine(std::vector<devices::RosterEntry> roster, EngineOptions options)
    : roster_(std::move(roster)), options_(std::move(options)) {
    for (devices::RosterEntry& entry : roster_) {
        log_if_left_out(entry);
        if (entry.state != devices::State::ready && entry.state != devices::State::opening) continue;
        ready_.push_back({&entry, std::make_unique<DeviceThread>()});
        if (entry.state == devices::State::opening) open_in_background(entry, ready_.back());
    }
}

void Engine::open_in_background(devices::RosterEntry& entry, ReadyDevice& ready) {
    if (entry.needs_compiling) log(describe(entry) + " joins once its kernels are compiled, which is done only once");
    const auto opening = std::make_shared<std::packaged_task<void()>>([this, &entry] {
        entry.finish_opening(entry);
        log_if_left_out(entry);
    });
    ready.opened = opening->get_future();
    ready.thread->submit([this, opening] {
        (*opening)();
        const std::scoped_lock lock(listener_mutex_);
        if (listener_) listener_();
    });
}

void Engine::log_if_left_out(const devices::RosterEntry& entry) {
    if (entry.state == devices::State::rejected || entry.state == devices::State::missing)
        log(describe(entry) + " is left out: " + entry.reason);
}

bool Engine::is_compiling() const {
    return std::ranges::any_of(
        ready_, [](const ReadyDevice& ready) { return ready.entry->needs_compiling && ready.is_opening(); });
}

std::span<const devices::RosterEntry> Engine::roster() const {
    for (const ReadyDevice& ready : ready_)
        if (ready.opened.valid()) ready.opened.wait();
    return roster_;
}

void Engine::listen_for_devices(std::function<void()> listener) {
    const std::scoped_lock lock(listener_mutex_);
    listener_ = std::move(listener);
}

void Engine::log(const std::string& line) {
    const std::scoped_lock lock(log_mutex_);
    if (options_.log) options_.log(line);
}

void Engine::require_able(const model::Job& job, const Execution& execution) const {
    require_within("audit_share", execution.audit_share, limits::audit_share);
    if (execution.audit_share > 0 || execution.use_every_device) std::ignore = roster();
    const auto able_count = std::ranges::count_if(ready_, &ReadyDevice::can_compute);
    if (able_count == 0) throw NoDevice({}, "the engine has no device that is ready");
    if (execution.audit_share > 0 && able_count < 2) {
        throw BadInput("audit_share",
                       "an audit needs two devices, and the engine has only " + describe(*ready_[0].entry));
    }
    require_memory(job, execution, 0);
}

void Engine::require_memory(const model::Job& job, const Execution& execution, std::uint64_t column_bytes) const {
    if (options_.host_memory_mib == 0) return;
    const bool has_checkpoints = execution.checkpoint != nullptr;
    const bool has_cpu = std::ranges::any_of(ready_, [](const ReadyDevice& ready) { return ready.entry->id == "cpu"; });
    const std::uint32_t cpu_threads = !has_cpu ? 0 : options_.threads != 0 ? options_.threads : usable_threads(0);
    require_host_memory(
        host_bytes(job, ready_.size(), cpu_threads, has_checkpoints) + column_bytes * (has_checkpoints ? 2 : 1),
        options_.host_memory_mib);
}

}  // namespace bitdose::schedule
