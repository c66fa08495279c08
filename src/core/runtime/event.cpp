#include <clkit/core/event.hpp>

#include "core/driver/status.hpp"
#include "core/runtime/event_state.hpp"
#include "core/runtime/ownership.hpp"
#include "core/support/internals.hpp"

namespace clkit {
namespace {

using detail::check;
using detail::query;

/// Throws for a failure of this command, or for one in its queue that has not been reported yet.
bool has_completed(detail::EventState& state) {
    const cl_int status = detail::execution_status(state.event());
    if (state.watch() != nullptr) {
        state.watch()->throw_failure();
    }
    check(std::min(status, CL_SUCCESS), "complete a queued command");
    return status == CL_COMPLETE;
}

/// A command that failed no longer uses the host's memory either. Its queue's next wait reports it.
void wait_without_throwing(const Event& event) noexcept {
    const auto& state = detail::Internals::state(event);
    if (!state || detail::is_forked()) {
        return;
    }
    try {
        const cl_int status = state->wait();
        check(status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ? CL_SUCCESS : status,
              "wait for a transfer");
    } catch (const Error& error) {
        if (state->watch() != nullptr) {
            state->watch()->defer(error);
        }
    }
}

}  // namespace

Event Event::from_handle(cl_event event) {
    detail::require_handle(event, "event");
    detail::before_driver_starts();
    check(clRetainEvent(event), "share an event");
    return Event{std::make_shared<detail::EventState>(event, nullptr)};
}

void Event::wait() const {
    if (state_) {
        const cl_int status = state_->wait();
        // The command's own status names the cause, which the wait's status does not.
        has_completed(*state_);
        check(status, "wait for a queued command");
    }
}

bool Event::done() const {
    if (!state_) {
        return true;
    }
    if (has_completed(*state_)) {
        return true;
    }
    // Without a flush, a caller who polls could wait for ever. A user event has no queue.
    if (const auto queue = query<CL_EVENT_COMMAND_QUEUE>(state_->event()); queue() != nullptr) {
        check(queue.flush(), "start the queued work");
    }
    return false;
}

std::chrono::nanoseconds Event::duration() const {
    if (!state_) {
        return {};
    }
    const detail::cl::Event& event = state_->event();
    // Intel's runtime does not name a queue that has been released, but still has the times.
    if (detail::cl::CommandQueue queue;
        event.getInfo(CL_EVENT_COMMAND_QUEUE, &queue) == CL_SUCCESS &&
        (queue() == nullptr || (query<CL_QUEUE_PROPERTIES>(queue) & CL_QUEUE_PROFILING_ENABLE) == 0)) {
        throw Error{"This event has no device time: create the Context with {.timing = true}"};
    }
    wait();
    const auto timestamp = [&event](cl_profiling_info moment) {
        cl_ulong time = 0;
        check(event.getProfilingInfo(moment, &time), "read an event's device time");
        return time;
    };
    return std::chrono::nanoseconds{timestamp(CL_PROFILING_COMMAND_END) -
                                    timestamp(CL_PROFILING_COMMAND_START)};
}

cl_event Event::handle() const {
    return state_ ? state_->event()() : nullptr;
}

Transfer& Transfer::operator=(Transfer&& other) noexcept {
    wait_without_throwing(event_);
    event_ = std::move(other.event_);
    return *this;
}

Transfer::~Transfer() {
    wait_without_throwing(event_);
}

}  // namespace clkit
