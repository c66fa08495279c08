#include "algorithm/tile_prefix.hpp"

#include <clkit/algorithm/scan.hpp>

#include "core/builtin/defaults/defaults.hpp"

namespace clkit::detail {

Defines prefix_defines(const Context& context, const TileShape& shape, bool looks_back) {
    Defines defines{shape};
    const ScanDefaults& table = defaults(context).scan;
    defines.define("LOOKS_BACK", looks_back)
        .define("PREFETCH_TILES", table.prefetch_tiles)
        .define("CACHED_BYTES", table.cached_bytes);
    return defines;
}

StampedWords take_slots(const Context& context, std::size_t slots, std::size_t sum_size) {
    constexpr std::size_t ticket_words = 16;
    return stamped_workspace(context).take(
        context, ticket_words + slots * divide_rounding_up(sum_size, sizeof(cl_uint)));
}

StampedWords tile_status(const Context& context, std::size_t tiles, std::size_t sum_size) {
    constexpr std::size_t tiles_per_block = 32;
    constexpr std::size_t slots_per_block = tiles_per_block + 2;
    return take_slots(context, divide_rounding_up(tiles, tiles_per_block) * slots_per_block, sum_size);
}

void launch_with_prefixes(const PrefixJob& job, const std::function<void(const TileSums&)>& launch) {
    if (job.looks_back) {
        const StampedWords status = tile_status(job.context, job.tiles, job.sum.size);
        return launch({&status.memory, status.stamp});
    }
    if (job.tiles == 1) {
        return launch({nullptr});
    }
    const Elements sums = scratch_elements(job.context, job.tiles + 1, job.sum);
    launch({.memory = &sums.region, .is_counting = true});
    if (job.scan) {
        job.scan(sums);
    } else {
        scan_elements(ScanKind::exclusive, Reduction::sum, first_elements(sums, job.tiles), sums, nullptr);
    }
    launch({&sums.region});
}

}  // namespace clkit::detail
