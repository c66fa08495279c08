#include "core/launch/overlap_guard.hpp"

#include "core/runtime/event_state.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

namespace clkit::detail {
namespace {

/// A queue that has run nothing for this long is taken to wait for the application.
constexpr std::chrono::milliseconds standstill_time{100};
constexpr std::chrono::microseconds standstill_poll_interval{50};

}  // namespace

std::shared_ptr<OverlapGuard> OverlapGuard::of(const std::string& kernel_name) {
    struct Registry {
        std::mutex mutex;
        std::map<std::string, std::shared_ptr<OverlapGuard>> guards;
    };
    // Never destroyed, so that a static object's destructor can still make a kernel.
    static auto* const registry = new Registry;

    const std::lock_guard lock{registry->mutex};
    if (const auto found = registry->guards.find(kernel_name); found != registry->guards.end()) {
        return found->second;
    }
    // A launch may outlive its kernel.
    std::erase_if(registry->guards,
                  [](const auto& entry) { return entry.second.use_count() == 1 && entry.second->is_idle(); });
    return registry->guards.emplace(kernel_name, std::make_shared<OverlapGuard>(kernel_name)).first->second;
}

template <class Predicate>
void OverlapGuard::wait_for_each(const Predicate& is_in_the_way) {
    for (auto at = launches_.begin(); at != launches_.end();) {
        const bool have_ended = at->queue.expired() || (is_in_the_way(*at) && wait_for(*at));
        at = have_ended ? launches_.erase(at) : at + 1;
    }
}

OverlapGuard::Lock OverlapGuard::before_launch(const std::shared_ptr<QueueWatch>& queue, const Grid& grid,
                                               bool requires_local_size) {
    const Shape shape{grid.global, grid.local, grid.offset != Sizes{}};
    const auto is_own = [&](const Launches& launches) {
        return !launches.queue.owner_before(queue) && !queue.owner_before(launches.queue);
    };
    Lock lock{mutex_};
    wait_for_each([&](const Launches& launches) {
        return !is_own(launches) && (launches.has_other_shapes || launches.first_shape != shape);
    });
    const auto found = std::ranges::find_if(launches_, is_own);
    Launches& own = found != launches_.end() ? *found : launches_.emplace_back(Launches{queue, shape});
    own.has_other_shapes |= own.first_shape != shape;
    own.requires_local_size |= requires_local_size;
    return lock;
}

OverlapGuard::Lock OverlapGuard::before_binary() {
    Lock lock{mutex_};
    wait_for_each([](const Launches& launches) { return launches.requires_local_size; });
    return lock;
}

bool OverlapGuard::wait_for(Launches& launches) const {
    const std::shared_ptr<QueueWatch> queue = launches.queue.lock();
    const cl::Event newest = queue ? queue->newest_launch(kernel_name_) : cl::Event{};
    if (newest() == nullptr) {
        return true;
    }
    using Clock = std::chrono::steady_clock;
    Clock::time_point last_progress = Clock::now();
    while (execution_status(newest) == CL_QUEUED) {
        if (queue->is_running()) {
            launches.stood_still = false;
            last_progress = Clock::now();
        } else if (launches.stood_still || Clock::now() - last_progress > standstill_time) {
            launches.stood_still = true;
            return false;
        }
        std::this_thread::sleep_for(standstill_poll_interval);
    }
    // A failure is for the launch's own queue to report.
    newest.wait();
    return true;
}

bool OverlapGuard::is_idle() {
    const std::lock_guard lock{mutex_};
    return std::ranges::none_of(launches_, [this](const Launches& launches) {
        const std::shared_ptr<QueueWatch> queue = launches.queue.lock();
        return queue && queue->newest_launch(kernel_name_)() != nullptr;
    });
}

}  // namespace clkit::detail
