#include "image/codec/packed_image.hpp"

#include "core/support/host_pages.hpp"
#include "image/codec/baseline_jpeg.hpp"
#include "image/codec/device_choice.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/host_channels.hpp"
#include "image/common/conversion.hpp"
#include "image/common/provenance.hpp"
#include "image/profile/host_conversion.hpp"

namespace clkit::detail {
namespace {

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
                         const SaveOptions& options)
    : recipe_{provenance_of(image), format, samples, options},
      image_{{image.width(), image.height()}, recipe_.packed_format()} {
    take(pack_samples(image, image_.format, recipe_.space().encoding, options.background),
         storage_for(format, options));
}

PackedImage::PackedImage(const BufferView<const std::byte>& packed, HostImage header, SaveRecipe recipe,
                         const Storage& storage)
    : recipe_{std::move(recipe)}, image_{std::move(header)} {
    take(packed, storage);
}

void PackedImage::take(BufferView<const std::byte> packed, const Storage& storage) {
    if (!image_.format.is_float() && codes_on_device(packed.context(), image_.size)) {
        if (!image_.format.is_gray()) {
            packed = keep_needed_channels(packed, image_.format, recipe_.droppable());
        }
        has_needed_channels_ = true;
        if (storage.format == ImageFormat::jpeg) {
            image_.jpeg_scan = encoded_on_device(packed, image_, storage);
        }
    }
    if (!image_.jpeg_scan) {
        image_.memory = HostImage::allocate(image_.size, image_.format).memory;
        prefer_huge_pages(image_.memory.get(), packed.size());
        packed.read(image_.samples<std::byte>());
    }
}

void PackedImage::finish() {
    if (const ColorTransform& from_light = recipe_.space().from_light) {
        HostImage converted = HostImage::allocate(image_.size, recipe_.samples());
        light_to_samples(image_.samples<float>(), from_light, converted.format,
                         converted.samples<std::byte>());
        image_ = std::move(converted);
    }
    if (!has_needed_channels_) {
        drop_unneeded_channels(image_, recipe_.droppable());
    }
    recipe_.describe(image_);
}

}  // namespace clkit::detail
