// Frames as bytes on the host.
#pragma once

#include <clkit/image/frame.hpp>

#include "reference/image.hpp"

namespace clkit::reference {

double srgb_to_linear(double value);
double linear_to_srgb(double light);

/// A frame's bytes, from its first sample on.
struct HostFrame {
    int width;
    int height;
    PixelFormat format;
    /// With the pitch and the chroma's offset filled in, if they are not the defaults.
    FrameLayout layout{};
    std::vector<std::uint8_t> bytes{};

    /// Random samples, and random bytes between the rows. Floats are from 0 to 1.
    static HostFrame random(int width, int height, PixelFormat format, const FrameLayout& layout = {},
                            unsigned seed = 1);

    [[nodiscard]] Image image() const;
    /// Lazy. The frame must outlive it.
    [[nodiscard]] Image view() const;

    /// How far the samples of one pixel are from those that store `expected`. Integers count in codes, of
    /// which rounding alone gives a half. A colour's error is weighted by alpha where it has been divided by
    /// that.
    [[nodiscard]] double error_at(const Image& expected, int x, int y) const;
    [[nodiscard]] double max_error(const Image& expected) const;

    /// Whether the byte belongs to a sample, and not to the padding.
    [[nodiscard]] bool is_sample(std::size_t byte) const;
};

}  // namespace clkit::reference
