// Whether the device or the host does a codec's work on every pixel. The results are the same.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/image/pixel.hpp>

#include "core/runtime/context_capabilities.hpp"
#include "image/codec/host_image.hpp"

namespace clkit::detail {

inline bool codes_on_device(const Context& context, ImageSize size) {
    // The host has done with fewer in the time that the launches and the waits take.
    constexpr std::size_t min_pixels = std::size_t{1} << 20;
    // The kernels keep a few forms of the whole image, none of them larger than its floats would be.
    const std::uint64_t max_pixels = context.device().limits().max_allocation_bytes / sizeof(Pixel);
    const std::uint64_t pixels = std::uint64_t{size.width} * size.height;
    return !capabilities(context).runs_on_host_cores && pixels >= min_pixels && pixels <= max_pixels;
}

}  // namespace clkit::detail
