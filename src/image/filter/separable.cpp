#include "image/filter/separable.hpp"

#include "core/builtin/tuning.hpp"
#include "core/runtime/upload.hpp"
#include "image/filter/strip.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace clkit::detail {
namespace {

/// For kernels/image/filter/finish_pass.cl.
constexpr std::size_t finish_group_size = 64;

/// This keeps a work-item's loops well within what quirks::cuts_long_loops allows.
constexpr std::size_t max_taps_per_launch = 32768;

const Tunable<StripShape>& strips_for(const SeparableDefaults& table, std::size_t radius, bool finishes) {
    static constexpr Tunable<StripShape> too_wide{no_strips};
    const std::array<std::pair<std::size_t, const Tunable<StripShape>&>, 7> choices{
        {{1, table.radius1},
         {3, table.radius3},
         {6, table.radius6},
         {8, table.radius8},
         {12, finishes ? table.radius12_finishing : table.radius12},
         {24, table.radius24},
         {48, table.radius48}}};
    const auto found =
        std::ranges::find_if(choices, [&](const auto& choice) { return radius <= choice.first; });
    return found == choices.end() ? too_wide : found->second;
}

StripShape separable_strips(const Context& context, std::size_t radius, bool finishes) {
    const Tunable<StripShape>& tunable = strips_for(defaults(context).separable, radius, finishes);
    // Tuning times a plain filter, so it must not cost one that finishes its sums a second pass.
    const bool needs_whole_pixels = finishes && tunable.standard.channels == pixel_channels;
    return tuned(context, tunable, [&](const StripShape& candidate) {
        return (!needs_whole_pixels || candidate.channels == pixel_channels) &&
               (candidate.is_none() || can_run_strips(context.device(), candidate, radius, 2));
    });
}

std::vector<float> joined(const SeparableWeights& weights) {
    std::vector<float> both{weights.x.begin(), weights.x.end()};
    both.insert(both.end(), weights.y.begin(), weights.y.end());
    return both;
}

BuildOptions with_modes(BuildOptions options, const SeparableFilter& filter) {
    return options.define("COMBINE", static_cast<int>(filter.combine))
        .define("FINISH", static_cast<int>(filter.finish.mode));
}

void filter_in_strips(const FilterImages& images, SeparableFilter filter, StripShape shape) {
    const std::size_t radius_x = filter.weights.radius_x();
    const std::size_t radius_y = filter.weights.radius_y();
    const Finish afterwards = shape.channels < pixel_channels ? std::exchange(filter.finish, {}) : Finish{};
    const Kernel kernel = fitted_kernel(shape, [&](const StripShape& tried) {
        return builtin_kernel(images.context(), "image/filter/separable_strips.cl", "filter_strips",
                              with_modes(strip_options(tried, radius_x, radius_y, filter.border), filter));
    });
    const StripLaunch launch = plan_strips(images, shape, radius_y);
    const std::vector<float> both = joined(filter.weights);
    kernel(images.with_taps_per_pixel(launch.range, both.size()), images.source, images.destination,
           images.size, launch.strip_height, RawBytes{both.data(), both.size() * sizeof(float)},
           filter.finish.parameters);
    finish_in_own_pass(images, afterwards);
}

void filter_in_tiles(const FilterImages& images, const SeparableFilter& filter) {
    const CpuTileShape tile = tuned(images.context(), defaults(images.context()).separable.tile);
    const Kernel kernel = builtin_kernel(images.context(), "image/filter/separable_tiles.cl", "filter_tiles",
                                         with_modes(tile.options(border_options(filter.border)), filter)
                                             .define("MAX_RADIUS", max_tile_radius));
    kernel(tile.covering(images.width(), images.height()), images.source, images.destination, images.size,
           tile.height, upload<float>(images.context(), joined(filter.weights)),
           int2(filter.weights.radius_x(), filter.weights.radius_y()), filter.finish.parameters);
}

void weigh_and_transpose(const FilterImages& images, std::span<const float> weights, Border border) {
    RunShape shape = tuned(images.context(), defaults(images.context()).separable.passes);
    const Kernel kernel = fitted_kernel(shape, [&](const RunShape& tried) {
        return builtin_kernel(images.context(), "image/filter/separable_passes.cl", "filter_and_transpose",
                              tried.options(border_options(border)));
    });
    const auto on_device = upload(images.context(), weights);
    for (std::size_t begin = 0; begin < weights.size(); begin += max_taps_per_launch) {
        const std::size_t end = std::min(begin + max_taps_per_launch, weights.size());
        kernel(images.with_taps_per_pixel(shape.covering(images.width(), images.height()), end - begin),
               images.source, images.destination, images.size, on_device, weights.size() / 2, begin, end);
    }
}

}  // namespace

void finish_in_own_pass(const FilterImages& images, const Finish& finish) {
    if (finish.mode == Finish::Mode::none) {
        return;
    }
    const Kernel kernel = builtin_kernel(images.context(), "image/filter/finish_pass.cl", "finish_sums",
                                         border_options(Border::clamp)
                                             .define("CHANNELS", static_cast<int>(pixel_channels))
                                             .define("FINISH", static_cast<int>(finish.mode)));
    kernel(in_fitting_groups(kernel, images.source.size(), finish_group_size), images.source,
           images.destination, images.source.size(), finish.parameters);
}

bool filter_in_one_pass(const FilterImages& images, const SeparableFilter& filter) {
    const std::size_t radius = std::max(filter.weights.radius_x(), filter.weights.radius_y());
    if (capabilities(images.context()).serial_groups && radius <= max_tile_radius) {
        filter_in_tiles(images, filter);
        return true;
    }
    const bool finishes = filter.finish.mode != Finish::Mode::none;
    const StripShape strips = separable_strips(images.context(), radius, finishes);
    if (!strips.is_none()) {
        filter_in_strips(images, filter, strips);
    }
    return !strips.is_none();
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
