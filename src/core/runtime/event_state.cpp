#include "core/runtime/event_state.hpp"

#include "core/driver/status.hpp"
#include "core/runtime/context_state.hpp"

namespace clkit::detail {

void EventState::mark() noexcept {
    const std::lock_guard lock{mutex_};
    if (const cl::CommandQueue* queue = unmarked_queue_.exchange(nullptr)) {
        marker_status_ = queue->enqueueMarkerWithWaitList(nullptr, &event_);
    }
}

const cl::Event& EventState::event() {
    require_not_forked();
    mark();
    check(marker_status_, "mark the queue");
    return event_;
}

cl_int EventState::wait() {
    return watch_ ? watch_->connection().wait(event()) : event().wait();
}

void NewestLaunch::retire_if_kept() noexcept {
    if (event_ && (event_.use_count() > 1 || event_->is_marked())) {
        event_->mark();
        event_.reset();
    }
}

void NewestLaunch::mark_if_kept() noexcept {
    const std::lock_guard lock{mutex_};
    retire_if_kept();
}

std::shared_ptr<EventState> NewestLaunch::next(const cl::CommandQueue& queue,
                                               const std::shared_ptr<QueueWatch>& watch) {
    const std::lock_guard lock{mutex_};
    retire_if_kept();
    if (!event_) {
        event_ = std::make_shared<EventState>(&queue, watch);
    }
    return event_;
}

cl_int execution_status(const cl::Event& event) noexcept {
    cl_int status = CL_COMPLETE;
    const cl_int query_status = event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
    return query_status == CL_SUCCESS ? status : query_status;
}

Event adopt_event(const Context& context, cl_event handle) {
    return Internals::make<Event>(std::make_shared<EventState>(handle, state_of(context).watch));
}

Event deferred_event(const Context& context) {
    ContextState& state = state_of(context);
    return Internals::make<Event>(state.newest_launch.next(state.queue, state.watch));
}

}  // namespace clkit::detail
