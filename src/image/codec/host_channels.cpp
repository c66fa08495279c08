#include "image/codec/host_channels.hpp"

#include <cstring>

namespace clkit::detail {
namespace {

/// Calls `use` with an opaque alpha, whose type is that of the samples or of their bits.
template <class Use>
auto with_opaque_sample(SampleType type, const Use& use) {
    constexpr std::uint16_t half_one = 0x3C00;
    switch (type) {
        case SampleType::uint8: return use(std::uint8_t{UINT8_MAX});
        case SampleType::uint16: return use(std::uint16_t{UINT16_MAX});
        case SampleType::float16: return use(half_one);
        default: return use(1.0F);
    }
}

template <class Sample>
std::span<const Sample> samples_as(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const Sample*>(bytes.data()), bytes.size() / sizeof(Sample)};
}

}  // namespace

ChannelOrder needed_order(std::span<const std::byte> samples, const SampleFormat& format,
                          DroppableChannels droppable) {
    return with_opaque_sample(format.type, [&]<class Sample>(Sample opaque) {
        const std::span all = samples_as<Sample>(samples);
        const std::size_t channels = format.channels();
        const auto all_pixels = [&](const auto& holds) {
            std::size_t at = 0;
            while (at < all.size() && holds(&all[at])) {
                at += channels;
            }
            return at == all.size();
        };
        const auto is_gray = [](const Sample* pixel) { return pixel[0] == pixel[1] && pixel[0] == pixel[2]; };
        const auto is_opaque = [&](const Sample* pixel) { return pixel[channels - 1] == opaque; };
        return channel_order(format.is_gray() || (droppable.color && all_pixels(is_gray)),
                             format.has_alpha() && !(droppable.alpha && all_pixels(is_opaque)));
    });
}

void change_order(std::span<const std::byte> samples, const SampleFormat& format, ChannelOrder order,
                  std::byte* to) {
    if (order == format.order) {
        std::memmove(to, samples.data(), samples.size());
        return;
    }
    const SampleFormat changed{format.type, order};
    with_opaque_sample(format.type, [&]<class Sample>(Sample opaque) {
        const std::span all = samples_as<Sample>(samples);
        const std::size_t channels = format.channels();
        const std::size_t color_step = format.is_gray() ? 0 : 1;
        const bool had_alpha = format.has_alpha();
        const bool has_color = !changed.is_gray();
        const bool has_alpha = changed.has_alpha();
        auto* next = reinterpret_cast<Sample*>(to);
        for (std::size_t at = 0; at < all.size(); at += channels) {
            *next++ = all[at];
            if (has_color) {
                *next++ = all[at + color_step];
                *next++ = all[at + 2 * color_step];
            }
            if (has_alpha) {
                *next++ = had_alpha ? all[at + channels - 1] : opaque;
            }
        }
    });
}

void drop_unneeded_channels(HostImage& image, DroppableChannels droppable) {
    const std::span samples = image.samples<std::byte>();
    if (const ChannelOrder order = needed_order(samples, image.format, droppable);
        order != image.format.order) {
        change_order(samples, image.format, order, samples.data());
        image.format.order = order;
    }
}

}  // namespace clkit::detail
