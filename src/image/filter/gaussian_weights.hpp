// The taps of a Gaussian along one axis.
#pragma once

#include <clkit/image/border.hpp>

#include <cstddef>
#include <vector>

namespace clkit::detail {

struct GaussianShape {
    /// Out to `ceil(3 * deviation)` whole pixels.
    explicit GaussianShape(float deviation);

    double sigma;
    /// How far from the centre it ends. A tap that this passes through counts in part.
    double cut;
};

/// Normalised weights for an axis of `length` pixels. Taps far beyond the image are folded into nearer ones
/// that read the same pixel, so the cost is bounded by the image for any sigma.
std::vector<float> gaussian_weights(const GaussianShape& shape, std::size_t length, Border border);

}  // namespace clkit::detail
