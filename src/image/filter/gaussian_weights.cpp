#include "image/filter/gaussian_weights.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace clkit::detail {
namespace {

constexpr double sigmas_in_radius = 3;
/// Any wider Gaussian is flat across the largest image to a float's precision, and its offsets would
/// overflow.
constexpr double max_sigma = 1e18;
/// Radii up to this are never folded, so that images of every size share their kernels.
constexpr std::int64_t min_folded_radius = 32;
/// Beyond this many taps an integral equals their sum to a float's precision.
constexpr std::int64_t max_summed_taps = 1024;

class Gaussian {
public:
    explicit Gaussian(const GaussianShape& shape)
        : sigma_{shape.sigma}, cut_{shape.cut}, radius_{static_cast<std::int64_t>(std::ceil(cut_ - 0.5))} {}

    [[nodiscard]] std::int64_t radius() const { return radius_; }

    [[nodiscard]] double at(std::int64_t offset) const {
        const auto distance = static_cast<double>(offset);
        const double share = std::clamp(cut_ - (distance - 0.5), 0.0, 1.0);
        return offset == 0 ? 1 : share * std::exp(-std::pow(distance / sigma_, 2) / 2);
    }

    /// The sum of the taps at `first`, `first + step` and so on, up to the radius.
    [[nodiscard]] double sum_from(std::int64_t first, std::int64_t step = 1) const {
        const std::int64_t count = first > radius_ ? 0 : (radius_ - first) / step + 1;
        if (count > max_summed_taps) {
            const double start = static_cast<double>(first) - static_cast<double>(step) / 2;
            const double end = start + static_cast<double>(count * step);
            return (integral_to(end) - integral_to(start)) / static_cast<double>(step);
        }
        double sum = 0;
        for (std::int64_t index = 0; index < count; ++index) {
            sum += at(first + index * step);
        }
        return sum;
    }

private:
    [[nodiscard]] double integral_to(double offset) const {
        return sigma_ * std::sqrt(std::numbers::pi / 2) * std::erf(offset / (sigma_ * std::numbers::sqrt2));
    }

    double sigma_;
    double cut_;
    std::int64_t radius_;
};

/// The weight at `offset`, once every tap beyond `reach` has been added to one that reads the same pixel.
double folded(const Gaussian& gaussian, std::int64_t offset, std::int64_t reach, std::int64_t length,
              Border border) {
    const std::int64_t distance = std::abs(offset);
    if (border == Border::zero) {
        return gaussian.at(distance);
    }
    if (border == Border::clamp) {
        return distance == reach ? gaussian.sum_from(reach) : gaussian.at(distance);
    }
    // The outermost period of taps on each side takes in those beyond it.
    const std::int64_t period = border == Border::wrap ? length : 2 * length;
    const auto beyond = [&](std::int64_t from) {
        return from > reach - period ? gaussian.sum_from(from + period, period) : 0;
    };
    return gaussian.at(distance) + beyond(offset) + beyond(-offset);
}

}  // namespace

GaussianShape::GaussianShape(float deviation)
    : sigma{std::min<double>(deviation, max_sigma)}, cut{std::ceil(sigmas_in_radius * sigma) + 0.5} {}

std::vector<float> gaussian_weights(const GaussianShape& shape, std::size_t length, Border border) {
    const Gaussian gaussian{shape};
    const auto pixels = static_cast<std::int64_t>(length);
    const std::int64_t reach = std::min(gaussian.radius(), std::max(pixels, min_folded_radius));
    const double total = gaussian.at(0) + 2 * gaussian.sum_from(1);
    std::vector<float> weights;
    for (std::int64_t offset = -reach; offset <= reach; ++offset) {
        weights.push_back(static_cast<float>(folded(gaussian, offset, reach, pixels, border) / total));
    }
    return weights;
}

}  // namespace clkit::detail
