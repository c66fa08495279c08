// The checks on filters' parameters, which a function and the step of its name share. Each throws an
// ArgumentError.
#pragma once

#include <clkit/image/convolution.hpp>
#include <clkit/image/denoise.hpp>
#include <clkit/image/edges.hpp>
#include <clkit/image/radius.hpp>

#include <string_view>

namespace clkit::detail {

void check_sigma(float sigma);
void check_radius(std::string_view function, Radius radius);
void check_median_radius(int radius);
void check_options(const BilateralOptions& options);
void check_options(const UnsharpOptions& options);
void check_weights(const WeightMatrix& weights);
void check_weights(std::span<const float> along_x, std::span<const float> along_y);

/// For options that have passed their check.
int bilateral_radius(const BilateralOptions& options);

}  // namespace clkit::detail
