// From an image on the device to the samples and the metadata that an encoder takes.
#pragma once

#include "image/codec/save_recipe.hpp"

namespace clkit::detail {

class PackedImage {
public:
    /// Converts on the device, encodes a JPEG scan there if that is faster, and waits.
    PackedImage(const ImageBuffer& image, ImageFormat format, const SampleFormat& samples,
                const SaveOptions& options);
    /// The same for `packed`, which has the recipe's packed_format(), or that with fewer channels.
    PackedImage(const BufferView<const std::byte>& packed, HostImage header, SaveRecipe recipe,
                const Storage& storage);

    /// Does the host's share, which may read every pixel. Call it once, before host_image().
    void finish();

    [[nodiscard]] const HostImage& host_image() const { return image_; }

private:
    void take(BufferView<const std::byte> packed, const Storage& storage);

    SaveRecipe recipe_;
    /// Whether the device has already left the others out.
    bool has_needed_channels_ = false;
    HostImage image_;
};

}  // namespace clkit::detail
