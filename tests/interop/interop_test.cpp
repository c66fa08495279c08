// clkit beside plain OpenCL C.
#include <clkit/algorithm/copy.hpp>

#include "support/support.hpp"

#include <chrono>
#include <memory>
#include <numeric>
#include <thread>

using clkit::Buffer;
using clkit::Context;
using clkit::Program;
using clkit::Range;
using test::check_refused;

namespace {

const char* scale_source = "kernel void scale(global float* x, float by) { x[get_global_id(0)] *= by; }";

template <class Handle>
std::shared_ptr<Handle> owned(Handle* handle, cl_int (*release)(Handle*)) {
    REQUIRE(handle != nullptr);
    return {handle, release};
}

template <class Handle>
cl_uint references(cl_int (*get_info)(Handle*, cl_uint, std::size_t, void*, std::size_t*), Handle* handle,
                   cl_uint property) {
    cl_uint count = 0;
    REQUIRE(get_info(handle, property, sizeof count, &count, nullptr) == CL_SUCCESS);
    return count;
}

/// What an engine owns.
struct Engine {
    cl_device_id device = test::context().device().handle();
    std::shared_ptr<_cl_context> context =
        owned(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), clReleaseContext);
    std::shared_ptr<_cl_command_queue> queue = new_queue();

    [[nodiscard]] std::shared_ptr<_cl_command_queue> new_queue() const {
        return owned(clCreateCommandQueue(context.get(), device, 0, nullptr), clReleaseCommandQueue);
    }

    [[nodiscard]] std::shared_ptr<_cl_mem> new_buffer(std::vector<float> contents) const {
        return owned(clCreateBuffer(context.get(), CL_MEM_COPY_HOST_PTR, contents.size() * sizeof(float),
                                    contents.data(), nullptr),
                     clReleaseMemObject);
    }

    [[nodiscard]] std::shared_ptr<_cl_program> new_program() const {
        return owned(clCreateProgramWithSource(context.get(), 1, &scale_source, nullptr, nullptr),
                     clReleaseProgram);
    }

    [[nodiscard]] float first(cl_mem buffer) const {
        float value = 0;
        REQUIRE(clEnqueueReadBuffer(queue.get(), buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr,
                                    nullptr) == CL_SUCCESS);
        return value;
    }
};

}  // namespace

TEST_CASE("handles are shared with one reference each, which is given back") {
    const Engine engine;
    const auto memory = engine.new_buffer({1});
    const auto program = engine.new_program();
    REQUIRE(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS);
    const auto event = owned(clCreateUserEvent(engine.context.get(), nullptr), clReleaseEvent);
    const auto counts = [&] {
        return std::vector{references(clGetCommandQueueInfo, engine.queue.get(), CL_QUEUE_REFERENCE_COUNT),
                           references(clGetMemObjectInfo, memory.get(), CL_MEM_REFERENCE_COUNT),
                           references(clGetProgramInfo, program.get(), CL_PROGRAM_REFERENCE_COUNT),
                           references(clGetEventInfo, event.get(), CL_EVENT_REFERENCE_COUNT)};
    };
    const std::vector<cl_uint> before = counts();
    {
        const Context context = Context::from_handle(engine.queue.get());
        const auto buffer = Buffer<float>::from_handle(context, memory.get());
        const Program shared_program = Program::from_handle(context, program.get());
        const clkit::Event shared_event = clkit::Event::from_handle(event.get());
        const std::vector<cl_uint> during = counts();
        for (std::size_t handle = 0; handle < before.size(); ++handle) {
            CAPTURE(handle);
            CHECK(during[handle] == before[handle] + 1);
        }
        CHECK(context.handle() == engine.context.get());
        CHECK(context.queue_handle() == engine.queue.get());
        CHECK(buffer.handle() == memory.get());
        CHECK(shared_program.handle() == program.get());
        CHECK(shared_event.handle() == event.get());
        CHECK_FALSE(shared_event.done());
        clSetUserEventStatus(event.get(), CL_COMPLETE);
        CHECK(shared_event.done());
    }
    // The driver's own thread can hold the queue for a moment after the wait for its last command.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{10};
    while (counts() != before && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::yield();
    }
    CHECK(counts() == before);
}

