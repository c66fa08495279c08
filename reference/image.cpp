#include "reference/image.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <utility>

namespace clkit::reference {
namespace {

std::int64_t inside(std::int64_t index, std::int64_t length, Border border) {
    if (border == Border::clamp) {
        return std::clamp<std::int64_t>(index, 0, length - 1);
    }
    const auto copy =
        static_cast<std::int64_t>(std::floor(static_cast<double>(index) / static_cast<double>(length)));
    const std::int64_t within = index - copy * length;
    return border == Border::mirror && copy % 2 != 0 ? length - 1 - within : within;
}

}  // namespace

Image::Image(int width, int height, const ColorAt& color_at) : width_{width}, height_{height} {
    std::vector<Color> colors;
    colors.reserve(static_cast<std::size_t>(width) * height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            colors.push_back(color_at(x, y));
        }
    }
    stored_ = std::make_shared<const std::vector<Color>>(std::move(colors));
}

Image Image::random(int width, int height, unsigned seed) {
    std::mt19937 random{seed};
    const auto fraction = [&] { return static_cast<double>(random() % 4097) / 4096; };
    return {width, height, [&](int /*x*/, int /*y*/) {
                return fraction() * Color{fraction(), fraction(), fraction(), 1};
            }};
}

Image Image::lazy(int width, int height, ColorAt color_at) {
    Image image;
    image.width_ = width;
    image.height_ = height;
    image.lazy_ = std::move(color_at);
    return image;
}

Image Image::view(int width, int height, std::span<const Pixel> pixels) {
    return lazy(width, height, [=](int x, int y) {
        const auto [r, g, b, a] = pixels[static_cast<std::size_t>(y) * width + x];
        return Color{r, g, b, a};
    });
}

Image Image::derive(int width, int height, const ColorAt& color_at) const {
    return stored_ ? Image{width, height, color_at} : lazy(width, height, color_at);
}

Color Image::at(std::int64_t x, std::int64_t y, Border border) const {
    if (x >= 0 && y >= 0 && x < width_ && y < height_) {
        return stored_ ? (*stored_)[y * width_ + x] : lazy_(static_cast<int>(x), static_cast<int>(y));
    }
    return border == Border::zero ? Color{} : at(inside(x, width_, border), inside(y, height_, border));
}

std::vector<Pixel> Image::pixels() const {
    std::vector<Pixel> pixels;
    pixels.reserve(static_cast<std::size_t>(width_) * height_);
    for (int y = 0; y < height_; ++y) {
        for (int x = 0; x < width_; ++x) {
            const auto [r, g, b, a] = at(x, y);
            pixels.push_back(
                {static_cast<float>(r), static_cast<float>(g), static_cast<float>(b), static_cast<float>(a)});
        }
    }
    return pixels;
}

ImageBuffer Image::upload(const Context& context) const {
    return {Buffer{context, pixels()}, width_, height_};
}

double max_error(const ImageBuffer& actual, const Image& expected) {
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

}  // namespace clkit::reference
