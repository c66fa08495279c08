// NPP on 8-bit frames without padding. It works on the codes, and not on light.
#pragma once

#include "cuda/device_memory.hpp"

#include <cstdint>

namespace bench::cuda {

using Bytes = Array<std::uint8_t>;

struct FrameSize {
    int width;
    int height;
};

/// With 1 or 4 channels, in one call.
void blur_bytes(const Bytes& source, const Bytes& result, FrameSize size, int channels,
                const Array<float>& weights);
/// The same in one call for each axis.
void blur_bytes_separably(const Bytes& source, const Bytes& spare, const Bytes& result, FrameSize size,
                          int channels, const Array<float>& weights);

enum class VideoRoute {
    /// Converts to RGB, and then halves that.
    rgb_first,
    /// Halves the luma, which leaves it as large as the chroma, and then converts.
    luma_first,
};

/// From NV12 to RGBA of half the size, with a gain, a saturation and an unsharp mask of sigma 1. `spare` has
/// 8 bytes for each pixel of the source.
void preview_video(VideoRoute route, const Bytes& source, const Bytes& spare, const Bytes& result,
                   FrameSize size, float gain, float saturation);

}  // namespace bench::cuda
