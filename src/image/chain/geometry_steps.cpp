// Resizes, rearrangements and warps as steps.
#include <clkit/image/pixel_chain.hpp>

#include "image/chain/frame.hpp"
#include "image/chain/step.hpp"
#include "image/common/allocate.hpp"
#include "image/geometry/warp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clkit {
namespace {

using namespace detail;
using Operations = std::vector<Operation>;

// For one pixel, in taps. Each tap of a resize loads its own weight and pixel.
constexpr double resize_tap_cost = 2.5;
constexpr double resize_pixel_cost = 4;
constexpr double bounding_cost = 8;
constexpr double moving_cost = 3;

Dimensions checked_size(std::size_t width, std::size_t height) {
    pixel_count(width, height);
    return {width, height};
}

/// Rounded, and at least 1. What is too long stays so, to be refused.
std::size_t side_of(double length) {
    return static_cast<std::size_t>(std::clamp(std::round(length), 1.0, ImageBuffer::max_side + 1.0));
}

/// `operations_for` takes the size of the image that the step meets.
template <class Function>
PixelChain& add_geometry(PixelChain& chain, Function operations_for) {
    ImageStep step = [=](const Context& /*context*/, const Dimensions& size) {
        return Operations{operations_for(size)};
    };
    return ChainStep{std::move(step)}.add_to(chain);
}

Operation resizing_once(const Dimensions& from, const Dimensions& to, Interpolation method, Border border) {
    Operation resizing{
        .name = "resize", .size = to, .alone = [=](const ImageBuffer& source, ImageBuffer& result) {
            resize(source, result, method, border);
        }};
    if (!has_pixels(from) || !has_pixels(to)) {
        return resizing;
    }
    const ResizeAxes axes = resize_axes(from, to, method);
    resizing.footprint = {.border = border, .axes = axes};
    if (is_area_halving(from, to, method)) {
        resizing.stages = {{.kind = Stage::Kind::halve, .size = to, .cost = 4 * moving_cost}};
    } else {
        const auto cost_of = [&](const Axis& axis) {
            return resize_tap_cost * axis.taps + resize_pixel_cost +
                   (axes.is_anti_ringing ? bounding_cost : 0);
        };
        resizing.stages = {
            {.kind = Stage::Kind::resize_down,
             .size = {from.width, to.height},
             .cost = cost_of(axes.down),
             .border = border,
             .axes = axes},
            {.kind = Stage::Kind::resize_across, .size = to, .cost = cost_of(axes.across), .axes = axes}};
    }
    return resizing;
}

void require_source(std::string_view function, const Dimensions& from, const Dimensions& to) {
    if (!has_pixels(from) && has_pixels(to)) {
        throw ArgumentError{fmt::format("{}: 'source' is {}x{}, so it has no pixels to make {}x{} from",
                                        function, from.width, from.height, to.width, to.height)};
    }
}

Operations resizing(const Dimensions& from, const Dimensions& to, Interpolation method, Border border) {
    require_source("resize", from, to);
    const Dimensions first =
        method == Interpolation::photo && has_pixels(to) ? first_photo_step(from, to) : from;
    if (first == from) {
        return {resizing_once(from, to, method, border)};
    }
    return {resizing_once(from, first, Interpolation::bilinear, border),
            resizing_once(first, to, method, border)};
}

Operation rearranging(const Rearranging& how) {
    const bool only_shifts = how.arrangement.column_step.s[0] == 1 && how.arrangement.row_step.s[1] == 1;
    return {.name = how.function,
            .size = how.size,
            .alone = [=](const ImageBuffer& source, ImageBuffer& result) { rearrange(source, result, how); },
            .stages = {{.kind = only_shifts ? Stage::Kind::copy : Stage::Kind::rearrange,
                        .size = how.size,
                        .cost = moving_cost,
                        .arrangement = how.arrangement}},
            .transposes = how.arrangement.transposes()};
}

Dimensions checked_box(std::string_view function, std::size_t width, std::size_t height) {
    if (width == 0 || height == 0) {
        throw ArgumentError{
            fmt::format("{}: the box must not be empty, but is {}x{}", function, width, height)};
    }
    return {width, height};
}

/// The largest part around the middle that has the proportions of `box`.
Rect middle_part(const Dimensions& image, const Dimensions& box) {
    const auto in_proportion = [](std::size_t length, std::size_t other, std::size_t box_length,
                                  std::size_t box_other) {
        return std::min(length,
                        side_of(static_cast<double>(other * box_length) / static_cast<double>(box_other)));
    };
    const std::size_t width = in_proportion(image.width, image.height, box.width, box.height);
    const std::size_t height = in_proportion(image.height, image.width, box.height, box.width);
    return {(image.width - width) / 2, (image.height - height) / 2, width, height};
}

Operation warping(const Affine& transform, const Dimensions& size, Interpolation method, Border border) {
    const auto alone = [=](const ImageBuffer& source, ImageBuffer& result) {
        warp_affine(source, result, transform, method, border);
    };
    return {.name = "warp_affine", .size = size, .alone = alone, .transposes = transposes(transform)};
}

Operation warping(const Perspective& transform, const Dimensions& size, Interpolation method, Border border) {
    const auto alone = [=](const ImageBuffer& source, ImageBuffer& result) {
        warp_perspective(source, result, transform, method, border);
    };
    return {.name = "warp_perspective", .size = size, .alone = alone};
}

/// Without a size, it keeps the image's.
template <class Transform>
PixelChain& add_warp(PixelChain& chain, std::string_view name, const Transform& transform,
                     const std::optional<Dimensions>& size, Interpolation method, Border border) {
    check_warp_method(name, method);
    inverse_of(name, transform);
    return add_geometry(chain, [=](const Dimensions& from) {
        return warping(transform, size.value_or(from), method, border);
    });
}

}  // namespace

