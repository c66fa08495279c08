#include "image/picture.hpp"

#include <clkit/algorithm/copy.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace bench {
namespace {

constexpr int samples = 2000;

std::pair<int, int> size_for_device() {
    return on_cpu() ? std::pair{3840, 2160} : std::pair{7680, 4320};
}

Picture random_picture() {
    const auto [width, height] = size_for_device();
    Picture result{width, height, {}};
    const std::vector<std::uint32_t> words = random_words(static_cast<std::size_t>(width) * height);
    result.pixels.reserve(words.size());
    for (const std::uint32_t word : words) {
        const auto channel = [word](int byte) {
            return static_cast<float>((word >> (8 * byte)) & 0xFF) / 255;
        };
        const float alpha = channel(3);
        result.pixels.push_back({channel(0) * alpha, channel(1) * alpha, channel(2) * alpha, alpha});
    }
    return result;
}

Color to_color(const clkit::Pixel& pixel) {
    return {pixel.r, pixel.g, pixel.b, pixel.a};
}

}  // namespace

clkit::ImageBuffer Picture::upload() const {
    return {clkit::Buffer{context(), pixels}, width, height};
}

const Picture& picture() {
    static const Picture shared = random_picture();
    return shared;
}

const Picture& opaque_picture() {
    static const Picture shared = [] {
        const int width = picture().width;
        const std::vector<std::uint32_t> words = random_words(picture().pixels.size());
        Picture made = make_picture(width, picture().height, [&](int x, int y) {
            const auto channel = [&](int byte) {
                return opaque_darkest +
                       (words[y * width + x] >> (8 * byte)) % opaque_levels / double{opaque_levels};
            };
            return Color{channel(0), channel(1), channel(2), 1};
        });
        made.pixels[0] = {1, 1, 1, 1};
        return made;
    }();
    return shared;
}

std::string picture_size() {
    const auto [width, height] = size_for_device();
    return std::to_string(width) + 'x' + std::to_string(height);
}

Picture make_picture(int width, int height, const reference::ColorAt& color_at) {
    return {width, height, reference::Image::lazy(width, height, color_at).pixels()};
}

void require_pixels(std::span<const clkit::Pixel> result, int width, const Expected& expected,
                    const std::string& who, double tolerance) {
    const auto row = static_cast<std::size_t>(width);
    std::vector<std::size_t> indices{0, row - 1, result.size() - row, result.size() - 1};
    std::mt19937_64 random;
    std::generate_n(std::back_inserter(indices), samples, [&] { return random() % result.size(); });
    for (const std::size_t index : indices) {
        const Color wanted = expected.at(static_cast<int>(index % row), static_cast<int>(index / row));
        const auto is_close = [&](double a, double b) { return std::abs(a - b) <= tolerance; };
        require(std::ranges::equal(to_color(result[index]), wanted, is_close), who);
    }
}

void time_copy(Comparison& comparison, const clkit::ImageBuffer& source, clkit::ImageBuffer& destination) {
    comparison.time_queued("copy", [&] { clkit::copy(source.pixels(), destination.pixels()); });
}

}  // namespace bench
