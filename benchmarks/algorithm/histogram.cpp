// histogram and scatter_add, of floats, against CUDA kernels.
#include <clkit/algorithm/histogram.hpp>

#include "support/additions.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/atomics.hpp"
#include "cuda/histogram.hpp"
#endif

namespace {

using bench::Additions;
using bench::Comparison;

template <class T>
void time_histogram(Comparison& comparison, const Additions<T>& additions) {
    bench::time_additions(comparison, additions,
                          [](const auto&... buffers) { clkit::histogram(buffers...); });
}

void compare_weighted(Comparison& comparison, std::size_t bins) {
    const Additions<float> additions = bench::random_additions(bins);
    time_histogram(comparison, additions);
#ifdef CLKIT_CUDA_PEERS
    bench::time_cuda_additions(comparison, "CUDA shared memory", additions, bench::cuda::weighted_histogram);
#endif
}

/// The cells are too many for shared memory, and a warp's indices too seldom equal for aggregation to pay.
void compare_scatter_adds(Comparison& comparison) {
    const Additions<float> additions = bench::random_additions(std::size_t{1} << 20);
    bench::time_additions(comparison, additions,
                          [](const auto&... buffers) { clkit::scatter_add(buffers...); });
#ifdef CLKIT_CUDA_PEERS
    bench::time_cuda_additions(comparison, "CUDA atomics", additions,
                               [](const auto&... arrays) { bench::cuda::scatter_add(arrays...); });
#endif
}

const bench::Suite suite{[] {
    const std::string items = "/2^" + std::to_string(bench::addition_bits());
    for (const std::size_t bins : {1, 256, 8192}) {
        bench::add("histogram" + items + "/" + std::to_string(bins),
                   [=](Comparison& comparison) { compare_weighted(comparison, bins); });
    }
    bench::add("scatter_add" + items + "/2^20", compare_scatter_adds);
}};

}  // namespace
