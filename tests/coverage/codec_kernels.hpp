// The kernels of the codecs, for a context that takes the portable path.
#pragma once

#include <clkit/core/context.hpp>

namespace test {

/// They match libjpeg, on whole and on damaged files.
void check_jpeg_kernels(const clkit::Context& context);

/// They leave out the channels that say nothing.
void check_channel_kernels(const clkit::Context& context);

}  // namespace test
