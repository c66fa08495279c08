/// @file
/// The whole of clkit. Names in `clkit::detail` are private and may change in any release.
#pragma once

#include <clkit/core/backends.hpp>
#include <clkit/core/buffer.hpp>
#include <clkit/core/constant_buffer.hpp>
#include <clkit/core/context.hpp>
#include <clkit/core/device.hpp>
#include <clkit/core/dispatch.hpp>
#include <clkit/core/error.hpp>
#include <clkit/core/kernel.hpp>
#include <clkit/core/pinned.hpp>
#include <clkit/core/program.hpp>
#include <clkit/core/sampler.hpp>
#include <clkit/core/texture.hpp>

#include <clkit/algorithm/compact.hpp>
#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/histogram.hpp>
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>
#include <clkit/algorithm/sort.hpp>
#include <clkit/algorithm/sorter.hpp>

#include <clkit/image/blur.hpp>
#include <clkit/image/color.hpp>
#include <clkit/image/color_lut.hpp>
#include <clkit/image/convolution.hpp>
#include <clkit/image/decoded_image.hpp>
#include <clkit/image/denoise.hpp>
#include <clkit/image/edges.hpp>
#include <clkit/image/filter_file.hpp>
#include <clkit/image/frame.hpp>
#include <clkit/image/geometry.hpp>
#include <clkit/image/host_pixels.hpp>
#include <clkit/image/image_buffer.hpp>
#include <clkit/image/image_file.hpp>
#include <clkit/image/image_format.hpp>
#include <clkit/image/image_info.hpp>
#include <clkit/image/morphology.hpp>
#include <clkit/image/pending_save.hpp>
#include <clkit/image/pixel_chain.hpp>
#include <clkit/image/statistics.hpp>
