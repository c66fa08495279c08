// An RGBA float image in CUDA memory.
#pragma once

#include <clkit/image/pixel.hpp>

#include "cuda/device_memory.hpp"

namespace bench::cuda {

struct Image {
    Array<clkit::Pixel> pixels;
    int width;
    int height;
};

}  // namespace bench::cuda
