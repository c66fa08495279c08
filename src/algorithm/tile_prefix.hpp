// Launching a kernel whose tiles need the sum of all before them: the host's side of
// kernels/block/tile_prefix.cl and look_back.cl.
#pragma once

#include "algorithm/launch_arguments.hpp"
#include "core/builtin/defines.hpp"
#include "core/runtime/stamped_words.hpp"

#include <functional>

namespace clkit::detail {

/// The defines of the tile, with LOOKS_BACK, PREFETCH_TILES and CACHED_BYTES.
Defines prefix_defines(const Context& context, const TileShape& shape, bool looks_back);

/// For slots_in() of kernels/block/slot.cl.
StampedWords take_slots(const Context& context, std::size_t slots, std::size_t sum_size);

/// The status array of a look-back over so many tiles.
StampedWords tile_status(const Context& context, std::size_t tiles, std::size_t sum_size);

struct PrefixJob {
    const Context& context;
    std::size_t tiles;
    bool looks_back;
    /// The type SUM.
    ElementType sum;
    /// An exclusive scan in place, whose last element is only written. Without it, the sums are integers.
    std::function<void(const Elements&)> scan{};
};

/// Calls `launch` once, or twice with a scan in between.
void launch_with_prefixes(const PrefixJob& job, const std::function<void(const TileSums&)>& launch);

}  // namespace clkit::detail
