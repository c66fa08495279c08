#include "image/codec/packed_image.hpp"

#include "image/codec/encode.hpp"
#include "image/common/conversion.hpp"
#include "image/common/provenance.hpp"
#include "image/profile/host_conversion.hpp"

namespace clkit::detail {
namespace {

struct ColorSupport {
    ColorTags tags = ColorTags::none;
    bool has_gray = false;
};

ColorSupport color_support(ImageFormat format) {
    switch (format) {
        case ImageFormat::png: return {ColorTags::cicp, true};
        case ImageFormat::jpeg: return {ColorTags::profile, true};
        case ImageFormat::tiff: return {ColorTags::profile, true};
        case ImageFormat::tga: return {ColorTags::none, true};
        case ImageFormat::exr: return {ColorTags::primaries};
        case ImageFormat::webp: return {ColorTags::profile};
        case ImageFormat::avif:
        case ImageFormat::heic:
        case ImageFormat::jpeg_xl: return {ColorTags::cicp};
        default: return {};
    }
}

SavedSpace space_to_save_in(const ImageBuffer& image, const SampleFormat& samples, ColorTags tags,
                            const SaveOptions& options) {
    const Provenance provenance = provenance_of(image);
    // A file's own numbers are in its space only for a raw save, and light only for any other.
    const FileSpace* const source = provenance.raw == options.raw ? provenance.space.get() : nullptr;
    return (options.raw ? raw_saved_space : saved_space)(source, options.color_space, samples, tags);
}

/// Keeps one colour sample of each pixel if all three are the same throughout.
template <class Sample>
void drop_color_if_gray(HostImage& image) {
    const std::span samples = image.samples<Sample>();
    const std::size_t channels = image.format.channels();
    for (std::size_t red = 0; red < samples.size(); red += channels) {
        if (samples[red] != samples[red + 1] || samples[red] != samples[red + 2]) {
            return;
        }
    }
    const bool has_alpha = image.format.has_alpha();
    for (std::size_t from = 0, to = 0; from < samples.size(); from += channels) {
        samples[to++] = samples[from];
        if (has_alpha) {
            samples[to++] = samples[from + channels - 1];
        }
    }
    image.format.order = has_alpha ? ChannelOrder::gray_alpha : ChannelOrder::gray;
}

}  // namespace

PackedImage::PackedImage(const ImageBuffer& image, ImageFormat format, const SampleFormat& samples,
                         Metadata metadata, const SaveOptions& options)
    : space_{space_to_save_in(image, samples, color_support(format).tags, options)},
      samples_{samples},
      may_become_gray_{options.allow_gray && color_support(format).has_gray && space_.gray &&
                       !samples.is_gray() && !samples.is_float()},
      image_{HostImage::allocate({image.width(), image.height()},
                                 space_.from_light ? light_format(samples) : samples)} {
    image_.metadata = std::move(metadata);
    pack_samples(image, image_.format, space_.encoding, options.background).read(image_.samples<std::byte>());
}

void PackedImage::finish() {
    if (space_.from_light) {
        HostImage converted = HostImage::allocate(image_.size, samples_);
        light_to_samples(image_.samples<float>(), space_.from_light, samples_,
                         converted.samples<std::byte>());
        converted.metadata = std::move(image_.metadata);
        image_ = std::move(converted);
    }
    drop_opaque_alpha(image_);
    if (may_become_gray_ && samples_.type == SampleType::uint8) {
        drop_color_if_gray<std::uint8_t>(image_);
    } else if (may_become_gray_) {
        drop_color_if_gray<std::uint16_t>(image_);
    }
    image_.metadata.color = image_.format.is_gray() ? space_.gray.value_or(ColorDeclaration{}) : space_.color;
}

}  // namespace clkit::detail
