#include "core/runtime/backlog.hpp"

#include "core/driver/status.hpp"
#include "core/runtime/event_state.hpp"

#include <thread>

namespace clkit::detail {
namespace {

constexpr std::chrono::milliseconds first_batch_patience{100};
constexpr std::chrono::milliseconds drain_patience{2000};
constexpr std::chrono::microseconds marker_poll_interval{50};

}  // namespace

void Backlog::close_batch() {
    const std::lock_guard lock{mutex_};
    cl::Event marker;
    check(clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &marker()), "mark the queue");
    check(clFlush(queue_), "start the queued work");
    open_batch_bytes_ = 0;
    batch_ends_.push_back(std::move(marker));
    // A queue that stands still may wait for this very thread to set an event. Each stall allows four times
    // the batches and doubles the patience, so such a program gets through, and a slow kernel still slows the
    // host.
    while (batch_ends_.size() > std::size_t{1} << (2 * stalls_)) {
        if (wait_for(batch_ends_.front(), first_batch_patience * (1U << stalls_))) {
            batch_ends_.pop_front();
            stalls_ = 0;
        } else {
            ++stalls_;
        }
    }
}

bool Backlog::wait_for(const cl::Event& marker, Patience patience) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point last_progress = Clock::now();
    while (watch_.may_be_gated() && execution_status(marker) > CL_COMPLETE) {
        if (shows_blocked_commands_ && watch_.is_running()) {
            last_progress = Clock::now();
        } else if (Clock::now() - last_progress > patience) {
            return false;
        }
        std::this_thread::sleep_for(marker_poll_interval);
    }
    // A command's failure is for the application's next wait to report.
    watch_.connection().wait(marker);
    watch_.release_ended();
    return true;
}

bool Backlog::drain() noexcept {
    std::unique_lock lock{mutex_};
    cl::Event marker;
    const bool is_marked = clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &marker()) == CL_SUCCESS &&
                           clFlush(queue_) == CL_SUCCESS;
    lock.unlock();
    return is_marked && await(marker);
}

bool Backlog::await(const cl::Event& marker) noexcept {
    return wait_for(marker, drain_patience);
}

void Backlog::clear() {
    const std::lock_guard lock{mutex_};
    open_batch_bytes_ = 0;
    batch_ends_.clear();
    stalls_ = 0;
}

void Backlog::replace_queue(cl_command_queue queue) {
    const std::lock_guard lock{mutex_};
    queue_ = queue;
}

}  // namespace clkit::detail
