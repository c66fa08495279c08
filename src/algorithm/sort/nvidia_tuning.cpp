#include "algorithm/sort/tuning.hpp"

namespace clkit::detail {
namespace {

/// Below this, trying the short cut costs keys that cannot take it more than 5%, or gains nothing.
std::size_t min_count_for_buckets(const SortSizes& sizes) {
    return std::size_t{1} << (sizes.key == sizeof(cl_ulong) ? 21 : sizes.value != 0 ? 24 : 25);
}

constexpr TileShape bucket_tile{.group_size = 256, .items = 19};
constexpr TileShape counting_tile{.group_size = 1024, .items = 5};
static_assert(counting_tile.size() >= bucket_tile.size());
static_assert(sizeof(cl_uint) + counting_tile.size() * sizeof(cl_ushort) <= barrier_workspace_bytes);

/// A row takes a compute unit up to 2.5 microseconds and a leftover key 0.2, where one group sorts the whole
/// tile in 5 to 14.
CountingTuning counting_tuning(const Context& context) {
    constexpr std::size_t rows_per_unit = 2;
    constexpr std::size_t leftovers_per_group = 8;
    static_assert(leftovers_per_group <= warp_width, "each is posted by one lane");
    const std::size_t units = context.device().limits().compute_units;
    return {.max_count = std::min(rows_per_unit * units * warp_width, bucket_tile.size()),
            .compute_units = units,
            .max_dealt_count = units * (warp_width + leftovers_per_group),
            .tile = counting_tile};
}

}  // namespace

/// Measured on an H100. The tiles are the largest that fit 48 KiB of local memory.
SortTuning nvidia_sort_tuning(const Context& context, const SortSizes& sizes) {
    const bool is_wide = sizes.staged() == sizeof(cl_ulong);
    const bool has_values = sizes.value != 0;
    return {.path = KernelPath::nvidia,
            .single = bucket_tile,
            .pass = {.group_size = 256, .items = is_wide ? 23U : 45U},
            .move = {.group_size = 256, .items = 8},
            .counting = counting_tuning(context),
            .merge = {.max_count = std::size_t{1} << 17, .ways = 4, .group_size = 256},
            .onesweep = {.small_pass = {.group_size = 256, .items = has_values && !is_wide ? 19U : 11U},
                         .medium_pass = {.group_size = 256, .items = is_wide ? 17U : 33U},
                         .histogram = {.group_size = 512, .items = 8},
                         .histogram_groups_per_unit = 4,
                         .groups_per_unit = 2,
                         .max_registers = 128,
                         .look_back = 4,
                         .prefetch_tiles = has_values ? 0 : 64,
                         .buckets = {.min_count = min_count_for_buckets(sizes),
                                     .sample = {.group_size = 256, .items = 32},
                                     .tile = bucket_tile,
                                     .groups_per_unit = 12,
                                     .max_registers = is_wide ? 128 : 80}}};
}

}  // namespace clkit::detail
