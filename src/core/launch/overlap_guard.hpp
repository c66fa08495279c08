// Keeps apart the launches that must not overlap on a driver with quirks::miscounts_loaded_kernels().
//
// This is the library's only global state. The driver's faulty list belongs to the process, and contexts that
// share nothing else meet in it whenever they build the same source.
#pragma once

#include "core/launch/grid.hpp"
#include "core/runtime/queue_watch.hpp"

#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace clkit::detail {

/// Knows which queues may be running a kernel of one name. The host waits for them, because events cannot
/// order the queues of different contexts. It does not wait for a queue that stands still, since the caller
/// itself may be the one to complete the user event that holds it.
class OverlapGuard {
public:
    using Lock = std::unique_lock<std::mutex>;

    /// The one guard of all kernels of this name.
    static std::shared_ptr<OverlapGuard> of(const std::string& kernel_name);

    explicit OverlapGuard(std::string kernel_name) : kernel_name_{std::move(kernel_name)} {}

    /// Waits for the other queues' launches, unless they all have the shape of `grid`. Keep the lock until
    /// the new launch is in `queue`.
    [[nodiscard]] Lock before_launch(const std::shared_ptr<QueueWatch>& queue, const Grid& grid,
                                     bool requires_local_size);

    /// Waits for the launches that have a `reqd_work_group_size`. Keep the lock until the binary is made.
    [[nodiscard]] Lock before_binary();

private:
    /// What the driver chooses a kernel's machine code by.
    struct Shape {
        Sizes global;
        Sizes local;
        bool has_offset;

        bool operator==(const Shape&) const = default;
    };

    /// One queue's launches since they were last waited for.
    struct Launches {
        std::weak_ptr<QueueWatch> queue;
        Shape first_shape;
        bool has_other_shapes = false;
        bool requires_local_size = false;
        /// So that one standstill delays only one caller.
        bool stood_still = false;
    };

    /// False if their queue stands still.
    bool wait_for(Launches& launches) const;
    template <class Predicate>
    void wait_for_each(const Predicate& is_in_the_way);
    [[nodiscard]] bool is_idle();

    std::string kernel_name_;
    std::mutex mutex_;
    std::vector<Launches> launches_;
};

}  // namespace clkit::detail
