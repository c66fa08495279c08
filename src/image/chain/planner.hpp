// Deciding which of a chain's steps share a pass.
#pragma once

#include "image/chain/pass.hpp"

#include <variant>
#include <vector>

namespace clkit::detail {

struct Schedule {
    using Entries = std::vector<std::variant<Pass, Operation, const MeasuringStep*>>;

    /// An Operation here runs alone. It and a measuring step are given an ImageBuffer. The last one that is
    /// not a measuring step makes the result, and there is always one such, unless the source is the result.
    Entries passes;
    Dimensions size;
    /// Whether rows have become columns.
    bool transposes = false;

    /// Whether the Pass at `entry` gives the next one gray floats, and not an image.
    [[nodiscard]] bool hands_on_gray(Entries::const_iterator entry) const {
        return std::get<Pass>(*entry).content == Content::gray && entry + 1 != passes.end() &&
               std::holds_alternative<Pass>(entry[1]);
    }
};

/// What the planner needs to know of the source.
struct Source {
    Dimensions size;
    PixelFormat format;
    AlphaMode alpha;
    bool is_image;
};

/// What the planner needs to know of where the result goes.
struct Target {
    bool is_image = true;
    bool is_video = false;
    /// It is the very pixels of the source.
    bool is_source = false;
};

/// The result points into `steps`. @throws ArgumentError if a step cannot be done at the size that it meets.
Schedule schedule(const Context& context, ChainSteps steps, const Source& source, const Target& target);

/// The least that an image's content is after this step.
inline Content content_after(const ColorStep& step) {
    return !step.keeps_opaque ? Content::any : step.keeps_gray ? Content::gray : Content::opaque;
}

/// @throws ArgumentError if an image that a step reads cannot be used there.
void check_layers(const Context& context, ChainSteps steps, const Schedule& planned);

}  // namespace clkit::detail
