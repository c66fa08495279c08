#include "image/filter/finish.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clkit::detail {
namespace {

/// How far from 1 the weights of a blur may sum, which allows for weights typed with a few digits.
constexpr double blur_tolerance = 1e-3;

}  // namespace

Finish Finish::of_convolution(ConvolveAlpha alpha, std::initializer_list<std::span<const float>> factors) {
    double total = 1;
    bool mixes_signs = false;
    for (const std::span<const float> weights : factors) {
        total *= std::accumulate(weights.begin(), weights.end(), 0.0);
        mixes_signs = mixes_signs || (std::ranges::min(weights) < 0 && std::ranges::max(weights) > 0);
    }
    const bool is_blur = !mixes_signs && std::abs(total - 1) <= blur_tolerance;
    const bool filters_alpha = alpha == ConvolveAlpha::automatic ? is_blur : alpha == ConvolveAlpha::filter;
    const auto sum = static_cast<float>(total);
    return filters_alpha ? Finish{Mode::none, {{sum, 0}}} : Finish{Mode::keep_alpha, {{sum, 0}}};
}

}  // namespace clkit::detail
