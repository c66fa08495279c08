#include "core/runtime/command.hpp"

#include "core/driver/status.hpp"
#include "core/runtime/context_state.hpp"

namespace clkit::detail {
namespace {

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
    const ContextState& state = state_of(context);
    const bool needs_event = state.watches_every_command || state.recorder;
    cl::Event event;
    check(enqueue(context.queue_handle(), needs_event ? &event() : nullptr), "{} {} bytes", action, bytes);
    if (needs_event) {
        follow_copy(state, action, bytes, event);
    }
}

Transfer enqueue_transfer(const Context& context, std::string_view action, std::size_t bytes,
                          const Enqueue& enqueue) {
    cl_event event = nullptr;
    check(enqueue(context.queue_handle(), &event), "{} {} bytes", action, bytes);
    Transfer transfer{adopt_event(context, event)};
    follow_copy(state_of(context), action, bytes, cl::Event{event, true});
    context.flush();
    return transfer;
}

void enqueue_buffer_copy(const Context& context, cl_mem source, std::size_t source_offset, cl_mem destination,
                         std::size_t destination_offset, std::size_t bytes) {
    enqueue_copy(context, "copy", bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueCopyBuffer(queue, source, destination, source_offset, destination_offset, bytes, 0,
                                   nullptr, event);
    });
}

}  // namespace clkit::detail
