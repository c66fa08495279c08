#include "image/filter/strip.hpp"

#include "core/builtin/tuning.hpp"
#include "core/driver/quirks.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// Small images get shorter strips, until each compute unit has this many.
constexpr std::size_t strips_per_compute_unit = 4;

}  // namespace

bool can_run_strips(const Device& device, const StripShape& shape, std::size_t radius, std::size_t stages) {
    constexpr std::size_t max_padding = 7;
    const std::size_t pixels = shape.rows * (stages * (shape.columns + max_padding) + 2 * radius);
    return !quirks::compiles_unrolled_code_slowly(device) &&
           can_run_group(device, {.columns = shape.group().columns, .local_bytes = pixels * sizeof(Pixel)});
}

BuildOptions strip_options(const StripShape& shape, std::size_t radius_x, std::size_t radius_y,
                           Border border) {
    return border_options(border)
        .define("COLUMNS", static_cast<int>(shape.columns))
        .define("ROWS", static_cast<int>(shape.rows))
        .define("CHANNELS", static_cast<int>(shape.channels))
        .define("RADIUS_X", static_cast<int>(radius_x))
        .define("RADIUS_Y", static_cast<int>(radius_y));
}

StripLaunch plan_strips(const FilterImages& images, const StripShape& shape, std::size_t radius_y) {
    const std::size_t rows = shape.rows;
    const std::size_t across = divide_rounding_up(images.width(), shape.columns);
    const std::size_t wanted = strips_per_compute_unit * images.context().device().limits().compute_units;
    const std::size_t down =
        std::max(divide_rounding_up(images.height(), shape.height), divide_rounding_up(wanted, across));
    const std::size_t even_share = std::max(divide_rounding_up(images.height(), down), radius_y);
    // With the rows above and below it, a strip takes a whole number of steps.
    const std::size_t height = divide_rounding_up(even_share + 2 * radius_y, rows) * rows - 2 * radius_y;

    return {Range::groups(across * divide_rounding_up(images.height(), height)), height};
}

}  // namespace clkit::detail
