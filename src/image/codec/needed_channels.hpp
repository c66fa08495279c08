// Leaving out, on the device, the channels that a file does not need.
#pragma once

#include <clkit/core/buffer_view.hpp>

#include "image/common/sample_format.hpp"

namespace clkit::detail {

struct DroppableChannels {
    bool alpha;  ///< If every pixel is opaque.
    bool color;  ///< If every pixel is gray.
};

/// For integers in RGB or RGBA. Changes `format` to that of the result, and waits.
BufferView<const std::byte> keep_needed_channels(const BufferView<const std::byte>& samples,
                                                 SampleFormat& format, DroppableChannels droppable);

}  // namespace clkit::detail
