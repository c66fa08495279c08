// A lossy WebP file does not record its quality, so this infers it from the quantizers.
#pragma once

#include <string_view>

namespace clkit::detail {

/// The libwebp quality, from 1 to 100, that quantizes about as finely as this VP8 key frame.
int estimate_vp8_quality(std::string_view frame);

}  // namespace clkit::detail
