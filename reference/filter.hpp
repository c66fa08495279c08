// Neighbourhood filters. Their parameters are those of the library's functions with the same names.
#pragma once

#include <clkit/image/convolution.hpp>
#include <clkit/image/denoise.hpp>
#include <clkit/image/edges.hpp>
#include <clkit/image/radius.hpp>

#include "reference/image.hpp"

namespace clkit::reference {

/// They sum to 1, and reach out to three times `sigma`.
std::vector<double> gaussian_weights(double sigma);

/// Weights run from left to right and from top to bottom. Alpha is filtered like a colour.
Image filter_separably(const Image& image, const std::vector<double>& along_x,
                       const std::vector<double>& along_y, Border border);

Image gaussian_blur(const Image& image, double sigma, Border border);
Image box_blur(const Image& image, Radius radius, Border border);
Image erode(const Image& image, Radius radius, Border border);
Image dilate(const Image& image, Radius radius, Border border);
Image median(const Image& image, int radius, Border border);
Image bilateral(const Image& image, const BilateralOptions& options, Border border);

/// `alpha` is not `automatic`.
Image convolve(const Image& image, const WeightMatrix& weights, Border border, ConvolveAlpha alpha);
Image sobel(const Image& image, Border border);
Image unsharp_mask(const Image& image, const UnsharpOptions& options, Border border);

}  // namespace clkit::reference
