#include "core/driver/connection.hpp"

#include "core/driver/status.hpp"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <future>
#include <thread>

namespace clkit::detail {
namespace {

constexpr std::chrono::nanoseconds shortest_remote_pause = std::chrono::microseconds{20};
constexpr std::chrono::nanoseconds longest_remote_pause = std::chrono::milliseconds{5};
/// A wait is longer than its command by at most one part in this many.
constexpr int remote_pause_parts = 16;

bool is_available(cl_device_id device) noexcept {
    // The driver refuses the very question about a device that is gone.
    cl_bool answer = CL_FALSE;
    const cl_int status = clGetDeviceInfo(device, CL_DEVICE_AVAILABLE, sizeof answer, &answer, nullptr);
    return is_exhaustion(status) || (status == CL_SUCCESS && answer == CL_TRUE);
}

bool is_pending(const cl::Event& event) noexcept {
    cl_int status = CL_COMPLETE;
    return event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status) == CL_SUCCESS && status > CL_COMPLETE;
}

/// For the calling thread. Returns whether the signal was blocked before.
bool block_pipe_signal([[maybe_unused]] bool blocks) noexcept {
#ifdef _WIN32
    return false;
#else
    sigset_t pipe;
    sigset_t before;
    sigemptyset(&pipe);
    sigaddset(&pipe, SIGPIPE);
    pthread_sigmask(blocks ? SIG_BLOCK : SIG_UNBLOCK, &pipe, &before);
    return sigismember(&before, SIGPIPE) == 1;
#endif
}

}  // namespace

Connection::Connection(const Device& device) {
    if (device.is_remote()) {
        const cl::Platform platform{query<CL_DEVICE_PLATFORM>(cl::Device{device.handle(), true})};
        std::vector<cl::Device> all;
        check(platform.getDevices(CL_DEVICE_TYPE_ALL, &all), "list the remote devices");
        needed_.resize(all.size());
        std::ranges::transform(all, needed_.begin(), &cl::Device::get);
    }
}

bool Connection::is_lost() noexcept {
    if (!is_lost_ && !std::ranges::all_of(needed_, is_available)) {
        is_lost_ = true;
    }
    return is_lost_;
}

cl_int Connection::wait(const cl::Event& event) noexcept {
    if (is_remote()) {
        // PoCL sends each command as it is enqueued, so this needs no flush.
        const auto start = std::chrono::steady_clock::now();
        while (is_pending(event)) {
            if (is_lost()) {
                return CL_DEVICE_NOT_AVAILABLE;
            }
            const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
            std::this_thread::sleep_for(
                std::clamp(waited / remote_pause_parts, shortest_remote_pause, longest_remote_pause));
        }
    }
    return event.wait();
}

std::optional<cl_int> Connection::run(std::function<cl_int()> call) {
    if (!is_remote()) {
        return call();
    }
    std::packaged_task<cl_int()> task{std::move(call)};
    std::future<cl_int> status = task.get_future();
    std::thread caller{std::move(task)};
    while (status.wait_for(longest_remote_pause) == std::future_status::timeout) {
        if (is_lost()) {
            caller.detach();
            return std::nullopt;
        }
    }
    caller.join();
    return status.get();
}

QuietSockets::QuietSockets() noexcept : was_blocked_{block_pipe_signal(true)} {}

QuietSockets::~QuietSockets() {
    block_pipe_signal(was_blocked_);
}

}  // namespace clkit::detail
