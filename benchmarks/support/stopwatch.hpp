// Device time, measured in the same way in OpenCL and in CUDA. Their own events cannot be compared: OpenCL's
// need a profiling queue, which slows each launch.
//
// A first kernel keeps the GPU busy while the host enqueues the work, and reads the GPU's clock as it ends. A
// last kernel reads the clock again. The span includes the gaps between kernels, but none of the host's time.
#pragma once

#include <chrono>
#include <functional>

namespace bench {

/// Calls `enqueue`, waits, and returns the time that the device took.
using Stopwatch = std::function<std::chrono::nanoseconds(const std::function<void()>& enqueue)>;

/// Longer than any contender takes to enqueue its work.
constexpr std::chrono::nanoseconds stopwatch_delay = std::chrono::microseconds{500};

/// For context(), which must be on an NVIDIA GPU.
Stopwatch opencl_stopwatch();

}  // namespace bench
