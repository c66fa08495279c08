// The colour space of a file's samples, from what the file declares.
#pragma once

#include "image/common/color_space.hpp"
#include "image/common/sample_format.hpp"
#include "image/profile/icc_profile.hpp"

namespace clkit::detail {

struct FileSpace {
    /// The samples that it describes.
    SampleFormat samples;
    /// The part of the file's declaration that holds.
    ColorDeclaration declaration;
    /// It has curves, unless `to_light` stands in for it or the samples are inks.
    ColorEncoding encoding;
    /// For a profile with tables.
    ColorTransform to_light;

    [[nodiscard]] bool is_linear() const;
    [[nodiscard]] bool has_srgb_curve() const;
};

/// What is broken, unknown or meant for other channels counts as absent. Any form of sRGB gives exactly sRGB.
FileSpace declared_space(const ColorDeclaration& declaration, const SampleFormat& samples);

}  // namespace clkit::detail
