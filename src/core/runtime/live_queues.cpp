#include "core/runtime/live_queues.hpp"

#include "core/driver/fork.hpp"
#include "core/driver/quirks.hpp"
#include "core/runtime/context_state.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>

namespace clkit::detail {
namespace {

struct QueueRegistry {
    std::mutex mutex;
    std::vector<std::weak_ptr<ContextState>> queues;
};

QueueRegistry& queue_registry() {
    // Never destroyed, so that a static object's destructor can still make a Context.
    static auto* const registry = new QueueRegistry;
    return *registry;
}

void drain_before_exit() {
    if (is_forked()) {
        return;
    }
    for (const auto& state : live_queues()) {
        if (quirks::works_in_the_process(state->device)) {
            state->backlog.drain();
        }
    }
}

/// A driver's compiler makes static objects as it goes, and `exit` destroys those before an older static
/// Context, or an older `atexit` handler, could wait for it. Only the exiting thread's own objects go
/// earlier.
class ExitGuard {
public:
    explicit ExitGuard(bool is_main_thread) : is_main_thread_{is_main_thread} {}
    ExitGuard(const ExitGuard&) = delete;
    ExitGuard& operator=(const ExitGuard&) = delete;

    ~ExitGuard() {
        if (is_main_thread_) {
            drain_before_exit();
        } else {
            // This thread may end alone, and must not wait then. If it called `exit`, the newest handler runs
            // first.
            static_cast<void>(std::atexit(drain_before_exit));
        }
    }

private:
    bool is_main_thread_;
};

/// The first call comes from a static initializer, and so from the main thread.
bool guard_this_thread() noexcept {
    static std::atomic<bool> is_first = true;
    thread_local const ExitGuard guard{is_first.exchange(false)};
    return true;
}

// The main thread usually ends the process, though it may never make a Context.
[[maybe_unused]] const bool main_thread_is_guarded = guard_this_thread();

}  // namespace

void add_live_queue(const std::shared_ptr<ContextState>& state) {
    guard_this_thread();
    QueueRegistry& registry = queue_registry();
    const std::lock_guard lock{registry.mutex};
    std::erase_if(registry.queues, [](const auto& queue) { return queue.expired(); });
    registry.queues.push_back(state);
}

std::vector<std::shared_ptr<ContextState>> live_queues() {
    std::vector<std::shared_ptr<ContextState>> live;
    QueueRegistry& registry = queue_registry();
    const std::lock_guard lock{registry.mutex};
    for (const auto& queue : registry.queues) {
        if (auto state = queue.lock()) {
            live.push_back(std::move(state));
        }
    }
    return live;
}

}  // namespace clkit::detail
