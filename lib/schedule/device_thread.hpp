// The thread on which one device's chunks are called. It mostly sleeps, so it must not be one of oneTBB's, which are
// counted against the cores.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace bitdose::schedule {

class DeviceThread {
public:
    DeviceThread();
    ~DeviceThread();
    DeviceThread(const DeviceThread&) = delete;
    DeviceThread& operator=(const DeviceThread&) = delete;

    /// `work` must not throw.
    void submit(std::function<void()> work);

    /// Returns once all that was submitted has run and been destroyed.
    void wait_until_idle();

private:
    void serve();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> queue_;  ///< its front is running
    bool is_closing_ = false;
    std::thread thread_;
};

}  // namespace bitdose::schedule
