// A driver frees memory only once the commands that use it have run, so a host that runs ahead of its device
// would pile up memory without end. This counts what one queue's commands keep alive, ends each batch of it
// with a marker, and holds the host back until the batch before has run.
#pragma once

#include "core/driver/cl_api.hpp"
#include "core/runtime/queue_watch.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <deque>
#include <mutex>

namespace clkit::detail {

class Backlog {
public:
    /// With `shows_blocked_commands`, `watch` can tell a busy queue from one that waits for an event.
    /// The caller keeps the queue alive.
    Backlog(cl_command_queue queue, QueueWatch& watch, bool shows_blocked_commands)
        : watch_{watch}, shows_blocked_commands_{shows_blocked_commands}, queue_{queue} {}

    /// Counts memory that was released to the driver, and that queued commands may still use.
    void add_released(std::size_t bytes) noexcept {
        open_batch_bytes_.fetch_add(std::max(bytes, min_allocation_bytes), std::memory_order_relaxed);
    }

    /// Counts a command that is about to be enqueued, and waits if the host is too far ahead.
    void admit_command() {
        if (open_batch_bytes_.fetch_add(command_bytes, std::memory_order_relaxed) >= batch_bytes)
            [[unlikely]] {
            close_batch();
        }
    }

    /// Waits for all that is queued, unless the application seems to hold the queue back. Returns whether it
    /// has ended.
    bool drain() noexcept;
    /// The same for the commands before a marker that has been flushed.
    bool await(const cl::Event& marker) noexcept;

    /// For when the queue is known to be empty.
    void clear();
    void replace_queue(cl_command_queue queue);

private:
    using Patience = std::chrono::milliseconds;

    static constexpr std::size_t batch_bytes = std::size_t{16} << 20;
    /// Generous estimates of what a driver itself keeps for a command, and for the smallest buffer.
    static constexpr std::size_t command_bytes = std::size_t{4} << 10;
    static constexpr std::size_t min_allocation_bytes = std::size_t{64} << 10;

    void close_batch();
    /// False if the queue may be gated and has shown no progress for `patience`.
    bool wait_for(const cl::Event& marker, Patience patience);

    QueueWatch& watch_;
    bool shows_blocked_commands_;
    std::atomic<std::size_t> open_batch_bytes_ = 0;

    std::mutex mutex_;
    cl_command_queue queue_;
    std::deque<cl::Event> batch_ends_;
    /// The waits that were given up since a batch last ended.
    unsigned stalls_ = 0;
};

}  // namespace clkit::detail
