// An OpenCL event adds nearly half to the cost of a launch on NVIDIA, and most callers drop theirs. So a
// launch gives its caller none. Only if its Event is used, or is still kept when the next command comes, a
// marker is enqueued for it.
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/cl_api.hpp"
#include "core/runtime/queue_watch.hpp"

#include <atomic>
#include <memory>
#include <mutex>

namespace clkit::detail {

class EventState {
public:
    /// Takes over one reference to `handle`. `watch` is null for an application's event.
    EventState(cl_event handle, std::shared_ptr<QueueWatch> watch)
        : watch_{std::move(watch)}, event_{handle, false} {}
    /// Stands for all that is in `queue` when mark() is first called, which must be before the queue goes.
    EventState(const cl::CommandQueue* queue, std::shared_ptr<QueueWatch> watch)
        : watch_{std::move(watch)}, unmarked_queue_{queue} {}

    [[nodiscard]] bool is_marked() const noexcept { return unmarked_queue_ == nullptr; }
    void mark() noexcept;
    [[nodiscard]] const cl::Event& event();
    /// Returns the driver's status.
    [[nodiscard]] cl_int wait();
    [[nodiscard]] QueueWatch* watch() const noexcept { return watch_.get(); }

private:
    std::shared_ptr<QueueWatch> watch_;
    std::mutex mutex_;
    std::atomic<const cl::CommandQueue*> unmarked_queue_ = nullptr;
    cl_int marker_status_ = CL_SUCCESS;
    cl::Event event_;
};

/// The one event of a queue that may still lack its marker. It is used again for as long as callers drop it.
class NewestLaunch {
public:
    std::shared_ptr<EventState> next(const cl::CommandQueue& queue, const std::shared_ptr<QueueWatch>& watch);
    void mark_if_kept() noexcept;

private:
    void retire_if_kept() noexcept;

    std::mutex mutex_;
    std::shared_ptr<EventState> event_;
};

/// `CL_COMPLETE`, a positive state before it, or the failure of the command or of this query.
cl_int execution_status(const cl::Event& event) noexcept;

/// Takes over one reference to `handle`, the event of a command in the context's queue.
Event adopt_event(const Context& context, cl_event handle);

/// An event for the command that was just enqueued.
Event deferred_event(const Context& context);

}  // namespace clkit::detail
