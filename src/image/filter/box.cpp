#include "image/filter/box.hpp"

#include <clkit/algorithm/copy.hpp>

#include "core/builtin/tuning.hpp"
#include "image/filter/parameters.hpp"

#include <algorithm>
#include <vector>

namespace clkit::detail {
namespace {

/// For one launch. A step is a few loop iterations, of which quirks::cuts_long_loops allows 65,535.
constexpr std::size_t max_box_steps = 8192;

/// The pixels in a Total of kernels/image/filter/box_passes.cl.
constexpr std::size_t pixels_per_total = 2;

void box_and_transpose(const FilterImages& images, int radius, Combine combine, Border border) {
    // Once a window covers the whole column, growing it only adds the border's period again and again.
    const int height = images.size.s[1];
    const int period = border == Border::mirror ? 2 * height : border == Border::wrap ? height : 1;
    const int repeats = std::max(radius - height, 0) / period;
    const int reach = combine == Combine::sum ? radius - repeats * period : std::min(radius, height);

    RunShape shape = defaults(images.context()).separable.box_passes;
    const Kernel kernel = fitted_kernel(shape, [&](const RunShape& tried) {
        return builtin_kernel(images.context(), "image/filter/box_passes.cl", "filter_and_transpose",
                              tried.options(border_options(border))
                                  .define("COMBINE", static_cast<int>(combine))
                                  .define("GROUP_COLUMNS", static_cast<int>(tried.group_columns)));
    });
    const std::size_t taps = 2 * static_cast<std::size_t>(reach) + 1;
    const std::size_t runs_per_block = std::max<std::size_t>(taps / shape.run, 1);
    const std::size_t block_height = runs_per_block * shape.run;
    const auto runs_in = [&](std::size_t rows) { return divide_rounding_up(rows, shape.run); };
    const std::size_t steps = (combine == Combine::sum && repeats > 0 ? runs_in(period) : 0) + runs_in(taps) +
                              runs_in(std::min(block_height, images.height()));
    const std::size_t work_rows = divide_rounding_up(images.height(), block_height) *
                                  (runs_per_block + (steps > max_box_steps ? pixels_per_total : 0));
    const BufferView<Pixel> work_space = scratch<Pixel>(images.context(), work_rows * images.width());
    for (std::size_t step = 0; step < steps; step += max_box_steps) {
        kernel(shape.covering(images.width(), images.height(), block_height), images.source,
               images.destination, work_space, images.size, reach, block_height, period,
               static_cast<float>(repeats), 1 / (2.0 * radius + 1), int2(step, step + max_box_steps));
    }
}

}  // namespace

std::vector<float> equal_weights(int radius) {
    std::vector<float> weights(2 * static_cast<std::size_t>(radius) + 1);
    std::ranges::fill(weights, 1 / static_cast<float>(weights.size()));
    return weights;
}

void filter_box(std::string_view function, const ImageBuffer& source, ImageBuffer& destination, Radius radius,
                Combine combine, Border border) {
    check_radius(function, radius);
    run_filter(function, source, destination, [&](const FilterImages& images) {
        const int largest = std::max(radius.x, radius.y);
        if (largest == 0) {
            return copy(images.source, images.destination);
        }
        if (largest <= defaults(images.context()).separable.max_tapped_box_radius &&
            filter_in_one_pass(images,
                               {{equal_weights(radius.x), equal_weights(radius.y)}, border, combine, {}})) {
            return;
        }
        filter_in_two_passes(images, radius.x, radius.y, [&](const FilterImages& pass, int axis) {
            box_and_transpose(pass, axis, combine, border);
        });
    });
}

}  // namespace clkit::detail
