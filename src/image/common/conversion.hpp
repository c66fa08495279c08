// Converting between an image's pixels and packed samples, on the device.
#pragma once

#include <clkit/image/image_buffer.hpp>

#include "image/common/color_encoding.hpp"
#include "image/common/sample_format.hpp"

#include <array>
#include <cstddef>

namespace clkit::detail {

/// The light that shows through an image where the samples have no alpha.
using Background = std::array<float, 3>;

/// Enqueues filling `image`, which is upright and not empty, from rows without padding. Inks filter white.
void unpack_samples(const BufferView<const std::byte>& samples, const SampleFormat& format,
                    ImageBuffer& image, const ColorEncoding& encoding = {});

/// Enqueues the reverse. The result is scratch memory, or the image itself if nothing needs converting.
BufferView<const std::byte> pack_samples(const ImageBuffer& image, const SampleFormat& format,
                                         const ColorEncoding& encoding = {},
                                         const Background& background = {});

}  // namespace clkit::detail
