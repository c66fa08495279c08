// What the copies of a Context share. Nothing in here holds a Context, so there are no cycles.
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/cl_api.hpp"
#include "core/runtime/backlog.hpp"
#include "core/runtime/context_capabilities.hpp"
#include "core/runtime/data_faults.hpp"
#include "core/runtime/event_state.hpp"
#include "core/runtime/image_twin.hpp"
#include "core/runtime/memory_pool.hpp"
#include "core/runtime/pixel_copier.hpp"
#include "core/runtime/queue_watch.hpp"
#include "core/runtime/recorder.hpp"
#include "core/runtime/scratch.hpp"
#include "core/runtime/staging.hpp"
#include "core/runtime/stamped_words.hpp"
#include "core/runtime/tuning_state.hpp"
#include "core/support/internals.hpp"
#include "core/support/lazy_slot.hpp"

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

namespace clkit::detail {

struct ContextState : std::enable_shared_from_this<ContextState> {
    /// Takes options that the environment has been applied to.
    ContextState(const Device& chosen, ContextOptions settled, const cl::CommandQueue& own_queue);
    ContextState(const ContextState&) = delete;
    ContextState& operator=(const ContextState&) = delete;
    ~ContextState();

    /// Waits for the queue, and returns the driver's status.
    cl_int finish();

    /// The queue, for one more command. The caller holds `command_mutex`. Waits if the host is too far ahead.
    cl_command_queue admit_command() {
        require_not_forked();
        newest_launch.mark_if_kept();
        backlog.admit_command();
        ++admitted_commands;
        return queue();
    }

    /// Whether finish() has seen the end of all the library's commands.
    [[nodiscard]] bool is_idle();

    /// Makes later commands wait for `event`. A gate is an event that only the application may be able to
    /// end.
    void enqueue_wait(const cl::Event& event, bool may_be_gate);

    Device device;
    ContextOptions options;
    Capabilities capabilities;
    cl::Context context;
    Tuning tuning;

    // Shared by the queues that Context::with_new_queue() makes.
    std::shared_ptr<LazySlot> builtins = std::make_shared<LazySlot>();
    /// The tiles that chains have searched for.
    LazySlot tile_layouts;
    std::shared_ptr<PinnedRanges> pinned = std::make_shared<PinnedRanges>();

    // For this queue alone, whose order is what makes reuse safe.
    cl::CommandQueue queue;
    NewestLaunch newest_launch;
    std::shared_ptr<Memory> barrier_workspace;  ///< Null without group progress.
    /// Held while a command is enqueued, from the copies that prepare its memory to those that bring its
    /// writes back, so that no other thread's command comes between them. It is taken after a kernel's mutex,
    /// and is not held across a blocking transfer.
    std::recursive_mutex command_mutex;
    std::uint64_t admitted_commands = 0;  ///< Under that mutex, as the next two are.
    ImageTwins twins;
    PixelCopier pixel_copier;
    std::atomic<std::uint64_t> finished_commands = 0;
    Staging staging;
    std::unique_ptr<Recorder> recorder;  ///< Null unless there is a profile or a trace.
    /// Shared with the queue's events, which may outlive it.
    std::shared_ptr<QueueWatch> watch;
    DataFaults data_faults;
    StampedWorkspace stamped_workspace;
    Backlog backlog;
    MemoryPool pool;
    /// False where any wait fails after a command did, so that launches and copies can go without events.
    bool watches_every_command;
    bool forgets_flushed_commands;
};

inline ContextState& state_of(const Context& context) noexcept {
    return *Internals::state(context);
}

inline Context context_of(const std::shared_ptr<ContextState>& state) noexcept {
    return Internals::make<Context>(Shared<ContextState>{state});
}

}  // namespace clkit::detail
