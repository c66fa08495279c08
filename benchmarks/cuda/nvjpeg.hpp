// JPEG by nvJPEG, and NPP's blur for its 8-bit pixels. Each function keeps its buffers from call to call.
#pragma once

#include "cuda/device_memory.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace bench::cuda {

struct RgbImage {
    int width;
    int height;
    Array<std::uint8_t> samples;
};

enum class JpegBackend { kernels, hardware };

/// It only enqueues. It is empty if the GPU lacks the backend.
std::function<void(std::string_view file, const RgbImage& result)> jpeg_decoder(JpegBackend backend);

/// It waits. The tables are the standard ones, and the sampling is 4:2:0 or 4:4:4.
std::function<std::string(const RgbImage& source)> jpeg_encoder(int quality, bool subsamples);

/// It only enqueues.
std::function<void(const RgbImage& source, const RgbImage& result)> rgb_blur(double sigma, int radius);

}  // namespace bench::cuda
