// How an image's light becomes a file's samples, and what the file says about them.
#pragma once

#include <clkit/image/image_file.hpp>
#include <clkit/image/image_format.hpp>

#include "image/codec/host_image.hpp"
#include "image/codec/needed_channels.hpp"
#include "image/common/provenance.hpp"
#include "image/profile/saved_space.hpp"

namespace clkit::detail {

class SaveRecipe {
public:
    /// `remembered` is what the image knows of its source, and `samples` are those of format_for_file().
    SaveRecipe(const Provenance& remembered, ImageFormat format, const SampleFormat& samples,
               const SaveOptions& options);

    [[nodiscard]] const SavedSpace& space() const noexcept { return space_; }
    /// With all the channels that the file may need.
    [[nodiscard]] const SampleFormat& samples() const noexcept { return samples_; }
    /// What the device makes: those samples, or the light that the host turns into them.
    [[nodiscard]] SampleFormat packed_format() const;
    [[nodiscard]] DroppableChannels droppable() const noexcept { return droppable_; }

    /// Gives the image its metadata, which depends on the channels that it has kept.
    void describe(HostImage& image) const;

private:
    SavedSpace space_;
    SampleFormat samples_;
    DroppableChannels droppable_;
    /// In place, the file whose declaration stays as it is while the channels do.
    std::shared_ptr<const Provenance> same_space_;
    Metadata metadata_;
};

}  // namespace clkit::detail
