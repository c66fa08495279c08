// Hand-written resampling, for what NPP lacks or does slowly. Nothing here waits.
#pragma once

#include <clkit/image/geometry.hpp>

#include "cuda/image.hpp"

#include <functional>

namespace bench::cuda::by_hand {

/// Works out the weights, and returns a call that resizes in two passes. It antialiases as it shrinks.
std::function<void(const Image& source, const Image& result)> plan_resize(int source_width, int source_height,
                                                                          int width, int height,
                                                                          clkit::Interpolation method);

/// `back` maps the result's pixel indices to the source's.
void warp_lanczos(const Image& source, const Image& result, const clkit::Affine& back);

}  // namespace bench::cuda::by_hand
