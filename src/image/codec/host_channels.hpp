// Finding and leaving out, on the host, the channels that a file does not need.
#pragma once

#include "image/codec/host_image.hpp"
#include "image/codec/needed_channels.hpp"

#include <span>

namespace clkit::detail {

/// The fewest channels that hold these pixels. `format` is gray or RGB, with or without alpha.
ChannelOrder needed_order(std::span<const std::byte> samples, const SampleFormat& format,
                          DroppableChannels droppable);

/// Copies pixels to `to`, where gray fills all colours and a missing alpha is opaque. With fewer channels,
/// `to` may start where `samples` do.
void change_order(std::span<const std::byte> samples, const SampleFormat& format, ChannelOrder order,
                  std::byte* to);

/// An opaque image makes a smaller file without alpha, and one that more programs read.
void drop_unneeded_channels(HostImage& image, DroppableChannels droppable);

}  // namespace clkit::detail
