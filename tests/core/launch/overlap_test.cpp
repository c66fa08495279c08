// What makes PoCL up to 5 abort unless the library keeps it apart: see quirks::miscounts_loaded_kernels().
#include "support/support.hpp"

#include <chrono>
#include <cstdint>
#include <thread>

namespace {

using clkit::Buffer;
using clkit::Context;
using clkit::Program;
using clkit::Range;
using std::uint32_t;

/// PoCL remembers a kernel for the whole process, so each test needs its own `increment`.
Program stepper(const Context& context, uint32_t increment) {
    return {context, R"(
        __attribute__((reqd_work_group_size(1, 1, 1)))
        kernel void advance(global uint* states, uint rounds) {
            global uint* own = states + get_group_id(0);
            uint state = *own;
            for (uint round = 0; round < rounds; ++round) {
                state = (state ^ state >> 15) * 1664525u + INCREMENT;
            }
            *own = state;
        })",
            clkit::BuildOptions{}.define("INCREMENT", increment)};
}

uint32_t advanced(uint32_t state, uint32_t rounds, uint32_t increment) {
    for (uint32_t round = 0; round < rounds; ++round) {
        state = (state ^ state >> 15) * 1664525U + increment;
    }
    return state;
}

/// Launches of one work-item, each on its own queue, that run while the test goes on. There are two, because
/// PoCL 3.1 counts one reference too many, which covers up its first mistake.
class LongLaunches {
public:
    LongLaunches(const clkit::Kernel& kernel, uint32_t increment) : increment_{increment} {
        // So that the long launches do not begin with a compile.
        kernel(Range{1}, Buffer{kernel.context(), std::vector<uint32_t>{0}}, 0).wait();
        for (int number = 0; number < 2; ++number) {
            const Context queue = kernel.context().with_new_queue();
            kernel.on(queue)(Range{1}, states_.emplace_back(queue, std::vector<uint32_t>{0}), rounds_);
            queue.flush();
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{20});
    }

    void check() const {
        const uint32_t expected = advanced(0, rounds_, increment_);
        for (const Buffer<uint32_t>& state : states_) {
            CHECK(state.read().front() == expected);
        }
    }

private:
    /// Long enough to outlast a compile. llvmpipe would cut so long a loop, and a simulator would take hours.
    uint32_t rounds_ =
        test::context().device().platform_name() == "Portable Computing Language" ? 1 << 27 : 1 << 10;
    std::vector<Buffer<uint32_t>> states_;
    uint32_t increment_;
};

void check_short_launch(const clkit::Kernel& kernel, const Range& range, std::size_t groups,
                        uint32_t increment) {
    const Buffer states{kernel.context(), std::vector<uint32_t>(groups, 5)};
    kernel(range, states, 3);
    CHECK(states.read() == std::vector(groups, advanced(5, 3, increment)));
}

}  // namespace

TEST_CASE("another queue launches a wider grid of a running kernel") {
    const clkit::Kernel kernel = stepper(test::context(), 1).kernel("advance");
    const LongLaunches running{kernel, 1};
    check_short_launch(kernel, Range{8}, 8, 1);
    running.check();
}

TEST_CASE("another queue launches a running kernel with an offset") {
    const clkit::Kernel kernel = stepper(test::context(), 2).kernel("advance");
    const LongLaunches running{kernel, 2};
    check_short_launch(kernel, Range{1}.offset(4), 1, 2);
    running.check();
}

TEST_CASE("another context launches the same source, after the running kernel's objects are gone") {
    const Context other{test::context().device(), test::context().options()};
    const Program same = stepper(other, 3);
    const LongLaunches running{stepper(test::context(), 3).kernel("advance"), 3};
    check_short_launch(same.kernel("advance"), Range{8}, 8, 3);
    running.check();
}

TEST_CASE("a binary is made of a program whose kernel is running") {
    const Program program = stepper(test::context(), 4);
    const LongLaunches running{program.kernel("advance"), 4};
    const std::vector<std::byte> binary = program.binary();
    running.check();
    check_short_launch(Program::from_binary(test::context(), binary).kernel("advance"), Range{8}, 8, 4);
}

TEST_CASE("a launch does not wait for a queue that the application holds up") {
    const clkit::Kernel kernel = stepper(test::context(), 5).kernel("advance");
    const Context held = test::context().with_new_queue();
    const Buffer state{held, std::vector<uint32_t>{0}};
    cl_event gate = clCreateUserEvent(held.handle(), nullptr);
    held.wait_for(clkit::Event::from_handle(gate));
    kernel.on(held)(Range{1}, state, 7);
    check_short_launch(kernel, Range{8}, 8, 5);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE) == CL_SUCCESS);
    CHECK(state.read().front() == advanced(0, 7, 5));
    clReleaseEvent(gate);
}
