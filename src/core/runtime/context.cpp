#include <clkit/core/context.hpp>

#include "core/driver/device_facts.hpp"
#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/runtime/context_options.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/live_queues.hpp"

namespace clkit {
namespace detail {
namespace {

cl::CommandQueue create_queue(const cl::Context& context, const Device& device,
                              const ContextOptions& options) {
    require_not_forked();
    const cl_command_queue_properties properties = options.timing ? CL_QUEUE_PROFILING_ENABLE : 0;
    cl_int status = CL_SUCCESS;
    cl::CommandQueue queue{context, cl::Device{device.handle(), true}, properties, &status};
    check(status, "create a queue on {}", device.name());
    return queue;
}

std::shared_ptr<ContextState> make_live_state(const Device& device, const ContextOptions& options,
                                              const cl::CommandQueue& queue) {
    auto state = std::make_shared<ContextState>(device, options, queue);
    add_live_queue(state);
    return state;
}

std::shared_ptr<ContextState> create_state(const Device& device, const ContextOptions& options) {
    require_not_forked();
    cl_int status = CL_SUCCESS;
    const cl::Context context{cl::Device{device.handle(), true}, nullptr, nullptr, nullptr, &status};
    check(status, "create a context on {}", device.name());
    return make_live_state(device, options, create_queue(context, device, options));
}

bool has_property(const cl::CommandQueue& queue, cl_command_queue_properties property) {
    return (query<CL_QUEUE_PROPERTIES>(queue) & property) != 0;
}

cl::CommandQueue share_queue(cl_command_queue handle, bool needs_timing) {
    if (handle == nullptr) {
        throw ArgumentError{"Cannot use a null command queue"};
    }
    before_driver_starts();
    cl::CommandQueue queue{handle, true};
    if (has_property(queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
        throw ArgumentError{
            "Cannot use an out-of-order queue: clkit relies on the order of its commands. "
            "Create an in-order queue in the same context, and order the two with events"};
    }
    if (needs_timing && !has_property(queue, CL_QUEUE_PROFILING_ENABLE)) {
        throw ArgumentError{"Cannot time the work of a queue that lacks CL_QUEUE_PROFILING_ENABLE"};
    }
    return queue;
}

cl_int wait_for_each_command(const cl::CommandQueue& queue, QueueWatch& watch) {
    std::vector<cl::Event> events = watch.events();
    const cl_int status = queue.enqueueMarkerWithWaitList(nullptr, &events.emplace_back());
    return status == CL_SUCCESS ? cl::Event::waitForEvents(events) : status;
}

cl_int finish_queue(const cl::CommandQueue& queue, Connection& connection) {
    if (!connection.is_remote()) {
        return queue.finish();
    }
    cl::Event marker;
    const cl_int status = queue.enqueueMarkerWithWaitList(nullptr, &marker);
    return status == CL_SUCCESS ? connection.wait(marker) : status;
}

}  // namespace

ContextState::ContextState(const Device& chosen, ContextOptions settled, const cl::CommandQueue& own_queue)
    : device{chosen},
      options{std::move(settled)},
      capabilities{find_capabilities(chosen, options.portable)},
      context{query<CL_QUEUE_CONTEXT>(own_queue)},
      queue{own_queue},
      watch{std::make_shared<QueueWatch>(chosen)},
      backlog{own_queue(), *watch, quirks::shows_blocked_commands(chosen)},
      pool{chosen, backlog},
      watches_every_command{Internals::facts(chosen).nvidia_compute_capability == 0},
      forgets_flushed_commands{quirks::forgets_flushed_commands(chosen)} {
    if (auto trace = TraceFile::from_environment(); options.timing && (trace || options.profile)) {
        recorder = std::make_unique<Recorder>(std::move(trace), device.name());
    }
}

cl_int ContextState::finish() {
    std::unique_lock lock{command_mutex};
    const std::uint64_t commands = admitted_commands;
    backlog.clear();
    lock.unlock();
    const cl_int status = forgets_flushed_commands ? wait_for_each_command(queue, *watch)
                                                   : finish_queue(queue, watch->connection());
    if (status == CL_SUCCESS) {
        finished_commands = commands;
    }
    return status;
}

bool ContextState::is_idle() {
    const std::lock_guard lock{command_mutex};
    return finished_commands == admitted_commands;
}

void ContextState::enqueue_wait(const cl::Event& event, bool may_be_gate) {
    const std::lock_guard lock{command_mutex};
    if (may_be_gate) {
        // Behind the gate, these copies would hold up another queue that needs only the work before it.
        twins.update_buffers(context_of(shared_from_this()));
        watch->expect_gates();
    }
    check(clEnqueueBarrierWithWaitList(admit_command(), 1, &event(), nullptr),
          "make a queue wait for an event");
}

ContextState::~ContextState() {
    if (is_forked()) {
        return;
    }
    newest_launch.mark_if_kept();
    staging.clear();
    // CPU drivers crash when the process exits while their threads still compile or run a kernel.
    finish();
    if (recorder) {
        recorder->collect();
    }
}

const Capabilities& capabilities(const Context& context) noexcept {
    return state_of(context).capabilities;
}

}  // namespace detail

using detail::check;
using detail::ContextState;
using detail::query;

Context::Context() : Context{ContextOptions{}} {}

Context::Context(const ContextOptions& options) : Context{default_device(), options} {}

Context::Context(const Device& device, const ContextOptions& options)
    : state_{detail::create_state(device, detail::with_environment(options))} {
    state_->tuning = detail::load_tuning(*this);
    detail::add_barrier_workspace(*this);
}

Context Context::from_handle(cl_command_queue queue, const ContextOptions& options) {
    const detail::cl::CommandQueue shared = detail::share_queue(queue, options.timing || options.profile);
    ContextOptions settled = detail::with_environment(options);
    settled.timing = detail::has_property(shared, CL_QUEUE_PROFILING_ENABLE);
    const auto facts =
        std::make_shared<const detail::DeviceFacts>(detail::query_facts(query<CL_QUEUE_DEVICE>(shared)()));
    Context context{detail::make_live_state(detail::Internals::make<Device>(facts), settled, shared)};
    context.state_->watch->expect_gates();
    context.state_->tuning = detail::load_tuning(context);
    detail::add_barrier_workspace(context);
    return context;
}

void Context::replace_queue(cl_command_queue queue) const {
    const detail::cl::CommandQueue shared = detail::share_queue(queue, options().timing);
    if (query<CL_QUEUE_CONTEXT>(shared)() != handle() ||
        query<CL_QUEUE_DEVICE>(shared)() != device().handle()) {
        throw ArgumentError{
            "Cannot replace a queue with one of another context or device: make a new Context from it"};
    }
    // A launch that failed may have left the old workspaces half written.
    detail::add_barrier_workspace(*this);
    state_->stamped_workspace.release();
    state_->newest_launch.mark_if_kept();
    state_->staging.clear();
    // The old queue's failures are not reported: they may be why it is being replaced.
    state_->finish();
    state_->watch->clear();
    state_->watch->expect_gates();
    state_->backlog.replace_queue(shared());
    state_->queue = shared;
}

Context Context::with_new_queue() const {
    auto sibling = detail::make_live_state(device(), options(),
                                           detail::create_queue(state_->context, device(), options()));
    sibling->tuning = state_->tuning;
    sibling->builtins = state_->builtins;
    sibling->pinned = state_->pinned;
    Context context{sibling};
    detail::add_barrier_workspace(context);
    return context;
}

const Device& Context::device() const noexcept {
    return state_->device;
}

const ContextOptions& Context::options() const noexcept {
    return state_->options;
}

void Context::flush() const {
    detail::require_not_forked();
    check(state_->watch->connection().is_lost() ? CL_DEVICE_NOT_AVAILABLE : state_->queue.flush(),
          "start the queued work");
}

void Context::finish() const {
    detail::require_not_forked();
    const cl_int status = state_->finish();
    if (state_->recorder) {
        state_->recorder->collect();
    }
    state_->watch->throw_failure();
    check(status, "finish the queued work");
    state_->data_faults.throw_reported(*this);
}

Event Context::mark() const {
    detail::require_not_forked();
    const std::lock_guard lock{state_->command_mutex};
    cl_event marker = nullptr;
    check(clEnqueueMarkerWithWaitList(state_->admit_command(), 0, nullptr, &marker), "mark the queue");
    return detail::adopt_event(*this, marker);
}

void Context::wait_for(const Event& event) const {
    // Asking also starts the event's queue, without which this one could wait for ever.
    if (event.done()) {
        // A status is no synchronization point: only the wait makes the command's writes visible here.
        return event.wait();
    }
    const detail::cl::Event awaited{event.handle(), true};
    if (query<CL_EVENT_CONTEXT>(awaited)() != handle()) {
        return event.wait();
    }
    const detail::QueueWatch* other = detail::Internals::state(event)->watch();
    state_->enqueue_wait(awaited, other == nullptr || other->may_be_gated());
}

std::vector<KernelProfile> Context::take_profile() const {
    if (!options().profile) {
        throw Error{"There is no profile: create the Context with {.profile = true}"};
    }
    finish();
    return state_->recorder->take_profile();
}

std::size_t Context::scratch_bytes() const {
    detail::require_not_forked();
    const std::lock_guard lock{state_->command_mutex};
    return state_->pool.scratch_bytes() + state_->twins.bytes();
}

void Context::release_scratch() const {
    detail::require_not_forked();
    state_->staging.clear();
    state_->stamped_workspace.release();
    const std::lock_guard lock{state_->command_mutex};
    state_->twins.release(*this);
    state_->pool.clear();
}

cl_context Context::handle() const noexcept {
    return state_->context();
}

cl_command_queue Context::queue_handle() const noexcept {
    // Whoever asks for the queue is about to add to it, and what they add may wait for anything.
    if (!detail::is_forked()) {
        state_->newest_launch.mark_if_kept();
        state_->watch->expect_gates();
    }
    return state_->queue();
}

}  // namespace clkit
