// From an image on the device to the samples and the colour declaration that an encoder takes.
#pragma once

#include <clkit/image/image_file.hpp>
#include <clkit/image/image_format.hpp>

#include "image/codec/host_image.hpp"
#include "image/profile/saved_space.hpp"

namespace clkit::detail {

class PackedImage {
public:
    /// Converts on the device, encodes a JPEG scan there if that is faster, and waits. Of `metadata`, the
    /// colour declaration is replaced.
    PackedImage(const ImageBuffer& image, ImageFormat format, const SampleFormat& samples, Metadata metadata,
                const SaveOptions& options);

    /// Does the host's share, which may read every pixel. Call it once, before host_image().
    void finish();

    [[nodiscard]] const HostImage& host_image() const { return image_; }

private:
    SavedSpace space_;
    SampleFormat samples_;
    bool may_become_gray_;
    bool keeps_alpha_;
    /// Whether the device has already left the others out.
    bool has_needed_channels_ = false;
    /// In place, the file whose declaration stays as it is while the channels do.
    std::shared_ptr<const Provenance> same_space_;
    HostImage image_;
};

}  // namespace clkit::detail
