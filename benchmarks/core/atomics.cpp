// The atomics of <clkit/atomics.cl>, against the same kernels in CUDA.
#include <clkit/core/program.hpp>

#include "support/additions.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/atomics.hpp"
#endif

#include <algorithm>
#include <bit>
#include <cmath>

namespace {

using bench::Additions;
using bench::random_additions;
using Word = std::uint32_t;
using Words = std::vector<Word>;

constexpr std::size_t group_size = 256;

constexpr std::string_view source = R"(
#include <clkit/atomics.cl>

kernel void add_f32(global const uint* indices, global const float* values, global float* cells) {
    const size_t item = get_global_id(0);
    clkit_atomic_add_f32(cells + indices[item], values[item]);
}

kernel void add_f16x2(global const uint* indices, global const uint* values, global uint* cells) {
    const size_t item = get_global_id(0);
    clkit_atomic_add_f16x2(cells + indices[item], values[item]);
})";

clkit::Kernel kernel(std::string_view name) {
    static const clkit::Program program{bench::context(), source};
    return program.kernel(name);
}

/// The halves (number, -number), for a whole number up to 2048.
Word to_halves(float number) {
    constexpr Word sign = 0x8000;
    constexpr Word bias_difference = (127 - 15) << 10;
    const Word size = (std::bit_cast<Word>(std::abs(number)) >> 13) - bias_difference;
    return number == 0 ? 0 : (size << 16 | size) | (number < 0 ? sign : sign << 16);
}

Additions<Word> to_halves(Additions<float> floats) {
    Additions<Word> halves{std::move(floats.indices), Words(floats.values.size()), Words(floats.sums.size())};
    std::ranges::transform(floats.values, halves.values.begin(),
                           [](float number) { return to_halves(number); });
    std::ranges::transform(floats.sums, halves.sums.begin(), [](float number) { return to_halves(number); });
    return halves;
}

template <class T>
void compare_atomics(bench::Comparison& comparison, std::string_view name, const Additions<T>& additions) {
    const clkit::Range range = clkit::Range{additions.indices.size()}.local(group_size);
    const clkit::Kernel add = kernel(name);
    bench::time_additions(comparison, additions, [&](const auto&... buffers) { add(range, buffers...); });
#ifdef CLKIT_CUDA_PEERS
    bench::time_cuda_additions(comparison, "CUDA atomics", additions,
                               [](const auto&... arrays) { bench::cuda::scatter_add(arrays...); });
#endif
}

const bench::Suite suite{[] {
    using bench::Comparison;
    constexpr std::size_t many_cells = 1 << 20;
    const std::string items = "/2^" + std::to_string(bench::addition_bits());
    bench::add("atomic/add_f32" + items + "/2^20", [](Comparison& comparison) {
        compare_atomics(comparison, "add_f32", random_additions(many_cells));
    });
    bench::add("atomic/add_f16x2" + items + "/2^20", [](Comparison& comparison) {
        compare_atomics(comparison, "add_f16x2", to_halves(random_additions(many_cells)));
    });
    // Other GPUs may have only swap loops, which would take minutes under this contention.
    if (bench::on_cpu() || (bench::on_nvidia() && !bench::context().options().portable)) {
        bench::add("atomic/add_f32" + items + "/256", [](Comparison& comparison) {
            compare_atomics(comparison, "add_f32", random_additions(256));
        });
    }
}};

}  // namespace
