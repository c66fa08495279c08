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
static_assert(sizeof(cl_uint) + counting_tile.size() * sizeof(cl_ushort) <= notepad_bytes);

/// Each row of keys takes a compute unit up to 2.5 microseconds, where one group sorts the whole tile in 5
/// to 14.
std::size_t max_count_for_counting(const Context& context) {
    constexpr std::size_t rows_per_unit = 2;
    return rows_per_unit * context.device().limits().compute_units * warp_width;
}

}  // namespace

/// Measured on an H100. The tiles are the largest that fit 48 KiB of local memory.
SortTuning nvidia_sort_tuning(const Context& context, const SortSizes& sizes) {
    const bool is_wide = sizes.staged() == sizeof(cl_ulong);
    const bool has_values = sizes.value != 0;
    return {.path = Path::nvidia,
            .single = bucket_tile,
            .pass = {.group_size = 256, .items = is_wide ? 23U : 45U},
            .move = {.group_size = 256, .items = 8},
            .counting = {.max_count = std::min(max_count_for_counting(context), bucket_tile.size()),
                         .tile = counting_tile},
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
