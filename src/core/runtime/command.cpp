#include "core/runtime/command.hpp"

#include "core/driver/status.hpp"
#include "core/runtime/allocation.hpp"
#include "core/runtime/context_state.hpp"

namespace clkit::detail {
namespace {

cl_int submit_copy(ContextState& state, const Enqueue& enqueue, cl_event* event) {
    require_not_forked();
    const std::lock_guard lock{state.command_mutex};
    cl_command_queue queue = state.admit_command();
    return enqueue_with_room(state, [&] { return enqueue(queue, event); });
}

void follow_copy(const ContextState& state, std::string_view action, std::size_t bytes,
                 const cl::Event& event) {
    state.watch->add(event, action);
    if (state.recorder) {
        state.recorder->add_transfer(action, bytes, event());
    }
}

}  // namespace

void enqueue_copy(const Context& context, std::string_view action, std::size_t bytes,
                  const Enqueue& enqueue) {
    ContextState& state = state_of(context);
    const bool needs_event = state.watches_every_command || state.recorder;
    cl::Event event;
    check(submit_copy(state, enqueue, needs_event ? &event() : nullptr), "{} {} bytes", action, bytes);
    if (needs_event) {
        follow_copy(state, action, bytes, event);
    }
}

Transfer enqueue_transfer(const Context& context, std::string_view action, std::size_t bytes,
                          const Enqueue& enqueue) {
    cl_event event = nullptr;
    check(submit_copy(state_of(context), enqueue, &event), "{} {} bytes", action, bytes);
    Transfer transfer{adopt_event(context, event)};
    follow_copy(state_of(context), action, bytes, cl::Event{event, true});
    context.flush();
    return transfer;
}

void enqueue_buffer_copy(const Region& source, const Region& destination) {
    enqueue_copy(destination.context, "copy", source.bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueCopyBuffer(queue, source.handle(Use::read), destination.handle(Use::write),
                                   source.offset, destination.offset, source.bytes, 0, nullptr, event);
    });
}

}  // namespace clkit::detail
