// The random picture that filters are timed on, and checking a result against the host.
#pragma once

#include <clkit/image/image_buffer.hpp>

#include "reference/image.hpp"
#include "support/comparison.hpp"

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace bench {

namespace reference = clkit::reference;
using reference::Color;

struct Picture {
    int width;
    int height;
    std::vector<clkit::Pixel> pixels;

    [[nodiscard]] reference::Image view() const { return reference::Image::view(width, height, pixels); }
    [[nodiscard]] clkit::ImageBuffer upload() const;
};

/// 7680x4320 for a GPU, and 3840x2160 for a CPU.
const Picture& picture();
std::string picture_size();

constexpr int opaque_levels = 256;
constexpr double opaque_darkest = 0.5 / opaque_levels;

/// For peers that know nothing of alpha, and so do the same only where it is 1. The colours are random, each
/// in the middle of one of `opaque_levels` bins, and the first pixel is white.
const Picture& opaque_picture();

/// What a filter should give. It comes from a view(), so only the pixels that are checked are worked out.
using Expected = reference::Image;

Picture make_picture(int width, int height, const reference::ColorAt& color_at);

/// Compares the corners and a random sample of the other pixels, since a full reference would take minutes.
void require_pixels(std::span<const clkit::Pixel> result, int width, const Expected& expected,
                    const std::string& who, double tolerance = 1e-5);

/// Adds the time of copying the picture, which no filter can beat.
void time_copy(Comparison& comparison, const clkit::ImageBuffer& source, clkit::ImageBuffer& destination);

}  // namespace bench
