// The input of the image workloads, and the right results for it, worked out on the host.
#pragma once

#include <clkit/image/affine.hpp>
#include <clkit/image/convolution.hpp>
#include <clkit/image/denoise.hpp>
#include <clkit/image/statistics.hpp>

#include "common/values.hpp"

#include <functional>
#include <vector>

namespace clkit::tool::reference {

/// An image, as the pixel at each (x, y).
using Picture = std::function<Pixel(int, int)>;

std::vector<Pixel> pixels_of(const Picture& picture, Size size);

/// Noise that repeats, so that a filter's result for a small image tells every pixel of a large one's.
Pixel input(int x, int y);

/// The largest radius for which that holds.
constexpr int max_radius = 131;

// Each of these takes input() at `size`, with Border::clamp.

Picture convolved(Size size, const WeightMatrix& weights);
Picture convolved_separably(Size size, const std::vector<float>& weights);
Picture median(Size size, int radius);
Picture bilateral(Size size, const BilateralOptions& options);
/// Bilinear. `to_input` takes a point of the result to the input.
Picture warped(Size size, const Affine& to_input);
/// With the default options.
Histogram histogram(Size size);

}  // namespace clkit::tool::reference
