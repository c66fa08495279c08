// Images in double precision on the host.
#pragma once

#include <clkit/image/border.hpp>
#include <clkit/image/image_buffer.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace clkit::reference {

/// Red, green, blue and alpha. In an Image it is premultiplied.
using Color = std::array<double, 4>;

inline constexpr std::size_t alpha_channel = 3;

inline Color operator+(const Color& a, const Color& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}

inline Color operator*(double factor, const Color& color) {
    return {factor * color[0], factor * color[1], factor * color[2], factor * color[3]};
}

using ColorAt = std::function<Color(int x, int y)>;

/// It never changes, and copies share their pixels.
///
/// An image is either stored or lazy, and an operation's result is of the same kind as its source. A lazy one
/// works a pixel out each time it is read, which suits checking a sample of a large result.
class Image {
public:
    /// Stored.
    Image(int width, int height, const ColorAt& color_at);

    /// Stored. Its values are premultiplied, and a float holds them exactly.
    static Image random(int width, int height, unsigned seed = 1);

    static Image lazy(int width, int height, ColorAt color_at);

    /// Lazy. The pixels, row after row, must outlive it and all that is derived from it.
    static Image view(int width, int height, std::span<const Pixel> pixels);

    /// An image of the same kind as this one. `color_at` must own what it reads.
    [[nodiscard]] Image derive(int width, int height, const ColorAt& color_at) const;
    [[nodiscard]] Image derive(const ColorAt& color_at) const { return derive(width_, height_, color_at); }

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] Color at(std::int64_t x, std::int64_t y, Border border = Border::clamp) const;

    /// Rounded to floats, row after row.
    [[nodiscard]] std::vector<Pixel> pixels() const;
    [[nodiscard]] ImageBuffer upload(const Context& context) const;

private:
    Image() = default;

    int width_ = 0;
    int height_ = 0;
    std::shared_ptr<const std::vector<Color>> stored_;
    ColorAt lazy_;
};

/// The largest difference in any channel. Infinite if the sizes differ or a pixel is NaN.
double max_error(const ImageBuffer& actual, const Image& expected);

}  // namespace clkit::reference
