// Choosing the colour space of a file that is saved.
#pragma once

#include <clkit/image/image_file.hpp>

#include "image/profile/file_space.hpp"

namespace clkit::detail {

/// How much a format can say about its colours.
enum class ColorTags {
    none,
    primaries,  ///< Of linear floats.
    profile,
    cicp,  ///< A profile, and the code points that PQ and HLG need.
};

struct SavedSpace {
    /// For a file in colour. It has a profile unless the space is sRGB, and `primaries` as well for floats.
    ColorDeclaration color;
    /// For a file in gray. None if the space's profile is for colour and is worth keeping.
    std::optional<ColorDeclaration> gray;
    /// Floats are always linear.
    ColorEncoding encoding;
    /// Stands in for `encoding` if the profile has tables.
    ColorTransform from_light;
};

/// `source` is null for an image that came from no file. A space that does not suit `samples` and `tags`
/// gives way to the nearest that does.
SavedSpace saved_space(const FileSpace* source, ColorSpace wanted, const SampleFormat& samples,
                       ColorTags tags);

/// The same for samples that nothing converts, so that they are declared as they are or not at all.
SavedSpace raw_saved_space(const FileSpace* source, ColorSpace wanted, const SampleFormat& samples,
                           ColorTags tags);

}  // namespace clkit::detail
