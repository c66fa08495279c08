// Hand-written neighbourhood filters, with the edge replicated. None of them waits.
#pragma once

#include "cuda/image.hpp"

#include <span>

namespace bench::cuda {

enum class Box { mean, minimum, maximum };

namespace by_hand {

/// The separable filters take two passes, with `between` in the middle. As in any fast CUDA code the number
/// of weights is a compile-time constant, so a number that no row uses throws.
void filter_separably(const Image& source, const Image& between, const Image& result,
                      std::span<const float> weights);
void unsharp_mask(const Image& source, const Image& between, const Image& result,
                  std::span<const float> weights);

constexpr int min_box_side = 17;
void filter_box(Box box, const Image& source, const Image& between, const Image& result, int side);

/// These two take one pass, and `weights` is a square of `side` by `side`.
void convolve(const Image& source, const Image& result, std::span<const float> weights, int side);
void unsharp_mask(const Image& source, const Image& result, std::span<const float> weights, int side);
constexpr int one_pass_unsharp_side = 7;

void erode_3x3(const Image& source, const Image& result);
void median_3x3(const Image& source, const Image& result);
void sobel(const Image& source, const Image& result);
void bilateral(const Image& source, const Image& result, int sigma_space, float sigma_color);

}  // namespace by_hand
}  // namespace bench::cuda
