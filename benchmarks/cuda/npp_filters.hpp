// NPP's filters on RGBA float images, with the edge replicated. None of them waits.
#pragma once

#include "cuda/filters.hpp"

namespace bench::cuda {

void filter_separably(const Image& source, const Image& between, const Image& result,
                      const Array<float>& weights);
void gaussian_blur(const Image& source, const Image& result, const Array<float>& weights);
/// `weights` is a square of `side` by `side`.
void convolve(const Image& source, const Image& result, const Array<float>& weights, int side);

/// In one call for 3x3, and otherwise along the rows and then the columns, which is faster.
void filter_box(Box box, const Image& source, const Image& between, const Image& result, int side);
/// Uses `spare` as its work space.
void median(const Image& source, const Image& spare, const Image& result, int side);

}  // namespace bench::cuda
