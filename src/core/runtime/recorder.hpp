// Collecting the device times of one queue's commands, for the profile and the trace.
#pragma once

#include <clkit/core/profile.hpp>

#include "core/driver/cl_api.hpp"
#include "core/format/trace_file.hpp"

#include <deque>
#include <map>
#include <optional>
#include <vector>

namespace clkit::detail {

class Recorder {
public:
    /// `trace` may be null.
    Recorder(std::shared_ptr<TraceFile> trace, const std::string& device_name);

    void add_launch(std::string_view kernel, cl_event event) {
        add({std::string{kernel}, true, 0, {}, {}}, event);
    }
    void add_transfer(std::string_view action, std::size_t bytes, cl_event event) {
        add({std::string{action}, false, bytes, {}, {}}, event);
    }

    /// Takes in the commands that have ended. Does not wait.
    void collect();

    /// The longest total first. Starts afresh.
    std::vector<KernelProfile> take_profile();

private:
    struct Pending {
        TraceSpan span;
        cl::Event event;
    };

    void add(TraceSpan span, cl_event event);
    bool read_times(Pending& command);

    std::shared_ptr<TraceFile> trace_;
    int track_;
    std::mutex mutex_;
    std::deque<Pending> pending_;
    std::map<std::string, KernelProfile> kernels_;
    /// What turns the device's time into the host's.
    std::optional<std::chrono::nanoseconds> clock_offset_;
};

}  // namespace clkit::detail
