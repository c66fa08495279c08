#include "image/filter/window.hpp"

#include "core/builtin/tuning.hpp"

namespace clkit::detail {
namespace {

StripShape window_strips(const Context& context, const Tunable<StripShape>& tunable, std::size_t radius) {
    return tuned(context, tunable, [&](const StripShape& candidate) {
        return can_run_strips(context.device(), candidate, radius, 1);
    });
}

}  // namespace

WindowShape window_shape(const Context& context, std::size_t radius) {
    const WindowDefaults& table = defaults(context).window;
    if (capabilities(context).serial_groups) {
        return tuned(context, table.tile);
    }
    if (radius == 1) {
        return tuned(context, table.radius1);
    }
    return window_strips(context,
                         radius == 2   ? table.radius2
                         : radius <= 4 ? table.radius4
                                       : table.radius7,
                         radius);
}

WindowShape median_shape(const Context& context, std::size_t radius) {
    if (radius == 1 || capabilities(context).serial_groups) {
        return window_shape(context, radius);
    }
    return window_strips(context, defaults(context).window.median5, radius);
}

std::vector<float> by_columns(const WeightMatrix& weights) {
    std::vector<float> columns;
    for (std::size_t x = 0; x < weights.width(); ++x) {
        for (std::size_t y = 0; y < weights.height(); ++y) {
            columns.push_back(weights.values()[y * weights.width() + x]);
        }
    }
    return columns;
}

void filter_window(const FilterImages& images, const WindowFilter& filter, Border border) {
    const auto kernel = [&](BuildOptions options) {
        options.define("RADIUS_X", static_cast<int>(filter.radius_x))
            .define("RADIUS_Y", static_cast<int>(filter.radius_y))
            .define("FINISH", static_cast<int>(filter.finish));
        return builtin_kernel(images.context(), filter.file, "filter_window", options);
    };
    const RawBytes parameters{filter.parameters.data(), filter.parameters.size_bytes()};
    if (const auto* tile = std::get_if<CpuTileShape>(&filter.shape)) {
        kernel(tile->options(border_options(border)))(tile->covering(images.width(), images.height()),
                                                      images.source, images.destination, images.size,
                                                      tile->height, parameters);
    } else if (std::holds_alternative<RunShape>(filter.shape)) {
        RunShape shape = std::get<RunShape>(filter.shape);
        const Kernel runs = fitted_kernel(
            shape, [&](const RunShape& tried) { return kernel(tried.options(border_options(border))); });
        runs(shape.covering(images.width(), images.height()), images.source, images.destination, images.size,
             parameters);
    } else {
        StripShape shape = std::get<StripShape>(filter.shape);
        const Kernel strips = fitted_kernel(shape, [&](const StripShape& tried) {
            return kernel(strip_options(tried, filter.radius_x, filter.radius_y, border));
        });
        const StripLaunch launch = plan_strips(images, shape, filter.radius_y);
        strips(
            images.with_taps_per_pixel(launch.range, (2 * filter.radius_x + 1) * (2 * filter.radius_y + 1)),
            images.source, images.destination, images.size, launch.strip_height, parameters);
    }
}

}  // namespace clkit::detail
