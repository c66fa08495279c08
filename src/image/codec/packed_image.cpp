#include "image/codec/packed_image.hpp"

#include "image/codec/baseline_jpeg.hpp"
#include "image/codec/device_choice.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/exif.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/needed_channels.hpp"
#include "image/codec/xmp.hpp"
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
        case ImageFormat::jpeg:
        case ImageFormat::tiff: return {ColorTags::profile, true};
        case ImageFormat::tga: return {ColorTags::none, true};
        case ImageFormat::exr: return {ColorTags::primaries};
        case ImageFormat::bmp:
        case ImageFormat::webp: return {ColorTags::profile};
        case ImageFormat::avif:
        case ImageFormat::heic:
        case ImageFormat::jpeg_xl: return {ColorTags::cicp};
        default: return {};
    }
}

SavedSpace space_to_save_in(const ImageBuffer& image, const SampleFormat& samples, ColorTags tags,
                            const SaveOptions& options) {
    const Provenance provenance = options.original ? *options.original : provenance_of(image);
    // A file's own numbers are in its space only for a raw save, and light only for any other.
    const FileSpace* const source = provenance.raw == options.raw ? provenance.space.get() : nullptr;
    return (options.raw ? raw_saved_space : saved_space)(source, options.color_space, samples, tags);
}

bool may_become_gray(ImageFormat format, const SampleFormat& samples, const SaveOptions& options) {
    const bool was_gray = options.original && options.original->space->samples.is_gray();
    return options.allow_gray && !samples.is_gray() &&
           (was_gray || (color_support(format).has_gray && !samples.is_float()));
}

/// Even where the image is opaque.
bool keeps_alpha(const SampleFormat& samples, const SaveOptions& options) {
    if (!options.original) {
        return samples.is_float();
    }
    const SampleFormat& original = options.original->space->samples;
    return original.has_alpha() && original.alpha != AlphaMode::opaque;
}

/// Whether the samples are saved in the original file's own space. `saved` may then say it in more ways.
bool has_original_space(const SavedSpace& saved, const SampleFormat& samples, const SaveOptions& options) {
    if (!options.original || options.color_space != ColorSpace::source ||
        options.original->space->samples.is_float() != samples.is_float()) {
        return false;
    }
    const FileSpace& original = *options.original->space;
    const ColorDeclaration& before = original.declaration;
    const ColorDeclaration& now = original.samples.is_gray() && saved.gray ? *saved.gray : saved.color;
    return options.raw || (before.cicp == now.cicp && before.gamma == now.gamma &&
                           (!before.primaries || before.primaries == now.primaries) &&
                           (before.icc_profile.empty() || before.icc_profile == now.icc_profile));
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

/// Null if the host must encode the samples.
std::shared_ptr<const EncodedScan> encoded_on_device(const BufferView<const std::byte>& samples,
                                                     const HostImage& image, const Storage& storage) {
    std::optional<BaselineFrame> frame = baseline_frame_to_encode(image, storage);
    if (!frame) {
        return nullptr;
    }
    try {
        return std::make_shared<const EncodedScan>(encode_baseline_scan(samples, std::move(*frame)));
    } catch (const Error& error) {
        // A full device should not keep its results from being saved.
        if (error.code() != CL_MEM_OBJECT_ALLOCATION_FAILURE) {
            throw;
        }
        return nullptr;
    }
}

}  // namespace

PackedImage::PackedImage(const ImageBuffer& image, ImageFormat format, const SampleFormat& samples,
                         Metadata metadata, const SaveOptions& options)
    : space_{space_to_save_in(image, samples, color_support(format).tags, options)},
      samples_{samples},
      may_become_gray_{may_become_gray(format, samples, options) && space_.gray},
      keeps_alpha_{keeps_alpha(samples, options)},
      same_space_{has_original_space(space_, samples, options) ? options.original : nullptr},
      image_{{image.width(), image.height()}, space_.from_light ? light_format(samples) : samples} {
    image_.metadata = std::move(metadata);
    BufferView<const std::byte> packed =
        pack_samples(image, image_.format, space_.encoding, options.background);
    if (!image_.format.is_float() && codes_on_device(image.context(), image_.size)) {
        packed =
            keep_needed_channels(packed, image_.format, {.alpha = !keeps_alpha_, .color = may_become_gray_});
        has_needed_channels_ = true;
        if (format == ImageFormat::jpeg) {
            image_.jpeg_scan = encoded_on_device(packed, image_, storage_for(format, options));
        }
    }
    if (!image_.jpeg_scan) {
        image_.memory = HostImage::allocate(image_.size, image_.format).memory;
        packed.read(image_.samples<std::byte>());
    }
}

void PackedImage::finish() {
    if (space_.from_light) {
        HostImage converted = HostImage::allocate(image_.size, samples_);
        light_to_samples(image_.samples<float>(), space_.from_light, samples_,
                         converted.samples<std::byte>());
        converted.metadata = std::move(image_.metadata);
        image_ = std::move(converted);
    }
    if (!has_needed_channels_ && !keeps_alpha_) {
        drop_opaque_alpha(image_);
    }
    if (!has_needed_channels_ && may_become_gray_) {
        switch (samples_.sample_bytes()) {
            case 1: drop_color_if_gray<std::uint8_t>(image_); break;
            case 2: drop_color_if_gray<std::uint16_t>(image_); break;
            default: drop_color_if_gray<float>(image_); break;
        }
    }
    Metadata& metadata = image_.metadata;
    if (same_space_ && same_space_->space->samples.is_gray() == image_.format.is_gray()) {
        metadata.color = same_space_->metadata->color;
    } else {
        metadata.color = image_.format.is_gray() ? space_.gray.value_or(ColorDeclaration{}) : space_.color;
    }
    metadata.exif = corrected_exif(std::move(metadata.exif), image_);
    metadata.xmp = corrected_xmp(std::move(metadata.xmp), image_.size);
}

}  // namespace clkit::detail
