// Hand-written kernels that read and write each pixel once. None of them waits.
#pragma once

#include "cuda/image.hpp"
#include "image/color_step.hpp"

#include <span>

namespace bench::cuda::by_hand {

/// Up to five steps, in one kernel.
void apply_steps(const Image& source, const Image& result, std::span<const ColorStep> steps);
void composite_over(const Image& foreground, const Image& background, const Image& result);
/// Turns a blur of `source` into its unsharp mask.
void sharpen(const Image& source, const Image& blurred);

}  // namespace bench::cuda::by_hand
