// Waiting for a device that may be on another machine.
//
// Once PoCL-Remote has lost its server, it refuses new calls. But a call that is already waiting never
// returns, and no command ends. So on a remote device, these waits keep asking whether it is still there.
#pragma once

#include <clkit/core/device.hpp>

#include "core/driver/cl_api.hpp"

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

namespace clkit::detail {

class Connection {
public:
    explicit Connection(const Device& device);

    [[nodiscard]] bool is_remote() const noexcept { return !needed_.empty(); }

    /// It stays true if the server comes back, because that one has none of the queued work.
    [[nodiscard]] bool is_lost() noexcept;

    /// The status of `clWaitForEvents`, or `CL_DEVICE_NOT_AVAILABLE`.
    cl_int wait(const cl::Event& event) noexcept;

    /// The status of a long call to the driver, or nothing if the device was lost meanwhile. The call then
    /// keeps a thread for ever, and the locks of the objects that it was given.
    std::optional<cl_int> run(std::function<cl_int()> call);

private:
    /// For a remote device, all of its platform's. The servers are linked to each other, and when one is
    /// lost, the others stop answering though their devices seem available.
    std::vector<cl_device_id> needed_;
    std::atomic<bool> is_lost_ = false;
};

/// Threads that start while one exists get an error from a closed socket, and not the `SIGPIPE` that would
/// end the process. PoCL-Remote starts its threads when its devices are first listed.
class QuietSockets {
public:
    QuietSockets() noexcept;
    QuietSockets(const QuietSockets&) = delete;
    QuietSockets& operator=(const QuietSockets&) = delete;
    ~QuietSockets();

private:
    bool was_blocked_;
};

}  // namespace clkit::detail
