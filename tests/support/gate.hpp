// Holding up a queue, so that a test sees work that is enqueued but has not run.
#pragma once

#include <clkit/core/context.hpp>

namespace test {

/// Nothing that is enqueued after this runs until it is destroyed.
class Gate {
public:
    explicit Gate(const clkit::Context& context) : event_{clCreateUserEvent(context.handle(), nullptr)} {
        context.wait_for(clkit::Event::from_handle(event_));
    }
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() {
        clSetUserEventStatus(event_, CL_COMPLETE);
        clReleaseEvent(event_);
    }

private:
    cl_event event_;
};

}  // namespace test
