// The cost of a checked launch, against the C calls that do the same.
#include <clkit/core/buffer.hpp>
#include <clkit/core/dispatch.hpp>
#include <clkit/core/program.hpp>

#include "support/comparison.hpp"

namespace {

constexpr int launches = 1000;
constexpr std::size_t items = 256;
constexpr const char* source = R"(
kernel void accumulate(global const uint* x, global uint* y, uint scale, uint count) {
    const uint i = get_global_id(0);
    if (i < count) {
        y[i] += scale * x[i];
    }
})";

void compare_launches(bench::Comparison& comparison, const clkit::ContextOptions& options,
                      bool reuses_arguments) {
    const clkit::Context context{bench::context().device(), options};
    const clkit::Program program{context, source};
    const clkit::Kernel checked = program.kernel("accumulate");
    const clkit::Kernel unchecked = program.kernel("accumulate");
    const std::vector<cl_uint> input = bench::random_words(items);
    const clkit::Buffer x{context, input};
    const clkit::Buffer y{context, std::vector<cl_uint>(items)};
    cl_command_queue queue = context.queue_handle();
    cl_uint total_scale = 0;

    const clkit::Dispatch dispatch{checked, clkit::Range{items}, x, y, 1, items};
    const auto launch_checked = [&](cl_uint scale) {
        reuses_arguments ? dispatch() : checked(clkit::Range{items}, x, y, scale, items);
    };
    cl_kernel kernel = unchecked.handle();
    const auto set_arguments = [&](cl_uint scale) {
        cl_mem x_handle = x.handle();
        cl_mem y_handle = y.handle();
        const cl_uint count = items;
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &x_handle);
        clSetKernelArg(kernel, 1, sizeof(cl_mem), &y_handle);
        clSetKernelArg(kernel, 2, sizeof scale, &scale);
        clSetKernelArg(kernel, 3, sizeof count, &count);
    };
    set_arguments(1);
    const auto launch_raw = [&](cl_uint scale) {
        if (!reuses_arguments) {
            set_arguments(scale);
        }
        // Only a launch that is timed needs an event.
        cl_event event = nullptr;
        clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr,
                               options.timing ? &event : nullptr);
        if (options.timing) {
            clReleaseEvent(event);
        }
    };
    const auto batch = [&](auto launch) -> bench::Action {
        return [&, launch] {
            for (cl_uint scale = 0; scale < launches; ++scale) {
                launch(scale);
                total_scale += reuses_arguments ? 1 : scale;
            }
            context.finish();
        };
    };
    comparison.time_in_turns({{"clkit", batch(launch_checked)}, {"C calls", batch(launch_raw)}});

    const std::vector<cl_uint> sums = y.read();
    for (std::size_t index = 0; index < items; ++index) {
        bench::require(sums[index] == total_scale * input[index], "the sum of all launches");
    }
}

const bench::Suite suite{[] {
    bench::add("launch/x1000",
               [](bench::Comparison& comparison) { compare_launches(comparison, {}, false); });
    bench::add("launch/x1000/dispatch",
               [](bench::Comparison& comparison) { compare_launches(comparison, {}, true); });
    bench::add("launch/x1000/timed",
               [](bench::Comparison& comparison) { compare_launches(comparison, {.timing = true}, false); });
}};

}  // namespace
