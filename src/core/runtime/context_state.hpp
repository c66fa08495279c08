// What the copies of a Context share. Nothing in here holds a Context, so there are no cycles.
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/cl_api.hpp"
#include "core/runtime/context_capabilities.hpp"
#include "core/runtime/event_state.hpp"
#include "core/runtime/queue_watch.hpp"
#include "core/runtime/recorder.hpp"
#include "core/runtime/scratch.hpp"
#include "core/runtime/shadow_images.hpp"
#include "core/runtime/staging.hpp"
#include "core/runtime/tuning_state.hpp"
#include "core/support/internals.hpp"
#include "core/support/lazy_slot.hpp"

#include <memory>
#include <mutex>

namespace clkit::detail {

struct ContextState {
    /// Takes options that the environment has been applied to.
    ContextState(const Device& chosen, ContextOptions settled, const cl::CommandQueue& own_queue);
    ContextState(const ContextState&) = delete;
    ContextState& operator=(const ContextState&) = delete;
    ~ContextState();

    /// Waits for the queue, and returns the driver's status.
    cl_int finish() const;

    Device device;
    ContextOptions options;
    Capabilities capabilities;
    cl::Context context;
    Tuning tuning;

    // Shared by the queues that Context::with_new_queue() makes.
    std::shared_ptr<LazySlot> builtins = std::make_shared<LazySlot>();
    std::shared_ptr<PinnedRanges> pinned = std::make_shared<PinnedRanges>();

    // For this queue alone, whose order is what makes reuse safe.
    cl::CommandQueue queue;
    NewestLaunch newest_launch;
    ScratchPool scratch;
    std::shared_ptr<Memory> barrier_workspace;  ///< Null without group progress.
    ShadowImages shadow_images;
    /// Held from a launch's copies in to its copies back, which would undo another such launch between them.
    std::mutex stand_in_mutex;
    Staging staging;
    std::unique_ptr<Recorder> recorder;  ///< Null unless there is a profile or a trace.
    /// Shared with the queue's events, which may outlive it.
    std::shared_ptr<QueueWatch> watch;
    /// False where any wait fails after a command did, so that launches and copies can go without events.
    bool watches_every_command;
    bool forgets_flushed_commands;
};

inline ContextState& state_of(const Context& context) noexcept {
    return *Internals::state(context);
}

}  // namespace clkit::detail
