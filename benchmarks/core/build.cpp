// The time until a program has given its first result, from the disk cache, from a kept binary and from
// source.
#include <clkit/core/buffer.hpp>
#include <clkit/core/program.hpp>

#include "support/comparison.hpp"

#include <filesystem>
#include <random>

namespace {

constexpr const char* source = R"(
#include <clkit/atomics.cl>
kernel void first(global uint* seed, global float* sum, global const float* x) {
    clkit_atomic_add_f32(sum, exp(sin(x[get_global_id(0)])));
    *seed = SEED;
})";

/// A seed that is new keeps the driver's own cache from helping.
clkit::Program build(const clkit::Context& context, std::uint32_t seed) {
    return {context, source, clkit::BuildOptions{}.define("SEED", seed)};
}

struct Operands {
    const clkit::Context& context;
    clkit::Buffer<std::uint32_t> seed{context, 1};
    clkit::Buffer<float> sum{context, std::vector{0.0F}};
    clkit::Buffer<float> x{context, std::vector{1.0F}};
};

void build_and_run(const clkit::Context& context, std::uint32_t seed) {
    const Operands operands{context};
    build(context, seed).kernel("first")(clkit::Range{1}, operands.seed, operands.sum, operands.x);
    bench::require(operands.seed.read()[0] == seed, "the built kernel");
}

std::vector<unsigned char> driver_binary(const clkit::Program& program) {
    std::size_t size = 0;
    clGetProgramInfo(program.handle(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
    std::vector<unsigned char> binary(size);
    unsigned char* bytes = binary.data();
    clGetProgramInfo(program.handle(), CL_PROGRAM_BINARIES, sizeof bytes, static_cast<void*>(&bytes),
                     nullptr);
    return binary;
}

/// What an application with a cache of its own does, less the reading of a file.
void load_and_run(const clkit::Context& context, const std::vector<unsigned char>& binary,
                  std::uint32_t seed) {
    const Operands operands{context};
    cl_device_id device = context.device().handle();
    const std::size_t size = binary.size();
    const unsigned char* bytes = binary.data();
    cl_program program =
        clCreateProgramWithBinary(context.handle(), 1, &device, &size, &bytes, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, "first", nullptr);
    for (cl_uint index = 0;
         cl_mem memory : {operands.seed.handle(), operands.sum.handle(), operands.x.handle()}) {
        clSetKernelArg(kernel, index++, sizeof(cl_mem), static_cast<const void*>(&memory));
    }
    const std::size_t items = 1;
    const cl_int status = clEnqueueNDRangeKernel(context.queue_handle(), kernel, 1, nullptr, &items, nullptr,
                                                 0, nullptr, nullptr);
    bench::require(status == CL_SUCCESS && operands.seed.read()[0] == seed, "the loaded kernel");
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

void compare_builds(bench::Comparison& comparison) {
    std::random_device random;
    const std::uint32_t seed = random();
    const auto folder = std::filesystem::temp_directory_path() / ("clkit-bench-" + std::to_string(seed));
    const clkit::Context cached{bench::context().device(), {.cache_folder = folder}};
    const clkit::Context uncached{bench::context().device(), {.cache_bytes = 0}};
    comparison.time("cached", [&] { build_and_run(cached, seed); });
    const std::vector<unsigned char> binary = driver_binary(build(uncached, seed));
    comparison.time("C calls with a binary", [&] { load_and_run(uncached, binary, seed); });
    comparison.time("cold", [&] { build_and_run(uncached, random()); });
    comparison.time("cold, then stored", [&] { build_and_run(cached, random()); });
    comparison.time("driver's cache alone", [&] { build_and_run(uncached, seed); });
    std::filesystem::remove_all(folder);
}

const bench::Suite suite{[] { bench::add("build", compare_builds); }};

}  // namespace
