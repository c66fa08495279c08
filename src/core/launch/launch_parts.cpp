#include "core/launch/launch_parts.hpp"

#include "core/driver/quirks.hpp"
#include "core/runtime/context_capabilities.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/internals.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace clkit::detail {
namespace {

/// 50 milliseconds at one tap for each cycle of 1 GHz, which the small units of an integrated GPU manage.
/// That leaves a slower one a wide margin below the usual timeout of 2 seconds. Drivers' clock rates are
/// unreliable.
constexpr double taps_per_unit = 50e6;

/// A part with fewer would leave the device idle, and be hardly shorter.
constexpr double min_groups_per_unit = 8;

constexpr std::size_t max_part_items = std::size_t{1} << 31;
/// CLKIT_DETAIL_WIDTH_BITS of kernels/launch/parts.cl.
constexpr unsigned width_bits = 5;

/// Cuts each of `grids` along `axis`, into parts of at most `length` work-items.
std::vector<Grid> cut_along(const std::vector<Grid>& grids, unsigned axis, std::size_t length) {
    std::vector<Grid> parts;
    for (const Grid& whole : grids) {
        for (std::size_t first = 0; first < whole.global[axis]; first += length) {
            Grid& part = parts.emplace_back(whole);
            part.offset[axis] += first;
            part.global[axis] = std::min(length, whole.global[axis] - first);
        }
    }
    return parts;
}

}  // namespace

Range with_taps(const Range& range, double taps) {
    RangeSpec spec = Internals::spec(range);
    spec.taps = taps;
    return Internals::make<Range>(spec);
}

std::vector<Grid> builtin_parts(const Context& context, const Grid& grid, double taps) {
    const Device& device = context.device();
    if (grid.group_size() == 0) {
        return {};
    }
    const std::uint64_t columns = grid.global[0] / grid.local[0];
    const std::uint64_t rows = grid.global[1] / grid.local[1];
    const auto groups = static_cast<double>(columns * rows);
    const double units = std::max<double>(device.limits().compute_units, 1);
    const double for_watchdog = std::min(taps / taps_per_unit, groups / min_groups_per_unit) / units;
    const double for_width = groups * static_cast<double>(grid.group_size()) / max_part_items;
    const double wanted =
        std::max({for_watchdog, for_width, static_cast<double>(capabilities(context).min_launch_parts)});
    if (wanted <= 1) {
        return {};
    }
    const auto row_bits = static_cast<unsigned>(std::bit_width(rows - 1));
    const std::uint64_t fields = (columns << row_bits | (rows - 1)) << width_bits | row_bits;
    // Intel's driver has offsets of 32 bits.
    if (std::max<std::uint64_t>({fields, grid.global[0], grid.global[1]}) >= UINT32_MAX &&
        !quirks::truncates_wide_launches(device)) {
        return {};
    }
    Grid whole = grid;
    whole.dimensions = 3;
    whole.offset[2] = static_cast<std::size_t>(fields);
    const auto parts = static_cast<std::size_t>(std::ceil(std::min(wanted, groups)));
    const std::size_t parts_per_row = divide_rounding_up(parts, rows);
    return cut_along(cut_along({whole}, 1, divide_rounding_up(rows, parts) * grid.local[1]), 0,
                     divide_rounding_up(columns, parts_per_row) * grid.local[0]);
}

bool is_too_wide(const Device& device, const Grid& grid) {
    return std::ranges::max(grid.global) > UINT32_MAX && quirks::truncates_wide_launches(device);
}

std::vector<Grid> narrow_parts(const Grid& grid) {
    // Range::max_items leaves room for only one such axis.
    const auto axis = static_cast<unsigned>(std::ranges::max_element(grid.global) - grid.global.begin());
    const std::size_t step = std::max<std::size_t>(grid.local[axis], 1);
    return cut_along({grid}, axis, max_part_items / step * step);
}

}  // namespace clkit::detail
