#include "core/driver/fork.hpp"

#include <clkit/core/error.hpp>

#include <atomic>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace clkit::detail {
namespace {

// Not in the header, because a DLL exports its functions but not its variables.
std::atomic<bool> forked_after_driver_started = false;

}  // namespace

bool is_forked() noexcept {
    return forked_after_driver_started.load(std::memory_order_relaxed);
}

void throw_forked() {
    throw Error{
        "Cannot use OpenCL after fork(): the parent process had already started the driver, whose threads a "
        "child does not get. Fork before the first Context or list of devices is made, or call exec() in the "
        "child"};
}

void before_driver_starts() {
    require_not_forked();
#ifndef _WIN32
    [[maybe_unused]] static const int once =
        pthread_atfork(nullptr, nullptr, [] { forked_after_driver_started = true; });
#endif
}

}  // namespace clkit::detail
