#include "core/runtime/recorder.hpp"

#include "core/runtime/event_state.hpp"

#include <algorithm>
#include <functional>

namespace clkit::detail {
namespace {

/// Collecting this often keeps memory flat in a program that never calls finish().
constexpr std::size_t commands_per_collection = 1024;

void add_launch_time(KernelProfile& kernel, const TraceSpan& span) {
    kernel.name = span.name;
    kernel.total += span.duration;
    kernel.shortest = kernel.launches == 0 ? span.duration : std::min(kernel.shortest, span.duration);
    kernel.longest = std::max(kernel.longest, span.duration);
    ++kernel.launches;
}

}  // namespace

Recorder::Recorder(std::shared_ptr<TraceFile> trace, const std::string& device_name)
    : trace_{std::move(trace)}, track_{trace_ ? trace_->add_track(device_name) : 0} {}

void Recorder::add(TraceSpan span, cl_event event) {
    span.start = std::chrono::steady_clock::now();
    std::unique_lock lock{mutex_};
    pending_.push_back({std::move(span), cl::Event{event, true}});
    if (pending_.size() % commands_per_collection == 0) {
        lock.unlock();
        collect();
    }
}

/// False for a command that failed, which has no times.
bool Recorder::read_times(Pending& command) {
    using std::chrono::nanoseconds;
    cl_ulong queued = 0;
    cl_ulong start = 0;
    cl_ulong end = 0;
    if (command.event.getProfilingInfo(CL_PROFILING_COMMAND_QUEUED, &queued) != CL_SUCCESS ||
        command.event.getProfilingInfo(CL_PROFILING_COMMAND_START, &start) != CL_SUCCESS ||
        command.event.getProfilingInfo(CL_PROFILING_COMMAND_END, &end) != CL_SUCCESS) {
        return false;
    }
    // OpenCL 1.2 cannot read both clocks at once, but both saw the first command being queued.
    clock_offset_ = clock_offset_.value_or(command.span.start.time_since_epoch() - nanoseconds{queued});
    command.span.start = std::chrono::steady_clock::time_point{nanoseconds{start} + *clock_offset_};
    command.span.duration = nanoseconds{end - start};
    return true;
}

void Recorder::collect() {
    const std::lock_guard lock{mutex_};
    std::vector<TraceSpan> ended;
    for (; !pending_.empty() && execution_status(pending_.front().event) <= CL_COMPLETE;
         pending_.pop_front()) {
        if (read_times(pending_.front())) {
            const TraceSpan& span = ended.emplace_back(std::move(pending_.front().span));
            if (span.is_kernel) {
                add_launch_time(kernels_[span.name], span);
            }
        }
    }
    if (trace_ && !ended.empty()) {
        trace_->add(track_, ended);
    }
}

std::vector<KernelProfile> Recorder::take_profile() {
    const std::lock_guard lock{mutex_};
    std::vector<KernelProfile> profile;
    profile.reserve(kernels_.size());
    for (auto& [name, kernel] : kernels_) {
        profile.push_back(std::move(kernel));
    }
    kernels_.clear();
    std::ranges::sort(profile, std::greater{}, &KernelProfile::total);
    return profile;
}

}  // namespace clkit::detail
