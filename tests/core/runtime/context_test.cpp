#include <clkit/algorithm/copy.hpp>

#include "core/driver/quirks.hpp"

#include "support/support.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

using clkit::Buffer;
using clkit::Context;
using clkit::Range;

namespace {

constexpr const char* count_source =
    "kernel void count(global int* x) { x[get_global_id(0)] = get_global_id(0); }";

template <class T>
T ask_driver(const clkit::Device& device, cl_device_info property) {
    T value{};
    REQUIRE(clGetDeviceInfo(device.handle(), property, sizeof value, &value, nullptr) == CL_SUCCESS);
    return value;
}

}  // namespace

TEST_CASE("a device's limits are the driver's") {
    const clkit::Device& device = test::context().device();
    const clkit::DeviceLimits& limits = device.limits();
    CHECK(limits.max_work_group_size == ask_driver<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    CHECK(limits.max_work_item_sizes ==
          ask_driver<std::array<std::size_t, 3>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES));
    CHECK(limits.max_image2d_size[1] == ask_driver<std::size_t>(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT));
    CHECK(limits.max_allocation_bytes == ask_driver<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    CHECK(limits.local_memory_bytes == ask_driver<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE));
    CHECK(device.features().images == (ask_driver<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) == CL_TRUE));
    CHECK(device.has_extension(device.extensions().front()));
    CHECK_FALSE(device.has_extension("cl_khr"));
}

TEST_CASE("devices are found by index, type and name") {
    const std::vector<clkit::Device> all = clkit::devices();
    const clkit::Device& last = all.back();
    std::string shouted = last.name();
    std::ranges::transform(shouted, shouted.begin(),
                           [](unsigned char letter) { return std::toupper(letter); });

    CHECK(clkit::find_device(std::to_string(all.size() - 1)).handle() == last.handle());
    CHECK(clkit::find_device(to_string(last.type())).type() == last.type());
    // One device's name may be a part of another's.
    test::check_mentions(clkit::find_device(shouted).name(), {last.name()});
    test::check_refused<clkit::Error>([] { (void)clkit::find_device("abacus"); },
                                      {"abacus", "0: ", last.name()});
    test::check_refused<clkit::Error>([] { (void)clkit::find_device("99"); }, {"99", last.name()});
}

TEST_CASE("objects outlive the ones that made them") {
    std::optional<clkit::Kernel> kernel;
    std::optional<clkit::BufferView<int>> view;
    clkit::Event event;
    {
        const Context context{test::context().device(), {.timing = true}};
        kernel = clkit::Program{context, count_source}.kernel("count");
        view = Buffer<int>{context, 3}.slice(0, 3);
    }
    event = kernel->clone()(Range{3}, *view);
    kernel.reset();
    CHECK(view->read() == std::vector{0, 1, 2});
    view.reset();
    event.wait();
    CHECK(event.done());
    CHECK(event.duration().count() > 0);
}

TEST_CASE("finish() waits for work that was flushed") {
    const Buffer<int> x{test::context(), 1 << 22};
    const clkit::Event event = clkit::Program{x.context(), count_source}.kernel("count")(Range{x.size()}, x);
    static_cast<void>(event.handle());
    x.context().flush();
    x.context().finish();
    CHECK(event.done());
}

TEST_CASE("events report completion and device time") {
    const Context timed{test::context().device(), {.timing = true}};
    const Buffer<int> x{timed, 1 << 16};
    const clkit::Kernel count = clkit::Program{timed, count_source}.kernel("count");
    const auto start = std::chrono::steady_clock::now();
    const clkit::Event event = count(Range{x.size()}, x);
    const clkit::Event mark = timed.mark();
    while (!mark.done()) {
    }
    if (clkit::detail::quirks::events_can_lag(timed.device())) {
        event.wait();
    }
    CHECK(event.done());
    CHECK(event.duration().count() > 0);
    CHECK(event.duration() <= std::chrono::steady_clock::now() - start);
    CHECK(count(Range{0}, x).duration().count() == 0);
}

TEST_CASE("without timing, an event still ends with its own launch") {
    const Context context{test::context().device()};
    const Buffer<int> x{context, 3};
    const clkit::Kernel count = clkit::Program{context, count_source}.kernel("count");
    const clkit::Event first = count(Range{3}, x);
    context.flush();
    test::check_refused<clkit::Error>([&] { (void)first.duration(); }, {".timing = true"});

    // The queue is held up behind the second launch, so waiting for more than that would never return.
    const clkit::Event second = count(Range{3}, x);
    cl_event gate = clCreateUserEvent(context.handle(), nullptr);
    REQUIRE(clEnqueueBarrierWithWaitList(context.queue_handle(), 1, &gate, nullptr) == CL_SUCCESS);
    const clkit::Event third = count(Range{3}, x);
    second.wait();
    CHECK_FALSE(third.done());
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
    third.wait();
    CHECK(x.read() == std::vector{0, 1, 2});
}

TEST_CASE("scratch memory is reused, and can be released") {
    const Context context{test::context().device()};
    const Buffer<int> x{context, 1001};
    for (int round = 0; round < 3; ++round) {
        clkit::copy(x.slice(0, 1000), x.slice(1, 1000));
        CHECK(context.scratch_bytes() == 1000 * sizeof(int));
    }
    context.release_scratch();
    CHECK(context.scratch_bytes() == 0);
}
