// How a file's samples become light, and what the image remembers of the file.
#pragma once

#include <clkit/image/image_file.hpp>

#include "image/codec/host_image.hpp"
#include "image/common/provenance.hpp"
#include "image/profile/file_space.hpp"

namespace clkit::detail {

struct LoadRecipe {
    LoadRecipe(Metadata metadata, const SampleFormat& stored, const LoadOptions& options);

    /// As DecodedImage gives them.
    [[nodiscard]] std::size_t channels() const noexcept;
    [[nodiscard]] int bits_per_sample() const noexcept;

    Provenance provenance;
    /// The host's share, for samples_to_light(). Mostly it has none.
    ColorTransform to_light;
    /// Of the samples that the device gets, and what is left for it to do.
    SampleFormat format;
    ColorEncoding encoding;
};

}  // namespace clkit::detail
