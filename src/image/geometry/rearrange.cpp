// Crops, flips and quarter turns.
#include <clkit/image/geometry.hpp>

#include "core/builtin/tuning.hpp"
#include "image/common/allocate.hpp"
#include "image/common/filter.hpp"
#include "image/common/provenance.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>

namespace clkit {
namespace {

using namespace detail;

/// A result's size, and the source indices of its top left pixel and from one pixel to the next.
struct Arrangement {
    std::string_view function;
    std::size_t width;
    std::size_t height;
    std::int64_t origin;
    std::int64_t column_step;
    std::int64_t row_step;
    bool transposes = false;
};

std::int64_t pitch_of(const ImageBuffer& image) {
    return static_cast<std::int64_t>(image.width());
}

std::int64_t end_of(const ImageBuffer& image) {
    return static_cast<std::int64_t>(image.pixels().size());
}

Arrangement cropped(const ImageBuffer& source, const Rect& rect) {
    if (rect.x > source.width() || rect.width > source.width() - rect.x || rect.y > source.height() ||
        rect.height > source.height() - rect.y) {
        throw ArgumentError{fmt::format("crop: {}x{} at ({}, {}) reaches outside 'source', which is {}x{}",
                                        rect.width, rect.height, rect.x, rect.y, source.width(),
                                        source.height())};
    }
    const auto origin = static_cast<std::int64_t>(rect.y * source.width() + rect.x);
    return {"crop", rect.width, rect.height, origin, 1, pitch_of(source)};
}

Arrangement flipped(const ImageBuffer& source, Flip direction) {
    const std::int64_t pitch = pitch_of(source);
    if (direction == Flip::horizontal) {
        return {"flip", source.width(), source.height(), pitch - 1, -1, pitch};
    }
    return {"flip", source.width(), source.height(), end_of(source) - pitch, 1, -pitch};
}

Arrangement turned(const ImageBuffer& source, int turns) {
    constexpr std::string_view function = "rotate_quarter_turns";
    const std::int64_t pitch = pitch_of(source);
    switch (static_cast<unsigned>(turns) % 4) {
        case 0: return {function, source.width(), source.height(), 0, 1, pitch};
        case 1: return {function, source.height(), source.width(), end_of(source) - pitch, -pitch, 1, true};
        case 2: return {function, source.width(), source.height(), end_of(source) - 1, -1, -pitch};
        default: return {function, source.height(), source.width(), pitch - 1, pitch, -1, true};
    }
}

void move_pixels(const FilterImages& images, const Arrangement& arrangement) {
    const Context& context = images.context();
    const GeometryDefaults& table = defaults(context).geometry;
    const Tiling tiling = tuned(context, std::abs(arrangement.column_step) == 1 ? table.rows : table.turns);
    const Kernel kernel =
        builtin_kernel(context, "image/geometry/rearrange.cl", "rearrange", tiling.options());
    kernel(tiling.covering(arrangement.width, arrangement.height), images.source, images.destination,
           int2(arrangement.width, arrangement.height), arrangement.origin, arrangement.column_step,
           arrangement.row_step);
}

void rearrange(const ImageBuffer& source, ImageBuffer& destination, const Arrangement& arrangement);

ImageBuffer rearranged(const ImageBuffer& source, const Arrangement& arrangement) {
    ImageBuffer destination = allocate_image(source.context(), arrangement.width, arrangement.height);
    rearrange(source, destination, arrangement);
    return destination;
}

void rearrange(const ImageBuffer& source, ImageBuffer& destination, const Arrangement& arrangement) {
    if (destination.width() == arrangement.width && destination.height() == arrangement.height) {
        run_resampler(arrangement.function, source, destination,
                      [&](const FilterImages& images) { move_pixels(images, arrangement); });
        if (arrangement.transposes) {
            transpose_provenance(destination);
        }
    } else if (&destination == &source) {
        destination = rearranged(source, arrangement);
    } else {
        throw ArgumentError{fmt::format("{}: the result is {}x{}, but 'destination' is {}x{}",
                                        arrangement.function, arrangement.width, arrangement.height,
                                        destination.width(), destination.height())};
    }
}

}  // namespace

ImageBuffer crop(const ImageBuffer& source, const Rect& rect) {
    return rearranged(source, cropped(source, rect));
}

void crop(const ImageBuffer& source, ImageBuffer& destination, const Rect& rect) {
    rearrange(source, destination, cropped(source, rect));
}

ImageBuffer flip(const ImageBuffer& source, Flip direction) {
    return rearranged(source, flipped(source, direction));
}

void flip(const ImageBuffer& source, ImageBuffer& destination, Flip direction) {
    rearrange(source, destination, flipped(source, direction));
}

ImageBuffer rotate_quarter_turns(const ImageBuffer& source, int turns) {
    return rearranged(source, turned(source, turns));
}

void rotate_quarter_turns(const ImageBuffer& source, ImageBuffer& destination, int turns) {
    rearrange(source, destination, turned(source, turns));
}

}  // namespace clkit
