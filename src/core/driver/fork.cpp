#include "core/driver/fork.hpp"

#include <clkit/core/error.hpp>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace clkit::detail {

std::atomic<bool> forked_after_driver_started = false;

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
