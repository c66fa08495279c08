// Warping by an image of positions.
#include <clkit/image/geometry.hpp>

#include "core/builtin/tuning.hpp"
#include "image/geometry/warp.hpp"

namespace clkit {

ImageBuffer remap(const ImageBuffer& source, const ImageBuffer& map, Interpolation method, Border border,
                  MapUnits units) {
    ImageBuffer destination = detail::allocate_like(map);
    remap(source, destination, map, method, border, units);
    return destination;
}

void remap(const ImageBuffer& source, ImageBuffer& destination, const ImageBuffer& map, Interpolation method,
           Border border, MapUnits units) {
    using namespace detail;
    check_warp_method("remap", method);
    const OperandChecks require{"remap", destination.context()};
    require.same_size(image_operand("map", map), image_operand("destination", destination));
    require.readable(image_operand("map", map));
    run_resampler("remap", source, destination, [&](const FilterImages& images) {
        const Tiling tiling = tuned(images.context(), defaults(images.context()).geometry.warp);
        const Dimensions scale = units == MapUnits::pixels ? Dimensions{1, 1} : images.source_size();
        const auto [kernel, range] =
            plan_warp(images.context(), WarpMap::image, method, border, tiling, size_of(map));
        kernel(range, images.source, images.size, images.destination, int2(size_of(map)), map.pixels(),
               cl_float2{{static_cast<float>(scale.width), static_cast<float>(scale.height)}});
    });
}

}  // namespace clkit
