// A Gaussian blur of any width.
#pragma once

#include "image/common/filter.hpp"
#include "image/filter/finish.hpp"

namespace clkit::detail {

/// From this sigma on, the blur is made on a coarser grid.
constexpr float min_coarse_sigma = 32;

/// For a sigma above 0.
void blur_by_gaussian(const FilterImages& images, float sigma, Border border, const Finish& finish = {});

}  // namespace clkit::detail
