// Choosing how to resize.
#include <clkit/algorithm/copy.hpp>
#include <clkit/image/geometry.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "core/builtin/tuning.hpp"
#include "image/common/allocate.hpp"
#include "image/geometry/resample.hpp"
#include "image/geometry/warp.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace clkit {
namespace {

using namespace detail;

/// Up to this length, rounded steps add up to less than the least gap between a centre and a pixel's edge.
constexpr std::size_t max_interpolated_side = std::size_t{1} << (warp_fraction_bits / 2 - 1);

/// The method of a warp that gives this resize, which then needs no tables.
std::optional<Interpolation> equal_warp(const FilterImages& images, std::size_t width, std::size_t height,
                                        Interpolation method) {
    if (std::max(width, height) > max_interpolated_side) {
        return std::nullopt;
    }
    const bool enlarges = width >= images.width() && height >= images.height();
    if (method == Interpolation::bilinear && enlarges &&
        defaults(images.context()).geometry.computes_bilinear_weights) {
        return Interpolation::bilinear;
    }
    return method == Interpolation::nearest ? std::optional{method} : std::nullopt;
}

/// Rounded up, so that a centre on the edge between two pixels falls in the second.
SampleGrid stretched_grid(const FilterImages& images, std::size_t width, std::size_t height) {
    const auto ratio = [](std::uint64_t from, std::uint64_t to) {
        return static_cast<cl_long>(((from << warp_fraction_bits) + to - 1) / to);
    };
    return {width,
            height,
            {{ratio(images.width(), 2 * width), ratio(images.height(), 2 * height)}},
            {{ratio(images.width(), width), 0}},
            {{0, ratio(images.height(), height)}}};
}

void resize_once(const FilterImages& images, std::size_t width, std::size_t height, Interpolation method,
                 Border border) {
    const GeometryDefaults& table = defaults(images.context()).geometry;
    if (const std::optional<Interpolation> warp = equal_warp(images, width, height, method)) {
        const Tiling tiling =
            table.stretch && width > images.width() ? *table.stretch : tuned(images.context(), table.rows);
        return interpolate(images, stretched_grid(images, width, height), *warp, border, tiling);
    }
    resample(images, resize_axes(images.source_size(), {width, height}, method), border);
}

void resize_photo(const FilterImages& images, std::size_t width, std::size_t height, Border border) {
    const Dimensions first = first_photo_step(images.source_size(), {width, height});
    if (first == images.source_size()) {
        return resize_once(images, width, height, Interpolation::photo, border);
    }
    const BufferView<Pixel> between = scratch<Pixel>(images.context(), first.width * first.height);
    resize_once({images.source, between, images.size}, first.width, first.height, Interpolation::bilinear,
                border);
    resize_once({between, images.destination, int2(first)}, width, height, Interpolation::photo, border);
}

}  // namespace

ImageBuffer resize(const ImageBuffer& source, detail::Count width, detail::Count height, Interpolation method,
                   Border border) {
    ImageBuffer destination = allocate_image(source.context(), width, height);
    resize(source, destination, method, border);
    return destination;
}

void resize(const ImageBuffer& source, ImageBuffer& destination, Interpolation method, Border border) {
    run_resampler("resize", source, destination, [&](const FilterImages& images) {
        if (source.width() == destination.width() && source.height() == destination.height()) {
            return copy(images.source, images.destination);
        }
        // A chain does this as it loads.
        if (is_area_halving(images.source_size(), size_of(destination), method)) {
            PixelChain{}.resize(destination.width(), destination.height(), method).apply(source, destination);
            return;
        }
        if (method == Interpolation::photo) {
            return resize_photo(images, destination.width(), destination.height(), border);
        }
        resize_once(images, destination.width(), destination.height(), method, border);
    });
}

ImageBuffer resize_to_fit(const ImageBuffer& source, detail::Count width, detail::Count height,
                          Interpolation method, Border border) {
    return PixelChain{}.resize_to_fit(width, height, method, border).apply(source);
}

ImageBuffer resize_to_fill(const ImageBuffer& source, detail::Count width, detail::Count height,
                           Interpolation method, Border border) {
    return PixelChain{}.resize_to_fill(width, height, method, border).apply(source);
}

void resize_to_fill(const ImageBuffer& source, ImageBuffer& destination, Interpolation method,
                    Border border) {
    PixelChain{}
        .resize_to_fill(destination.width(), destination.height(), method, border)
        .apply(source, destination);
}

}  // namespace clkit
