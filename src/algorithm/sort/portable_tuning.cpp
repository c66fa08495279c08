#include "algorithm/sort/tuning.hpp"

namespace clkit::detail {

SortTuning portable_sort_tuning(const Context& context, const SortSizes& sizes) {
    // Besides its elements, a work-item has 16 counts of two bytes and a share of the group's sum.
    constexpr std::size_t digit_table_bytes = sizeof(cl_uint) * 256;
    const TileMemory memory{.per_element = sizes.staged(), .per_item = 40, .per_group = digit_table_bytes};
    // The kernel takes at most 256 work-items and 15 items.
    const TileShape tile =
        tuned_tile(context, sizes.staged() == sizeof(cl_uint) ? "sort.narrow" : "sort.wide", memory,
                   {{64, 15}, {128, 7}, {128, 15}, {256, 7}, {256, 11}});
    const std::size_t chunks_per_unit =
        tuned(context, "sort.chunks", {32}, {{4}, {8}, {16}, {64}}, [](const Numbers&) { return true; })[0];
    // Short chunks would need too much memory for their counts, and long ones too many loop iterations for
    // quirks::cuts_long_loops.
    return {.path = KernelPath::portable,
            .single = portable_tile(context.device(), memory),
            .pass = tile,
            .move = {.group_size = tile.group_size, .items = 8},
            .chunks = {.chunks_per_unit = chunks_per_unit,
                       .min_length = 3840,
                       .max_length = std::max<std::size_t>(16 * tile.size(), 3840)}};
}

}  // namespace clkit::detail
