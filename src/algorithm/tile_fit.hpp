// Fitting the tiles of scans and sorts to a device.
#pragma once

#include "core/builtin/tuning.hpp"
#include "core/driver/quirks.hpp"
#include "core/runtime/context_capabilities.hpp"

#include <algorithm>
#include <cstddef>

namespace clkit::detail {

/// The local memory that a kernel needs, in bytes.
struct TileMemory {
    std::size_t per_element = 0;
    std::size_t per_item = 0;
    std::size_t per_group = 0;
    /// For each work-item, in the elements' memory while they are not there.
    std::size_t per_item_in_turn = 0;

    [[nodiscard]] bool fits(const TileShape& shape, const Device& device) const {
        const std::size_t bytes = std::max(shape.size() * per_element, shape.group_size * per_item_in_turn) +
                                  shape.group_size * per_item + per_group;
        return can_run_group(device, {.columns = shape.group_size, .local_bytes = bytes});
    }
};

/// Besides llvmpipe, that is true of a CPU that has to make sub-groups of its vectors.
inline bool compiles_large_tiles_slowly(const Context& context) {
    return quirks::compiles_unrolled_code_slowly(context.device()) ||
           (capabilities(context).runs_on_host_cores && capabilities(context).uses_sub_groups());
}

/// `shape`, with its group halved until it fits the device.
inline TileShape fitted_tile(const Context& context, TileShape shape, const TileMemory& memory) {
    if (compiles_large_tiles_slowly(context)) {
        constexpr std::size_t few_items = 3;
        shape.items = few_items;
    }
    while (shape.group_size > 1 && !memory.fits(shape, context.device())) {
        shape.group_size /= 2;
    }
    return shape;
}

inline TileShape tuned_tile(const Context& context, Tunable<TileShape> tunable, const TileMemory& memory) {
    tunable.standard = fitted_tile(context, tunable.standard, memory);
    return tuned(context, tunable, [&](const TileShape& candidate) {
        return memory.fits(candidate, context.device()) && !compiles_large_tiles_slowly(context);
    });
}

}  // namespace clkit::detail
