// Histograms in CUDA. Nothing here waits.
#pragma once

#include "cuda/image.hpp"

#include <cstdint>
#include <functional>

namespace bench::cuda {

/// CUB has no weights, so each block sums into shared memory. Up to 8192 bins, and a multiple of 4 items.
void weighted_histogram(const Array<std::uint32_t>& indices, const Array<float>& weights,
                        const Array<float>& bins);

/// Allocates what CUB needs, and returns a call that enqueues it.
/// One channel's bins over [0, high) after another's.
std::function<void()> cub_histogram(const Image& image, float high, const Array<std::uint32_t>& counts);

}  // namespace bench::cuda
