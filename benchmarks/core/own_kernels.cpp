// A user's kernel launched the natural way, against the same work at its most convenient size.
#include <clkit/core/buffer.hpp>
#include <clkit/core/program.hpp>

#include "support/comparison.hpp"

#include <algorithm>

namespace {

constexpr const char* own_source = R"(
kernel void add_one(global uint* x) { x[get_global_id(0)] += 1; }

kernel void copy_pixels(global const uint4* from, global uint4* to) {
    const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    to[i] = from[i];
})";

/// Adds 1 to `count` elements from `start` on, and checks the whole buffer.
void time_add_one(bench::Comparison& comparison, const std::string& contender, const clkit::Context& context,
                  std::size_t start, std::size_t count) {
    const clkit::Kernel add_one = clkit::Program{context, own_source}.kernel("add_one");
    std::vector<cl_uint> expected = bench::random_words(start + count);
    const clkit::Buffer x{context, expected};
    cl_uint launches = 0;
    comparison.time(contender, [&] {
        add_one(clkit::Range{count}, x.slice(start, count));
        context.finish();
        ++launches;
    });
    std::ranges::for_each(std::span{expected}.subspan(start), [&](cl_uint& value) { value += launches; });
    bench::require(x.read() == expected, contender);
}

void time_copy_pixels(bench::Comparison& comparison, const std::string& contender, std::size_t width,
                      std::size_t height) {
    const clkit::Context& context = bench::context();
    const clkit::Kernel copy_pixels = clkit::Program{context, own_source}.kernel("copy_pixels");
    const std::vector<cl_uint> words = bench::random_words(width * height * 4);
    const clkit::Buffer from{context, words};
    const clkit::Buffer to{context, std::vector<cl_uint>(words.size())};
    comparison.time_queued(contender, [&] { copy_pixels(clkit::Range{width, height}, from, to); });
    bench::require(to.read() == words, contender);
}

const bench::Suite own_kernels{[] {
    const std::size_t round = std::size_t{1} << (bench::on_cpu() ? 24 : 26);
    const std::size_t prime = bench::on_cpu() ? 16'777'213 : 67'108'859;
    bench::add("own/prime_range", [=](bench::Comparison& comparison) {
        time_add_one(comparison, "clkit", bench::context(), 0, prime);
        time_add_one(comparison, "a power of two", bench::context(), 0, round);
    });
    bench::add("own/4001x3001", [](bench::Comparison& comparison) {
        time_copy_pixels(comparison, "clkit", 4001, 3001);
        time_copy_pixels(comparison, "4000x3000", 4000, 3000);
    });
    bench::add("own/slice", [=](bench::Comparison& comparison) {
        time_add_one(comparison, "clkit", bench::context(), 1, round);
        time_add_one(comparison, "a whole buffer", bench::context(), 0, round);
    });
    bench::add("own/checked", [=](bench::Comparison& comparison) {
        const clkit::Context checked{bench::context().device(), {.check = true}};
        time_add_one(comparison, "clkit", checked, 0, round);
        time_add_one(comparison, "a checked slice", checked, 1, round);
        time_add_one(comparison, "unchecked", bench::context(), 0, round);
    });
}};

}  // namespace
