// How scans and sorts divide their work, as kernels/block/tile.cl sees it.
#pragma once

#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"
#include "core/driver/quirks.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace clkit::detail {

/// A work-group takes a tile of `items` elements for each of its work-items.
struct TileShape {
    std::size_t group_size = 1;
    std::size_t items = 1;

    [[nodiscard]] constexpr std::size_t size() const noexcept { return group_size * items; }
    [[nodiscard]] std::size_t tiles_in(std::size_t count) const noexcept {
        return divide_rounding_up(count, size());
    }
    [[nodiscard]] Range groups(std::size_t count) const { return Range::groups(count).local(group_size); }
    [[nodiscard]] BuildOptions defines() const {
        BuildOptions options;
        options.define("GROUP_SIZE", static_cast<int>(group_size)).define("ITEMS", static_cast<int>(items));
        return options;
    }
};

/// The local memory that a kernel needs, in bytes.
struct TileMemory {
    std::size_t per_element = 0;
    std::size_t per_item = 0;
    std::size_t per_group = 0;

    [[nodiscard]] bool fits(const TileShape& shape, const Device& device) const {
        const std::size_t bytes = shape.size() * per_element + shape.group_size * per_item + per_group;
        return can_run_group(device, {.columns = shape.group_size, .local_bytes = bytes});
    }
};

/// The untuned tile of the portable kernels. Its group is halved until it fits the device.
inline TileShape portable_tile(const Device& device, const TileMemory& memory) {
    TileShape shape{.group_size = 256, .items = quirks::compiles_unrolled_code_slowly(device) ? 3U : 15U};
    while (shape.group_size > 1 && !memory.fits(shape, device)) {
        shape.group_size /= 2;
    }
    return shape;
}

/// Each candidate is a group size, which is a power of two, and the items.
inline TileShape tuned_tile(const Context& context, std::string_view name, const TileMemory& memory,
                            std::initializer_list<Numbers> candidates) {
    const TileShape standard = portable_tile(context.device(), memory);
    const Numbers chosen =
        tuned(context, name, {standard.group_size, standard.items}, candidates, [&](const Numbers& other) {
            return memory.fits({other[0], other[1]}, context.device()) &&
                   !quirks::compiles_unrolled_code_slowly(context.device());
        });
    return {chosen[0], chosen[1]};
}

}  // namespace clkit::detail
