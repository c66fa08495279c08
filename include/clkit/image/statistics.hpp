/// @file
/// Measuring images. These functions wait, and give the same bits on every run on one device.
/// They see straight colour, so a pixel with an alpha of 0 counts for alpha alone.
#pragma once

#include <clkit/image/image_buffer.hpp>
#include <clkit/image/measurement.hpp>
#include <clkit/image/pixel_chain.hpp>

namespace clkit {

/// A colour's mean and deviation are weighted by alpha. Values that are not finite are left out.
[[nodiscard]] ChannelStatistics channel_statistics(const ImageBuffer& image);

/// Values outside the range count in the first or last bin. Those that are not finite are left out.
[[nodiscard]] Histogram histogram(const ImageBuffer& image, const HistogramOptions& options = {});

/// The levels that stretch `image` to [0, 1], for a PixelChain. They leave a flat channel as it is, and
/// take negative values for 0.
[[nodiscard]] Levels find_levels(const ImageBuffer& image, const AutoLevelsOptions& options = {});

/// Applies find_levels().
[[nodiscard]] ImageBuffer auto_levels(const ImageBuffer& source, const AutoLevelsOptions& options = {});

/// The same into an image of the same size, which may be `source`.
void auto_levels(const ImageBuffer& source, ImageBuffer& destination, const AutoLevelsOptions& options = {});

}  // namespace clkit
