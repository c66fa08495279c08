#include "tune/periodic_image.hpp"

#include <clkit/image/statistics.hpp>

#include <algorithm>
#include <array>
#include <random>

namespace clkit::tool {
namespace {

/// Alpha is a power of two and each colour the middle of a bin, so no rounding changes a histogram.
reference::Image noise_tile() {
    constexpr std::array alphas{0.25, 0.5, 1.0};
    constexpr std::size_t bins = HistogramOptions{}.bins;
    std::mt19937 random;
    return {noise_period, noise_period, [&](int, int) {
                const double alpha = alphas[random() % alphas.size()];
                const auto color = [&] {
                    return alpha * (static_cast<double>(random() % bins) + 0.5) / bins;
                };
                return reference::Color{color(), color(), color(), alpha};
            }};
}

reference::Color noise_at(int x, int y) {
    static const reference::Image tile = noise_tile();
    return tile.at(x % noise_period, y % noise_period);
}

/// One side of a large image, and of the small one that is left when whole periods are cut from its middle.
/// A period stays in the middle, and at least one on either side of it.
struct Side {
    explicit Side(std::size_t length)
        : large{static_cast<int>(length)}, small{std::min(large, 3 * noise_period + large % noise_period)} {}

    [[nodiscard]] int in_small(int position) const {
        if (position >= large - noise_period) {
            return position - (large - small);
        }
        return position < noise_period ? position : noise_period + position % noise_period;
    }

    int large;
    int small;
};

}  // namespace

reference::Image periodic_image(Size size) {
    return reference::Image::lazy(static_cast<int>(size.width), static_cast<int>(size.height), noise_at);
}

reference::Image filter_periodic_image(
    Size size, const std::function<reference::Image(const reference::Image&)>& filter) {
    const Side across{size.width};
    const Side down{size.height};
    const reference::Image small = filter({across.small, down.small, noise_at});
    return reference::Image::lazy(across.large, down.large, [=](int x, int y) {
        return small.at(across.in_small(x), down.in_small(y));
    });
}

}  // namespace clkit::tool