TEST_CASE("an application's program runs on its buffer, with checked arguments") {
    const Engine engine;
    const Context context = Context::from_handle(engine.queue.get());
    const auto program = engine.new_program();
    check_refused<clkit::BuildError>([&] { return Program::from_handle(context, program.get()); },
                                     {"not been built"});
    REQUIRE(clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS);

    const clkit::Kernel scale = Program::from_handle(context, program.get()).kernel("scale");
    const auto memory = engine.new_buffer({1.5F});
    scale(Range{1}, Buffer<float>::from_handle(context, memory.get()), 2);
    CHECK(engine.first(memory.get()) == 3);
    check_refused([&] { scale(Range{1}, Buffer<int>::from_handle(context, memory.get()), 2); },
                  {"float* x", "buffer of int"});
}

TEST_CASE("a queue and a buffer can be replaced, and everything else lives on") {
    Engine engine;
    const Context context = Context::from_handle(engine.queue.get());
    clkit::Kernel scale = Program{context, scale_source}.kernel("scale");
    auto x = Buffer<float>::from_handle(context, engine.new_buffer({1}).get());
    scale.set("x", x).set("by", 2).launch(Range{1});

    engine.queue = engine.new_queue();
    context.replace_queue(engine.queue.get());
    scale.launch(Range{1});
    CHECK(x.context().queue_handle() == engine.queue.get());
    CHECK(engine.first(x.handle()) == 4);

    x = Buffer<float>::from_handle(context, engine.new_buffer({10}).get());
    scale.set("x", x).launch(Range{1});
    CHECK(engine.first(x.handle()) == 20);
    check_refused([&] { context.replace_queue(test::context().queue_handle()); }, {"another context"});
}

TEST_CASE("an application's sub-buffer can be sliced, and is known to overlap its parent") {
    const Engine engine;
    const Context context = Context::from_handle(engine.queue.get());
    const std::size_t step = context.device().limits().slice_alignment_bytes / sizeof(float);
    std::vector<float> expected(3 * step);
    std::iota(expected.begin(), expected.end(), 0.0F);
    const auto whole = Buffer<float>::from_handle(context, engine.new_buffer(expected).get());
    const cl_buffer_region extent{step * sizeof(float), 2 * step * sizeof(float)};
    const auto sub_buffer =
        owned(clCreateSubBuffer(whole.handle(), 0, CL_BUFFER_CREATE_TYPE_REGION, &extent, nullptr),
              clReleaseMemObject);
    if (context.device().is_remote()) {
        test::skip("a remote device has no working sub-buffers; only the refusal is checked");
        return check_refused([&] { return Buffer<float>::from_handle(context, sub_buffer.get()); },
                             {"slice()"});
    }
    const auto part = Buffer<float>::from_handle(context, sub_buffer.get());

    Program{context, scale_source}.kernel("scale")(Range{1}, part.slice(step, 1), -1);
    expected[2 * step] *= -1;
    clkit::copy(whole.slice(0, 2 * step), part);
    std::copy_backward(expected.data(), expected.data() + 2 * step, expected.data() + 3 * step);
    CHECK(whole.read() == expected);
}

TEST_CASE("handles that cannot work are refused") {
    const Engine engine;
    const Context context = Context::from_handle(engine.queue.get());
    const auto memory = engine.new_buffer({1, 2, 3});
    check_refused([] { return Context::from_handle(nullptr); }, {"null command queue"});
    check_refused([&] { return Context::from_handle(engine.queue.get(), {.timing = true}); },
                  {"CL_QUEUE_PROFILING_ENABLE"});
    check_refused([&] { return Buffer<float>::from_handle(context, nullptr); }, {"null buffer"});
    check_refused([&] { return Buffer<double>::from_handle(context, memory.get()); },
                  {"12 bytes", "8 bytes"});
    check_refused([&] { return Buffer<float>::from_handle(test::context(), memory.get()); },
                  {"another OpenCL context"});

    cl_command_queue unordered = clCreateCommandQueue(engine.context.get(), engine.device,
                                                      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr);
    if (unordered == nullptr) {
        return test::skip("the driver has no out-of-order queues");
    }
    check_refused([&] { return Context::from_handle(owned(unordered, clReleaseCommandQueue).get()); },
                  {"out-of-order"});
}
