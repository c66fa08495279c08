#include "algorithm/tile_prefix.hpp"

#include <clkit/algorithm/scan.hpp>

#include "core/builtin/defaults/defaults.hpp"

namespace clkit::detail {

BuildOptions prefix_defines(const Context& context, const TileShape& shape, bool looks_back) {
    return shape.defines()
        .define("LOOKS_BACK", looks_back)
        .define("PREFETCH_TILES", defaults(context).scan.prefetch_tiles);
}

StampedWords tile_status(const Context& context, std::size_t tiles, std::size_t sum_size) {
    constexpr std::size_t tiles_per_block = 32;
    constexpr std::size_t slots_per_block = tiles_per_block + 2;
    const std::size_t slots = divide_rounding_up(tiles, tiles_per_block) * slots_per_block;
    return stamped_workspace(context).take(context,
                                           1 + slots * divide_rounding_up(sum_size, sizeof(cl_uint)));
}

void launch_with_prefixes(const PrefixJob& job, const std::function<void(const TileSums&)>& launch) {
    if (job.looks_back) {
        const StampedWords status = tile_status(job.context, job.tiles, job.sum.size);
        return launch({status.bytes, status.stamp});
    }
    if (job.tiles == 1) {
        return launch({no_bytes(job.context)});
    }
    const Elements sums = scratch_elements(job.context, job.tiles + 1, job.sum);
    launch({.memory = bytes_of(sums), .is_counting = true});
    if (job.scan) {
        job.scan(sums);
    } else {
        scan_elements(ScanKind::exclusive, Reduction::sum, first_elements(sums, job.tiles), sums, nullptr);
    }
    launch({bytes_of(sums)});
}

}  // namespace clkit::detail