ImageStep detail::scaling_step(std::function<double(const Dimensions&)> factor_for, Interpolation method,
                               Border border) {
    return [=, factor_of = std::move(factor_for)](const Context& /*context*/, const Dimensions& from) {
        if (!has_pixels(from)) {
            return Operations{};
        }
        const double factor = factor_of(from);
        const Dimensions to = checked_size(side_of(static_cast<double>(from.width) * factor),
                                           side_of(static_cast<double>(from.height) * factor));
        return resizing(from, to, method, border);
    };
}

ImageStep detail::remap_step(LayerSource map, Interpolation method, Border border, MapUnits units) {
    check_warp_method("remap", method);
    return [=, map_on = std::move(map)](const Context& context, const Dimensions& /*from*/) {
        const Frame positions = map_on(context).frame;
        OperandChecks{"remap", context}.readable(frame_operand("map", positions));
        const auto alone = [=](const ImageBuffer& source, ImageBuffer& result) {
            remap(source, result, as_image(positions), method, border, units);
        };
        return Operations{{"remap", size_of(positions), alone}};
    };
}

PixelChain& PixelChain::resize(Count width, Count height, Interpolation method, Border border) {
    const Dimensions to = checked_size(width, height);
    return add_geometry(*this, [=](const Dimensions& from) { return resizing(from, to, method, border); });
}

PixelChain& PixelChain::resize_to_fit(Count width, Count height, Interpolation method, Border border) {
    const auto factor_for = [box = checked_box("resize_to_fit", width, height)](const Dimensions& from) {
        return std::min({1.0, static_cast<double>(box.width) / static_cast<double>(from.width),
                         static_cast<double>(box.height) / static_cast<double>(from.height)});
    };
    return ChainStep{scaling_step(factor_for, method, border)}.add_to(*this);
}

PixelChain& PixelChain::resize_to_fill(Count width, Count height, Interpolation method, Border border) {
    checked_size(width, height);
    return add_geometry(*this,
                        [=, box = checked_box("resize_to_fill", width, height)](const Dimensions& from) {
                            require_source("resize_to_fill", from, box);
                            const Rearranging crop = cropping(from, middle_part(from, box));
                            Operations operations = resizing(crop.size, box, method, border);
                            operations.insert(operations.begin(), rearranging(crop));
                            return operations;
                        });
}

PixelChain& PixelChain::crop(const Rect& rect) {
    return add_geometry(*this, [=](const Dimensions& from) { return rearranging(cropping(from, rect)); });
}

PixelChain& PixelChain::flip(Flip direction) {
    return add_geometry(*this,
                        [=](const Dimensions& from) { return rearranging(flipping(from, direction)); });
}

PixelChain& PixelChain::rotate_quarter_turns(int turns) {
    return add_geometry(*this, [=](const Dimensions& from) { return rearranging(turning(from, turns)); });
}

PixelChain& PixelChain::rotate(double degrees, Interpolation method, Border border) {
    if (!std::isfinite(degrees)) {
        throw ArgumentError{fmt::format("rotate: 'degrees' must be finite, but is {}", degrees)};
    }
    constexpr double quarter_turn = 90;
    if (std::fmod(degrees, quarter_turn) == 0) {
        return rotate_quarter_turns(static_cast<int>(std::fmod(degrees, 4 * quarter_turn) / quarter_turn));
    }
    check_warp_method("rotate", method);
    return add_geometry(*this, [=](const Dimensions& from) {
        const auto width = static_cast<double>(from.width);
        const auto height = static_cast<double>(from.height);
        const Affine turn = Affine::rotation(degrees, width / 2, height / 2);
        const double new_width = std::ceil(std::abs(turn.xx) * width + std::abs(turn.xy) * height);
        const double new_height = std::ceil(std::abs(turn.yx) * width + std::abs(turn.yy) * height);
        const Affine centering = Affine::translation((new_width - width) / 2, (new_height - height) / 2);
        const Dimensions size =
            has_pixels(from) ? checked_size(side_of(new_width), side_of(new_height)) : from;
        Operation rotation = warping(turn.then(centering), size, method, border);
        rotation.name = "rotate";
        return rotation;
    });
}

PixelChain& PixelChain::warp_affine(const Affine& transform, Interpolation method, Border border) {
    return add_warp(*this, "warp_affine", transform, std::nullopt, method, border);
}

PixelChain& PixelChain::warp_affine(const Affine& transform, Count width, Count height, Interpolation method,
                                    Border border) {
    return add_warp(*this, "warp_affine", transform, checked_size(width, height), method, border);
}

PixelChain& PixelChain::warp_perspective(const Perspective& transform, Interpolation method, Border border) {
    return add_warp(*this, "warp_perspective", transform, std::nullopt, method, border);
}

PixelChain& PixelChain::warp_perspective(const Perspective& transform, Count width, Count height,
                                         Interpolation method, Border border) {
    return add_warp(*this, "warp_perspective", transform, checked_size(width, height), method, border);
}

PixelChain& PixelChain::remap(const ImageBuffer& map, Interpolation method, Border border, MapUnits units) {
    return ChainStep{remap_step(given_layer({map}), method, border, units)}.add_to(*this);
}

}  // namespace clkit
