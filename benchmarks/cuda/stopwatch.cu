#include "cuda/device_memory.hpp"
#include "cuda/stopwatch.hpp"

#include <cstdint>

namespace bench::cuda {
namespace {

__device__ std::uint64_t now() {
    std::uint64_t nanoseconds = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

__global__ void start(std::uint64_t* time, std::uint64_t delay) {
    for (const std::uint64_t end = now() + delay; now() < end;) {
    }
    *time = now();
}

__global__ void stop(std::uint64_t* time) {
    *time = now() - *time;
}

}  // namespace

Stopwatch stopwatch() {
    const Array<std::uint64_t> time{1};
    return [time](const std::function<void()>& enqueue) {
        start<<<1, 1>>>(time.data(), stopwatch_delay.count());
        enqueue();
        stop<<<1, 1>>>(time.data());
        return std::chrono::nanoseconds(time.read().front());
    };
}

}  // namespace bench::cuda
