#include "image/geometry/rearrange.hpp"

#include "core/builtin/tuning.hpp"
#include "image/common/allocate.hpp"
#include "image/common/provenance.hpp"

#include <fmt/format.h>

#include <cstdint>

namespace clkit {
namespace {

using namespace detail;

constexpr cl_int2 rightwards{{1, 0}};
constexpr cl_int2 leftwards{{-1, 0}};
constexpr cl_int2 downwards{{0, 1}};
constexpr cl_int2 upwards{{0, -1}};

void move_pixels(const FilterImages& images, const Rearranging& how) {
    const Context& context = images.context();
    const GeometryDefaults& table = defaults(context).geometry;
    const Arrangement& arrangement = how.arrangement;
    Tiling tiling = tuned(context, arrangement.transposes() ? table.turns : table.rows);
    const auto index = [&](cl_int2 at) { return std::int64_t{at.s[1]} * images.size.s[0] + at.s[0]; };
    const Kernel kernel = fitted_kernel(tiling, [&](const Tiling& tried) {
        return builtin_kernel(context, "image/geometry/rearrange.cl", "rearrange", tried.options());
    });
    kernel(tiling.covering(how.size.width, how.size.height), images.source, images.destination,
           int2(how.size), index(arrangement.origin), index(arrangement.column_step),
           index(arrangement.row_step));
}

ImageBuffer rearranged(const ImageBuffer& source, const Rearranging& how) {
    ImageBuffer destination = allocate_image(source.context(), how.size.width, how.size.height);
    rearrange(source, destination, how);
    return destination;
}

}  // namespace

Rearranging detail::cropping(const Dimensions& source, const Rect& rect) {
    if (rect.x > source.width || rect.width > source.width - rect.x || rect.y > source.height ||
        rect.height > source.height - rect.y) {
        throw ArgumentError{fmt::format("crop: {}x{} at ({}, {}) reaches outside 'source', which is {}x{}",
                                        rect.width, rect.height, rect.x, rect.y, source.width,
                                        source.height)};
    }
    return {"crop", {rect.width, rect.height}, {int2(rect.x, rect.y), rightwards, downwards}};
}

Rearranging detail::flipping(const Dimensions& source, Flip direction) {
    if (direction == Flip::horizontal) {
        return {"flip", source, {int2(source.width - 1, 0), leftwards, downwards}};
    }
    return {"flip", source, {int2(0, source.height - 1), rightwards, upwards}};
}

Rearranging detail::turning(const Dimensions& source, int turns) {
    constexpr std::string_view function = "rotate_quarter_turns";
    const Dimensions turned{source.height, source.width};
    switch (static_cast<unsigned>(turns) % 4) {
        case 0: return {function, source, {int2(0, 0), rightwards, downwards}};
        case 1: return {function, turned, {int2(0, source.height - 1), upwards, rightwards}};
        case 2: return {function, source, {int2(source.width - 1, source.height - 1), leftwards, upwards}};
        default: return {function, turned, {int2(source.width - 1, 0), downwards, leftwards}};
    }
}

void detail::rearrange(const ImageBuffer& source, ImageBuffer& destination, const Rearranging& how) {
    if (size_of(destination) == how.size) {
        run_resampler(how.function, source, destination,
                      [&](const FilterImages& images) { move_pixels(images, how); });
        if (how.arrangement.transposes()) {
            transpose_provenance(destination);
        }
    } else if (&destination == &source) {
        destination = rearranged(source, how);
    } else {
        throw ArgumentError{fmt::format("{}: the result is {}x{}, but 'destination' is {}x{}", how.function,
                                        how.size.width, how.size.height, destination.width(),
                                        destination.height())};
    }
}

ImageBuffer crop(const ImageBuffer& source, const Rect& rect) {
    return rearranged(source, cropping(size_of(source), rect));
}

void crop(const ImageBuffer& source, ImageBuffer& destination, const Rect& rect) {
    rearrange(source, destination, cropping(size_of(source), rect));
}

ImageBuffer flip(const ImageBuffer& source, Flip direction) {
    return rearranged(source, flipping(size_of(source), direction));
}

void flip(const ImageBuffer& source, ImageBuffer& destination, Flip direction) {
    rearrange(source, destination, flipping(size_of(source), direction));
}

ImageBuffer rotate_quarter_turns(const ImageBuffer& source, int turns) {
    return rearranged(source, turning(size_of(source), turns));
}

void rotate_quarter_turns(const ImageBuffer& source, ImageBuffer& destination, int turns) {
    rearrange(source, destination, turning(size_of(source), turns));
}

}  // namespace clkit
