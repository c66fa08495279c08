#include "image/filter/separable.hpp"

#include "core/runtime/upload.hpp"
#include "image/filter/separable_tuning.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace clkit::detail {
namespace {

std::vector<float> joined(const SeparableWeights& weights) {
    std::vector<float> both{weights.x.begin(), weights.x.end()};
    both.insert(both.end(), weights.y.begin(), weights.y.end());
    return both;
}

BuildOptions with_modes(BuildOptions options, const SeparableFilter& filter) {
    return options.define("COMBINE", static_cast<int>(filter.combine))
        .define("FINISH", static_cast<int>(filter.finish.mode));
}

void finish_in_own_pass(const FilterImages& images, const Finish& finish) {
    if (finish.mode == Finish::Mode::none) {
        return;
    }
    const Kernel kernel = builtin_kernel(images.context(), "image/filter/finish_pass.cl", "finish_sums",
                                         border_options(Border::clamp)
                                             .define("CHANNELS", pixel_channels)
                                             .define("FINISH", static_cast<int>(finish.mode)));
    kernel(Range{images.source.size()}.local(finish_group_size).rounded_up(), images.source,
           images.destination, images.source.size(), finish.parameters);
}

void filter_in_strips(const FilterImages& images, SeparableFilter filter, const StripShape& shape) {
    const Finish afterwards = shape.channels < pixel_channels ? std::exchange(filter.finish, {}) : Finish{};
    const StripLaunch launch =
        plan_strips(images, shape, filter.weights.radius_x(), filter.weights.radius_y(), filter.border);
    const std::vector<float> both = joined(filter.weights);
    const Kernel kernel = builtin_kernel(images.context(), "image/filter/separable_strips.cl",
                                         "filter_strips", with_modes(launch.options, filter));
    kernel(launch.range, images.source, images.destination, images.size, launch.strip_height,
           RawBytes{both.data(), both.size() * sizeof(float)}, filter.finish.parameters);
    finish_in_own_pass(images, afterwards);
}

void filter_in_tiles(const FilterImages& images, const SeparableFilter& filter) {
    const CpuTileShape tile = separable_tile_shape(images.context());
    const Kernel kernel =
        builtin_kernel(images.context(), "image/filter/separable_tiles.cl", "filter_tiles",
                       with_modes(tile.options(filter.border), filter).define("MAX_RADIUS", max_tile_radius));
    kernel(tile.range(images), images.source, images.destination, images.size, tile.height,
           upload<float>(images.context(), joined(filter.weights)),
           int2(filter.weights.radius_x(), filter.weights.radius_y()), filter.finish.parameters);
}

void weigh_and_transpose(const FilterImages& images, std::span<const float> weights, Border border) {
    const RunShape shape = separable_run_shape(images.context());
    const Kernel kernel = builtin_kernel(images.context(), "image/filter/separable_passes.cl",
                                         "filter_and_transpose", shape.options(border));
    kernel(shape.range(images, shape.run), images.source, images.destination, images.size,
           upload(images.context(), weights), weights.size() / 2);
}

}  // namespace

bool filter_in_one_pass(const FilterImages& images, const SeparableFilter& filter) {
    const KernelPath path = kernel_path(images.context());
    const std::size_t radius = std::max(filter.weights.radius_x(), filter.weights.radius_y());
    if (path == KernelPath::cpu && radius <= max_tile_radius) {
        filter_in_tiles(images, filter);
        return true;
    }
    const bool finishes = filter.finish.mode != Finish::Mode::none;
    const std::optional<StripShape> strip = separable_strip_shape(images.context(), radius, finishes);
    if (strip) {
        filter_in_strips(images, filter, *strip);
    }
    return strip.has_value();
}

void filter_separably(const FilterImages& images, const SeparableWeights& weights, Border border,
                      const Finish& finish) {
    if (filter_in_one_pass(images, {weights, border, Combine::sum, finish})) {
        return;
    }
    filter_in_two_passes(images, weights.x, weights.y,
                         [&](const FilterImages& pass, std::span<const float> axis) {
                             weigh_and_transpose(pass, axis, border);
                         });
    finish_in_own_pass(images, finish);
}

}  // namespace clkit::detail
