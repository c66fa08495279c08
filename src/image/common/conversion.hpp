// Converting between an image's pixels and packed samples, on the device.
#pragma once

#include <clkit/image/image_buffer.hpp>

#include "image/common/sample_format.hpp"

#include <cstddef>

namespace clkit::detail {

/// Enqueues filling `image`, which is upright and not empty, from rows without padding.
void unpack_samples(const BufferView<const std::byte>& samples, const SampleFormat& format,
                    ImageBuffer& image);

/// Enqueues the reverse. The result is scratch memory, or the image itself if nothing needs converting.
BufferView<const std::byte> pack_samples(const ImageBuffer& image, const SampleFormat& format);

}  // namespace clkit::detail
