#include "image/filter/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <utility>

namespace test {
namespace {

using clkit::Border;

std::int64_t inside(std::int64_t index, std::int64_t length, Border border) {
    if (border == Border::clamp) {
        return std::clamp<std::int64_t>(index, 0, length - 1);
    }
    const auto copy =
        static_cast<std::int64_t>(std::floor(static_cast<double>(index) / static_cast<double>(length)));
    const std::int64_t within = index - copy * length;
    return border == Border::mirror && copy % 2 != 0 ? length - 1 - within : within;
}

HostImage filter_along(const HostImage& image, const std::vector<double>& weights, std::int64_t step_x,
                       std::int64_t step_y, Border border) {
    return {image.width(), image.height(), [&](int x, int y) {
                Color sum{};
                std::int64_t offset = -std::ssize(weights) / 2;
                for (const double weight : weights) {
                    sum = sum + weight * image.at(x + offset * step_x, y + offset * step_y, border);
                    ++offset;
                }
                return sum;
            }};
}

}  // namespace

Color operator+(const Color& a, const Color& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

Color operator*(double factor, const Color& color) {
    return {factor * color[0], factor * color[1], factor * color[2], factor * color[3]};
}

HostImage::HostImage(int width, int height, const std::function<Color(int x, int y)>& color_at)
    : width_{width}, height_{height} {
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            colors_.push_back(color_at(x, y));
        }
    }
}

HostImage HostImage::random(int width, int height, unsigned seed) {
    std::mt19937 random{seed};
    const auto fraction = [&] { return static_cast<double>(random() % 4097) / 4096; };
    return {width, height, [&](int /*x*/, int /*y*/) {
                return fraction() * Color{fraction(), fraction(), fraction(), 1};
            }};
}

Color HostImage::at(std::int64_t x, std::int64_t y, Border border) const {
    if (x >= 0 && y >= 0 && x < width_ && y < height_) {
        return colors_[y * width_ + x];
    }
    return border == Border::zero ? Color{} : at(inside(x, width_, border), inside(y, height_, border));
}

clkit::ImageBuffer HostImage::upload(const clkit::Context& context) const {
    std::vector<clkit::Pixel> pixels;
    pixels.reserve(colors_.size());
    for (const auto& [r, g, b, a] : colors_) {
        pixels.push_back(
            {static_cast<float>(r), static_cast<float>(g), static_cast<float>(b), static_cast<float>(a)});
    }
    return {clkit::Buffer{context, pixels}, width_, height_};
}

double max_error(const clkit::ImageBuffer& actual, const HostImage& expected) {
    constexpr double unbounded = std::numeric_limits<double>::infinity();
    if (std::cmp_not_equal(actual.width(), expected.width()) ||
        std::cmp_not_equal(actual.height(), expected.height())) {
        return unbounded;
    }
    double worst = 0;
    std::int64_t index = 0;
    for (const auto& [r, g, b, a] : actual.read()) {
        for (const double error :
             Color{r, g, b, a} + -1 * expected.at(index % expected.width(), index / expected.width())) {
            worst = std::isnan(error) ? unbounded : std::max(worst, std::abs(error));
        }
        ++index;
    }
    return worst;
}

HostImage filter_separably(const HostImage& image, const std::vector<double>& along_x,
                           const std::vector<double>& along_y, Border border) {
    return filter_along(filter_along(image, along_x, 1, 0, border), along_y, 0, 1, border);
}

HostImage gaussian_blur(const HostImage& image, double sigma, Border border) {
    const auto radius = static_cast<int>(std::ceil(3 * sigma));
    std::vector<double> weights;
    for (int offset = -radius; offset <= radius; ++offset) {
        weights.push_back(std::exp(-0.5 * std::pow(offset / sigma, 2)));
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) {
        weight /= total;
    }
    return filter_separably(image, weights, weights, border);
}

}  // namespace test
