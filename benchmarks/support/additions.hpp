// Random additions into cells, on which atomics, histograms and scatter_add are timed.
#pragma once

#include <clkit/algorithm/copy.hpp>
#include <clkit/core/buffer.hpp>

#include "support/comparison.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/device_memory.hpp"
#endif

#include <algorithm>

namespace bench {

/// There are 2 to this power of them.
inline int addition_bits() {
    return on_cpu() ? 22 : 26;
}

/// Whole numbers from -2 to 2, whose sums are exact in any order.
template <class T>
struct Additions {
    std::vector<std::uint32_t> indices;
    std::vector<T> values;
    std::vector<T> sums;
};

inline Additions<float> random_additions(std::size_t cells) {
    Additions<float> additions{
        random_words(std::size_t{1} << addition_bits()), {}, std::vector<float>(cells)};
    additions.values.reserve(additions.indices.size());
    for (std::uint32_t& index : additions.indices) {
        additions.values.push_back(static_cast<float>((index >> 24) % 5) - 2);
        index &= static_cast<std::uint32_t>(cells - 1);
        additions.sums[index] += additions.values.back();
    }
    return additions;
}

/// Times clkit's `add`, which takes the buffers of indices, values and cells, and on a CPU a plain loop.
template <class T, class Add>
void time_additions(Comparison& comparison, const Additions<T>& additions, const Add& add) {
    const clkit::Buffer indices{context(), additions.indices};
    const clkit::Buffer values{context(), additions.values};
    const clkit::Buffer<T> cells{context(), additions.sums.size()};
    comparison.time_queued(
        "clkit", [&] { add(indices, values, cells); }, [&] { clkit::fill(cells, 0); });
    require(cells.read() == additions.sums, "clkit");
    if constexpr (std::is_same_v<T, float>) {
        if (on_cpu()) {
            std::vector<T> sums(cells.size());
            const auto loop = [&] {
                for (std::size_t item = 0; item < additions.indices.size(); ++item) {
                    sums[additions.indices[item]] += additions.values[item];
                }
            };
            comparison.time("host loop", loop, [&] { std::ranges::fill(sums, 0.0F); });
            require(sums == additions.sums, "host loop");
        }
    }
}

#ifdef CLKIT_CUDA_PEERS
/// The same for a peer that takes arrays. Does nothing unless the device is NVIDIA's.
template <class T, class Add>
void time_cuda_additions(Comparison& comparison, const std::string& name, const Additions<T>& additions,
                         const Add& add) {
    if (!on_nvidia()) {
        return;
    }
    const cuda::Array<std::uint32_t> indices{additions.indices};
    const cuda::Array<T> values{additions.values};
    const cuda::Array<T> zeros{std::vector<T>(additions.sums.size())};
    const cuda::Array<T> cells{zeros.size()};
    comparison.time_cuda(
        name, [&] { add(indices, values, cells); }, [&] { cells.assign(zeros); });
    require(cells.read() == additions.sums, name);
}
#endif

}  // namespace bench
