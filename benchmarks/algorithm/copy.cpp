// copy and fill, against the driver's own commands and against plain kernels.
#include <clkit/algorithm/copy.hpp>
#include <clkit/core/buffer.hpp>
#include <clkit/core/program.hpp>

#include "support/comparison.hpp"

#include <algorithm>

namespace {

using clkit::Buffer;
using clkit::CopyKernel;

constexpr std::size_t group_size = 256;
constexpr std::size_t vector_words = 4;

constexpr std::string_view plain_kernels = R"(
kernel void copy_vectors(global const uint4* source, global uint4* destination) {
    destination[get_global_id(0)] = source[get_global_id(0)];
}

kernel void fill_vectors(global uint4* destination, uint value) {
    destination[get_global_id(0)] = value;
})";

clkit::Kernel plain_kernel(std::string_view name) {
    return clkit::Program{bench::context(), plain_kernels}.kernel(name);
}

std::size_t mebibytes() {
    return bench::on_cpu() ? 256 : 1024;
}

std::size_t word_count() {
    return (mebibytes() << 20) / sizeof(std::uint32_t);
}

clkit::Range all_vectors() {
    return clkit::Range{word_count() / vector_words}.local(group_size);
}

/// The destination starts `shift` words into its buffer.
void compare_copies(bench::Comparison& comparison, std::size_t shift) {
    const std::vector<std::uint32_t> input = bench::random_words(word_count());
    const Buffer source{bench::context(), input};
    const auto destination =
        Buffer<std::uint32_t>{bench::context(), shift + input.size()}.slice(shift, input.size());
    const auto time = [&](const std::string& name, const bench::Action& enqueue) {
        clkit::fill(destination, 0);
        comparison.time_queued(name, enqueue);
        bench::require(std::ranges::equal(destination.read_only().map(), input), name);
    };
    time("clkit", [&] { clkit::copy(source, destination); });
    time("clEnqueueCopyBuffer", [&] {
        clEnqueueCopyBuffer(bench::context().queue_handle(), source.handle(), destination.handle(), 0,
                            destination.offset_bytes(), source.size_bytes(), 0, nullptr, nullptr);
    });
    time("float", [&] { clkit::copy(source, destination, CopyKernel::float1); });
    if (shift == 0) {
        const clkit::Kernel plain = plain_kernel("copy_vectors");
        time("plain kernel",
             [&] { plain(all_vectors(), source.as<cl_uint4>(), destination.as<cl_uint4>()); });
        time("float2", [&] { clkit::copy(source, destination, CopyKernel::float2); });
        time("float4", [&] { clkit::copy(source, destination, CopyKernel::float4); });
        time("float4x2", [&] { clkit::copy(source, destination, CopyKernel::float4x2); });
        time("float4x4", [&] { clkit::copy(source, destination, CopyKernel::float4x4); });
    }
}

void compare_fills(bench::Comparison& comparison) {
    const Buffer<std::uint32_t> buffer{bench::context(), word_count()};
    const auto holds = [&](std::uint32_t value) {
        return std::ranges::all_of(buffer.read_only().map(),
                                   [&](std::uint32_t word) { return word == value; });
    };
    std::uint32_t value = 0x12345678;
    comparison.time_queued("clkit", [&] { clkit::fill(buffer, value); });
    bench::require(holds(value), "clkit");
    ++value;
    comparison.time_queued("clEnqueueFillBuffer", [&] {
        clEnqueueFillBuffer(bench::context().queue_handle(), buffer.handle(), &value, sizeof value, 0,
                            buffer.size_bytes(), 0, nullptr, nullptr);
    });
    bench::require(holds(value), "clEnqueueFillBuffer");
    ++value;
    const clkit::Kernel plain = plain_kernel("fill_vectors");
    comparison.time_queued("plain kernel", [&] { plain(all_vectors(), buffer.as<cl_uint4>(), value); });
    bench::require(holds(value), "plain kernel");
}

const bench::Suite suite{[] {
    const std::string size = std::to_string(mebibytes()) + "MiB";
    bench::add("copy/" + size, [](bench::Comparison& comparison) { compare_copies(comparison, 0); });
    bench::add("copy/" + size + "/misaligned",
               [](bench::Comparison& comparison) { compare_copies(comparison, 1); });
    bench::add("fill/" + size, compare_fills);
}};

}  // namespace
