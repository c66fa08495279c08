// Converting between an image's pixels and packed samples, on the device.
#pragma once

#include <clkit/image/image_buffer.hpp>

#include "image/common/color_encoding.hpp"
#include "image/common/sample_format.hpp"

#include <array>
#include <cstddef>
#include <functional>

namespace clkit::detail {

/// The light that shows through an image where the samples have no alpha.
using Background = std::array<float, 3>;

/// Enqueues filling an image, which is upright and not empty, from rows without padding. Inks filter white.
using Unpacker = std::function<void(const BufferView<const std::byte>& samples, ImageBuffer& image)>;
/// Enqueues the reverse.
using Packer = std::function<void(const ImageBuffer& image, const BufferView<std::byte>& samples)>;

// These make the tables, which then serve any number of images.
Unpacker make_unpacker(const Context& context, const SampleFormat& format, const ColorEncoding& encoding);
Packer make_packer(const Context& context, const SampleFormat& format, const ColorEncoding& encoding,
                   const Background& background);

inline void unpack_samples(const BufferView<const std::byte>& samples, const SampleFormat& format,
                           ImageBuffer& image, const ColorEncoding& encoding = {}) {
    make_unpacker(image.context(), format, encoding)(samples, image);
}

/// The result is scratch memory, or the image itself if nothing needs converting.
BufferView<const std::byte> pack_samples(const ImageBuffer& image, const SampleFormat& format,
                                         const ColorEncoding& encoding = {},
                                         const Background& background = {});

}  // namespace clkit::detail
