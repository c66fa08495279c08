#include "support/stopwatch.hpp"

#include <clkit/core/buffer.hpp>
#include <clkit/core/program.hpp>

#include "support/comparison.hpp"

namespace bench {
namespace {

constexpr std::string_view stopwatch_source = R"(
ulong now(void) {
    ulong nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

kernel void start(global ulong* time, ulong delay) {
    for (const ulong end = now() + delay; now() < end;) {
    }
    *time = now();
}

kernel void stop(global ulong* time) {
    *time = now() - *time;
})";

}  // namespace

Stopwatch opencl_stopwatch() {
    static const clkit::Program program{context(), stopwatch_source};
    static const clkit::Kernel start = program.kernel("start");
    static const clkit::Kernel stop = program.kernel("stop");
    static const clkit::Buffer<std::uint64_t> time{context(), 1};
    return [](const Action& enqueue) {
        start(clkit::Range{1}, time, static_cast<std::uint64_t>(stopwatch_delay.count()));
        enqueue();
        stop(clkit::Range{1}, time);
        return std::chrono::nanoseconds{static_cast<std::int64_t>(time.read().front())};
    };
}

}  // namespace bench
