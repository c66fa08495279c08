// Neighbourhood filters in double precision, straight from their definitions.
#pragma once

#include <clkit/image/convolution.hpp>
#include <clkit/image/denoise.hpp>
#include <clkit/image/edges.hpp>
#include <clkit/image/radius.hpp>

#include "image/filter/reference.hpp"

namespace test::reference {

HostImage box_blur(const HostImage& image, clkit::Radius radius, clkit::Border border);
HostImage erode(const HostImage& image, clkit::Radius radius, clkit::Border border);
HostImage dilate(const HostImage& image, clkit::Radius radius, clkit::Border border);
HostImage median(const HostImage& image, int radius, clkit::Border border);
HostImage bilateral(const HostImage& image, const clkit::BilateralOptions& options, clkit::Border border);

/// `alpha` is not `automatic`.
HostImage convolve(const HostImage& image, const clkit::WeightMatrix& weights, clkit::Border border,
                   clkit::ConvolveAlpha alpha);
HostImage sobel(const HostImage& image, clkit::Border border);
HostImage unsharp_mask(const HostImage& image, const clkit::UnsharpOptions& options, clkit::Border border);

}  // namespace test::reference
