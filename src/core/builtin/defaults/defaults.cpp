// The table of defaults: those for any device, and what each kind of device changes.
#include "core/builtin/defaults/defaults.hpp"

#include "core/builtin/defaults/candidates.hpp"
#include "core/runtime/context_capabilities.hpp"
#include "core/runtime/scratch.hpp"

#include <cstdint>

namespace clkit::detail {
namespace {

constexpr std::size_t kibi = std::size_t{1} << 10;
constexpr std::size_t mebi = std::size_t{1} << 20;

constexpr SearchIndexDefaults portable_search_index{.min_keys = 64 * kibi,
                                                    .min_needles = 256 * kibi,
                                                    .root_bytes = 16 * kibi,
                                                    .node_keys = 8,
                                                    .leaf_keys = 16,
                                                    .tile = {.group_size = 256, .items = 2},
                                                    .groups_per_unit = 8};

/// The filters fit a group of 64 and 16 KiB of local memory. The algorithms' groups shrink until they fit.
constexpr Defaults portable_defaults() {
    constexpr TileShape tile{.group_size = 256, .items = 15};
    constexpr Tunable<TileShape> scan{tile, "scan", candidates::odd_tiles};
    constexpr Tunable<TileShape> reduce{tile, "reduce", candidates::reduce};
    constexpr StripShape pixel_strips{.columns = 64, .rows = 4, .channels = 4, .height = 128};
    constexpr StripShape half_pixel_strips{.columns = 32, .rows = 8, .channels = 2, .height = 256};
    constexpr Tunable<StripShape> radius3{pixel_strips, "blur.radius3", candidates::blur_radius6};
    constexpr Tunable<StripShape> radius12{half_pixel_strips, "blur.radius12", candidates::blur_radius12};
    constexpr RunShape short_runs{.run = 4, .group_columns = 32, .group_rows = 2};
    constexpr RunShape long_runs{.run = 8, .group_columns = 32, .group_rows = 2};
    constexpr Tiling square{.columns = 8, .rows = 8, .group_columns = 8, .group_rows = 8};
    constexpr ResizeShape resize{.lines = {.columns = 64, .rows = 4, .group_columns = 16, .group_rows = 4},
                                 .line_length = 160,
                                 .max_unrolled_taps = 0};
    return {
        .copy = {.copy = {{.group_size = 256, .items = 1}, "copy", candidates::copy},
                 .min_kernel_word = 1,
                 .min_kernel_bytes = 0,
                 .fill = {{.group_size = 256, .items = 1}, "fill", candidates::fill}},
        .scan = {.scan = {.narrow = scan, .wide = scan},
                 .prefetch_tiles = 0,
                 .reduce = {.narrow = reduce, .wide = reduce},
                 .reduce_groups_per_unit = std::nullopt,
                 .compact = {tile, "compact", candidates::odd_tiles}},
        .runs = {.tile = tile, .chunks_per_unit = 8},
        .merge = tile,
        .rank = {.tile = tile, .groups_per_unit = 8},
        .search_index = portable_search_index,
        .histogram = {.shape = {{.group_size = 128, .items = 4, .groups_per_unit = 8, .copies_kib = 16},
                                "histogram",
                                candidates::histogram},
                      .max_items = 1024,
                      .max_copies = 32,
                      .max_units_to_work_alone = 0},
        .sort = {.move = {.group_size = 256, .items = 8},
                 .chunked = {.single_tile = {.narrow = tile, .wide = tile},
                             .tile = {.narrow = {tile, "sort.narrow", candidates::sort_tiles},
                                      .wide = {tile, "sort.wide", candidates::sort_tiles}},
                             .chunks = {{.chunks_per_unit = 32}, "sort.chunks", candidates::sort_chunks},
                             .min_chunk_length = tile.size(),
                             .max_chunk_tiles = 16},
                 .segments = {.short_tile = {.group_size = 256, .items = 17},
                              .long_tile = {.narrow = tile, .wide = tile},
                              .groups_per_unit = 16,
                              .max_tiles_per_group = 8}},
        .separable = {.radius1 = radius3,
                      .radius3 = radius3,
                      .radius6 = {pixel_strips, "blur.radius6", candidates::blur_radius6},
                      .radius8 = radius12,
                      .radius12 = radius12,
                      .radius12_finishing = radius12,
                      .radius24 = {no_strips, "blur.radius24", candidates::blur_radius24},
                      .radius48 = {no_strips},
                      .passes = {long_runs, "blur.passes", candidates::blur_passes},
                      .max_tapped_box_radius = 24,
                      .box_passes = {.run = 8, .group_columns = 64}},
        .window = {.radius1 = {short_runs, "window.radius1", candidates::window_radius1},
                   .radius2 = {pixel_strips, "window.radius2", candidates::window_radius4},
                   .radius4 = {pixel_strips, "window.radius4", candidates::window_radius4},
                   .radius7 = {{.columns = 64, .rows = 2, .channels = 4, .height = 128},
                               "window.radius7",
                               candidates::window_radius7},
                   .median5 = {{.columns = 32, .rows = 4, .channels = 2, .height = 128},
                               "window.median5",
                               candidates::median5},
                   .large = {long_runs, "window.large", candidates::window_large},
                   .bilateral = {short_runs, "window.bilateral", candidates::bilateral}},
        .color = {.steps = {{.group_size = 64, .run = 1}, "color.steps", candidates::color_steps},
                  .moments = {.group_size = 64, .run = 128},
                  .histogram = {{.group_size = 64, .run = 256},
                                "color.histogram",
                                candidates::color_histogram}},
        .geometry = {.rows = {{.columns = 64, .group_columns = 64}, "geometry.rows", candidates::rows},
                     .turns = {square, "geometry.turns", candidates::turns},
                     .warp = {square, "geometry.warp", candidates::warp},
                     .computes_bilinear_weights = true,
                     .enlarge = resize,
                     .shrink = resize,
                     .shrink_far = resize},
        .chain = {.color = {.group_size = 64, .run = 4, .load_run = 4, .tile_bytes = 32 * kibi},
                  .gray = {.group_size = 64, .run = 8, .load_run = 8, .tile_bytes = 16 * kibi},
                  .plain_run = 4,
                  .row_start = 4,
                  .tiles_per_unit = 2},
    };
}

/// Measured on an H100. The largest tiles fill the 48 KiB of local memory that a group can have.
constexpr Defaults nvidia_defaults() {
    Defaults table = portable_defaults();
    constexpr ByWidth<TileShape> full_tile{.narrow = {.group_size = 256, .items = 45},
                                           .wide = {.group_size = 256, .items = 23}};

    table.copy.min_kernel_word = sizeof(cl_float4);

    // The most items whose flags fit a word.
    constexpr TileShape flagged_tile{.group_size = 256, .items = 31};
    // An expression of several buffers would take more, and leave some groups of a reduction waiting.
    constexpr int registers_for_four_groups = 64;
    table.scan = {
        .scan = {.narrow = {full_tile.narrow}, .wide = {full_tile.wide}},
        .min_size_for_scan = 512 * kibi,
        .small_scan = {{.group_size = 256, .items = 7}},
        .prefetch_tiles = 64,
        .cached_bytes = 32 * mebi,
        .reduce = {.narrow = {{.group_size = 256, .items = 32, .max_registers = registers_for_four_groups}},
                   .wide = {{.group_size = 256, .items = 16, .max_registers = registers_for_four_groups}}},
        .reduce_groups_per_unit = 4,
        .compact = {flagged_tile}};
    table.runs = {
        .tile = flagged_tile, .chunks_per_unit = 4, .max_chunk_registers = registers_for_four_groups};
    table.sort.segments.groups_per_unit = 32;
    table.sort.segments.short_tile.max_registers = 64;
    table.sort.segments.long_tile = {.narrow = {.group_size = 256, .items = 33, .max_registers = 128},
                                     .wide = {.group_size = 256, .items = 17, .max_registers = 128}};
    table.merge = {.group_size = 256, .items = 31};
    table.rank.tile = {.group_size = 256, .items = 23};
    table.search_index = {{.min_keys = 64 * kibi,
                           .min_needles = mebi,
                           .root_bytes = 32 * kibi,
                           .node_keys = 8,
                           .leaf_keys = 16,
                           .tile = {.group_size = 1024, .items = 1},
                           .groups_per_unit = 1,
                           .max_tiles_per_group = 4096}};

    table.histogram.shape.standard = {.group_size = 512, .items = 4, .groups_per_unit = 4, .copies_kib = 32};

    // Counting a row takes a compute unit up to 2.5 microseconds and a leftover key 0.2, where one group
    // sorts a whole tile in 5 to 14.
    table.sort.small = {.counting_tile = {.group_size = 1024, .items = 5},
                        .counted_rows_per_unit = 2,
                        .leftovers_per_group = 8,
                        .max_merged_keys = std::size_t{1} << 17,
                        .merge_ways = 4,
                        .merge_group_size = 256};
    table.sort.onesweep = {
        .small_tile = {.group_size = 256, .items = 11},
        .small_tile_of_narrow_pairs = {.group_size = 256, .items = 19},
        .medium_tile = {.narrow = {.group_size = 256, .items = 33}, .wide = {.group_size = 256, .items = 17}},
        .large_tile = full_tile,
        .groups_per_unit = 2,
        .max_registers = 128,
        .look_back = 4,
        .prefetch_tiles = 64,
        .histogram_tile = {.group_size = 512, .items = 8},
        .histogram_groups_per_unit = 4,
        .min_keys_for_plan = mebi,
        .min_keys_for_buckets = {.narrow = 32 * mebi, .wide = 2 * mebi},
        .min_pairs_for_buckets = {.narrow = 8 * mebi, .wide = 2 * mebi},
        .bucket_sample = {.group_size = 1024, .items = 4},
        .bucket_tile = {.group_size = 256, .items = 19},
        .bucket_groups_per_unit = 12,
        .max_bucket_registers = {.narrow = 80, .wide = 128}};

    constexpr StripShape pixel_strips{.columns = 128, .rows = 4, .channels = 4, .height = 256};
    constexpr StripShape half_pixel_strips{.columns = 64, .rows = 8, .channels = 2, .height = 336};
    table.separable.radius1.standard = {.columns = 128, .rows = 4, .channels = 4, .height = 64};
    table.separable.radius3.standard = {.columns = 128, .rows = 4, .channels = 4, .height = 128};
    table.separable.radius6.standard = pixel_strips;
    table.separable.radius8.standard = pixel_strips;
    table.separable.radius12.standard = half_pixel_strips;
    table.separable.radius12_finishing.standard = pixel_strips;
    table.separable.radius24.standard = half_pixel_strips;
    table.separable.radius48.standard = {.columns = 64, .rows = 8, .channels = 1, .height = 1080};

    table.window.radius1.standard = {.run = 4, .group_columns = 64, .group_rows = 2};
    // Memory is the limit at a radius of 2, and it is fastest when short strips sweep the image in order.
    table.window.radius2.standard = {.columns = 128, .rows = 8, .channels = 4, .height = 12};
    table.window.radius4.standard = {.columns = 128, .rows = 4, .channels = 4, .height = 128};
    table.window.radius7.standard = {.columns = 128, .rows = 2, .channels = 4, .height = 128};
    table.window.median5.standard = {.columns = 64, .rows = 4, .channels = 2, .height = 128};

    table.color.steps.standard = {.group_size = 128, .run = 2};
    table.color.moments = {.group_size = 256, .run = 128};
    table.color.histogram.standard = {.group_size = 512, .run = 128};

    table.geometry.rows.standard = {.columns = 256, .group_columns = 256};
    table.geometry.turns.standard = {.columns = 8, .rows = 32, .group_columns = 8, .group_rows = 32};
    table.geometry.warp.standard = {.columns = 16, .rows = 16, .group_columns = 16, .group_rows = 8};
    table.geometry.stretch = std::optional{Tiling{.columns = 128, .rows = 4, .group_columns = 128}};
    table.geometry.enlarge = {.lines = {.columns = 128, .rows = 16, .group_columns = 32, .group_rows = 8},
                              .line_length = 80,
                              .max_unrolled_taps = 12};
    table.geometry.shrink = {.lines = {.columns = 128, .rows = 4, .group_columns = 32, .group_rows = 4},
                             .line_length = 160,
                             .max_unrolled_taps = 12};
    table.geometry.shrink_far = {.lines = {.columns = 128, .rows = 4, .group_columns = 64, .group_rows = 4},
                                 .line_length = 288,
                                 .max_unrolled_taps = 0};

    table.chain = {
        .color = {.group_size = 256, .run = 4, .load_run = 4, .tile_bytes = 48 * kibi},
        .gray = {.group_size = 128, .run = 16, .load_run = 16, .resize_run = 4, .tile_bytes = 24 * kibi},
        .plain_run = 8,
        .row_start = 4,
        .tiles_per_unit = 4};
    return table;
}

/// Measured with PoCL on x86-64.
constexpr Defaults cpu_defaults() {
    Defaults table = portable_defaults();

    table.copy.min_kernel_word = sizeof(cl_float4);
    // A kernel uses all cores, which pays once the bytes no longer fit a cache.
    table.copy.min_kernel_bytes = 16 * mebi;
    table.copy.fill.standard.items = 64;

    constexpr Tunable<TileShape> run{{.group_size = 1, .items = 8192}};
    table.scan.scan = {.narrow = run, .wide = run};
    table.scan.reduce = {.narrow = run, .wide = run};
    table.scan.compact = run;
    table.runs = {.tile = run.standard, .chunks_per_unit = 8, .max_chunk_tiles = 8};
    table.merge = run.standard;
    table.rank = {.tile = {.group_size = 1, .items = 65536}, .groups_per_unit = 4};
    table.search_index = std::optional<SearchIndexDefaults>{};

    table.histogram = {.shape = {{.group_size = 1, .items = 4, .groups_per_unit = 4, .copies_kib = 0}},
                       .max_items = mebi,
                       .max_copies = 1,
                       .max_units_to_work_alone = 4};

    table.sort.move = {.group_size = 1, .items = 16384};
    table.sort.segments = {.short_tile = run.standard,
                           .long_tile = {.narrow = run.standard, .wide = run.standard},
                           .groups_per_unit = 8,
                           .max_tiles_per_group = 16};
    table.sort.cpu = {.single = {.group_size = 1, .items = 8192},
                      .pass = {.group_size = 1, .items = 1024},
                      .chunks_per_unit = 4,
                      .min_chunk_length = 16384,
                      .bucket_bytes = 2 * mebi,
                      .burst_bytes = 256};

    table.separable.tile = {{.columns = 512, .rows = 8, .height = 128}, "blur.tile", candidates::blur_tile};
    table.separable.max_tapped_box_radius = 20;
    table.separable.box_passes = {.columns = 256, .run = 8};

    table.window.tile = {{.columns = 512, .rows = 4, .height = 128}, "window.tile", candidates::window_tile};
    table.window.large = {{.channels = quad_channels, .columns = 4, .run = 8, .group_columns = 32}};
    table.window.bilateral = {{.channels = quad_channels, .columns = 16, .run = 2, .group_columns = 16}};

    table.color = {.steps = {{.run = 4096, .pixels_per_vector = 4}},
                   .moments = {.run = 2048, .pixels_per_vector = 4},
                   .histogram = {{.run = 65536, .pixels_per_vector = 4}}};

    constexpr ResizeShape resize{
        .lines = {.columns = 2048, .rows = 16}, .line_length = 1024, .max_unrolled_taps = 6};
    table.geometry = {.rows = {{.columns = 4096, .rows = 8}},
                      .turns = {{.columns = 32, .rows = 128}, "geometry.turns", candidates::cpu_turns},
                      .warp = {{.columns = 128, .rows = 32}, "geometry.warp", candidates::cpu_warp},
                      .computes_bilinear_weights = false,
                      .enlarge = resize,
                      .shrink = resize,
                      .shrink_far = resize};

    table.chain = {.color = {.lanes = 16, .run = 8, .load_run = 4, .resize_run = 8, .tile_bytes = 512 * kibi},
                   .gray = {.lanes = 16, .run = 8, .load_run = 4, .resize_run = 8, .tile_bytes = 256 * kibi},
                   .row_start = 256,
                   .tiles_per_unit = 2};
    return table;
}

/// A tile of a chain takes much of a compute unit's local memory, so its group must fill that unit.
constexpr void widen_chain_groups(ChainDefaults& chain) {
    chain.color.group_size = 256;
    chain.gray.group_size = 128;
}

/// For NVIDIA's GPUs on the portable path. With chunks of one tile, neighbouring groups fill each other's
/// sectors while those are still in the cache.
constexpr Defaults portable_nvidia_defaults() {
    Defaults table = portable_defaults();
    ChunkedSortDefaults& sort = table.sort.chunked;
    sort.tile.narrow.standard = {.group_size = 256, .items = 39, .max_registers = 128};
    sort.tile.wide.standard = {.group_size = 256, .items = 19, .max_registers = 128};
    sort.min_chunk_length = sort.tile.wide.standard.size();
    sort.max_chunk_tiles = 1;
    return table;
}

/// Not measured. A compute unit has 64 KiB of local memory, which these tiles leave to two groups or more. A
/// wave has about 100 scalar registers, for a filter's weights and for one mask of lanes for each item.
constexpr Defaults amd_defaults() {
    Defaults table = portable_defaults();
    constexpr TileShape middle_tile{.group_size = 256, .items = 11};
    constexpr TileShape small_tile{.group_size = 256, .items = 7};

    table.scan.scan.wide.standard = middle_tile;
    table.scan.compact.standard = middle_tile;
    table.runs.tile = middle_tile;
    table.rank.tile = small_tile;
    SearchIndexDefaults search_index = portable_search_index;
    search_index.tile.items = 1;
    table.search_index = std::optional{search_index};
    table.histogram.shape.standard = {.group_size = 256, .items = 4, .groups_per_unit = 4, .copies_kib = 16};
    table.sort.chunked.single_tile = {.narrow = middle_tile, .wide = small_tile};
    table.sort.segments.short_tile = middle_tile;
    table.sort.segments.long_tile = {.narrow = middle_tile, .wide = small_tile};

    table.window.radius2.standard = no_strips;
    table.window.radius4.standard = no_strips;
    table.window.radius7.standard = no_strips;
    widen_chain_groups(table.chain);
    return table;
}

/// Not measured. For Intel's and Apple's GPUs, where a work-item has at most 128 registers. Only Intel's
/// compiler has checked that they suffice.
constexpr Defaults defaults_for_128_registers() {
    Defaults table = portable_defaults();
    constexpr TileShape small_tile{.group_size = 256, .items = 5};

    table.sort.chunked.single_tile = {.narrow = small_tile, .wide = small_tile};
    table.sort.chunked.tile.wide.standard = {.group_size = 256, .items = 7};
    table.sort.segments.short_tile = {.group_size = 256, .items = 9};
    table.sort.segments.long_tile = {.narrow = small_tile, .wide = small_tile};

    constexpr StripShape channel_strips{.columns = 32, .rows = 8, .channels = 1, .height = 256};
    table.separable.radius6.standard = {.columns = 64, .rows = 2, .channels = 4, .height = 128};
    table.separable.radius8.standard = channel_strips;
    table.separable.radius12.standard = channel_strips;
    table.separable.radius12_finishing.standard = channel_strips;
    table.separable.passes.standard.run = 4;

    table.window.radius4.standard = no_strips;
    table.window.radius7.standard = no_strips;
    table.window.large.standard.run = 4;
    widen_chain_groups(table.chain);
    return table;
}

/// Not measured, and not compiled for. On Arm's Mali a work-item has 64 registers, and local memory is
/// ordinary cached memory. Wide filters therefore take the kernels that hold few pixels.
constexpr Defaults mali_defaults() {
    Defaults table = defaults_for_128_registers();
    constexpr TileShape tile{.group_size = 128, .items = 7};
    constexpr TileShape sort_tile{.group_size = 128, .items = 3};

    table.scan.scan.narrow.standard = tile;
    table.scan.scan.wide.standard = tile;
    table.scan.compact.standard = tile;
    table.runs.tile = tile;
    table.merge = tile;
    table.rank.tile = tile;
    table.sort.chunked.single_tile = {.narrow = sort_tile, .wide = sort_tile};
    table.sort.chunked.tile.narrow.standard = sort_tile;
    table.sort.chunked.tile.wide.standard = sort_tile;
    table.sort.segments.short_tile = tile;
    table.sort.segments.long_tile = {.narrow = sort_tile, .wide = sort_tile};

    constexpr StripShape half_pixel_strips{.columns = 32, .rows = 2, .channels = 2, .height = 128};
    table.separable.radius3.standard = half_pixel_strips;
    table.separable.radius6.standard = half_pixel_strips;
    table.separable.radius8.standard = no_strips;
    table.separable.radius12.standard = no_strips;
    table.separable.radius12_finishing.standard = no_strips;
    table.separable.passes.standard.run = 2;

    table.window.radius1.standard.run = 2;
    table.window.radius2.standard = no_strips;
    table.window.median5.standard = {.columns = 32, .rows = 4, .channels = 1, .height = 128};
    table.window.large.standard.run = 2;
    table.window.bilateral.standard.run = 2;
    table.chain = portable_defaults().chain;
    return table;
}

constexpr Defaults portable_table = portable_defaults();
constexpr Defaults nvidia_table = nvidia_defaults();
constexpr Defaults portable_nvidia_table = portable_nvidia_defaults();
constexpr Defaults cpu_table = cpu_defaults();
constexpr Defaults amd_table = amd_defaults();
constexpr Defaults table_for_128_registers = defaults_for_128_registers();
constexpr Defaults mali_table = mali_defaults();

// The counting sort stores a rank for each key of its tile, behind one word for its barrier.
static_assert(nvidia_table.sort.small.counting_tile.size() >= nvidia_table.sort.onesweep.bucket_tile.size());
static_assert(sizeof(cl_uint) + nvidia_table.sort.small.counting_tile.size() * sizeof(cl_ushort) <=
              barrier_workspace_bytes);

const Defaults& portable_table_for(GpuVendor vendor) noexcept {
    switch (vendor) {
        case GpuVendor::nvidia: return portable_nvidia_table;
        case GpuVendor::amd: return amd_table;
        case GpuVendor::intel:
        case GpuVendor::apple: return table_for_128_registers;
        case GpuVendor::arm: return mali_table;
        default: return portable_table;
    }
}

}  // namespace

const Defaults& defaults(const Context& context) noexcept {
    switch (capabilities(context).path) {
        case KernelPath::nvidia: return nvidia_table;
        case KernelPath::cpu: return cpu_table;
        default: return portable_table_for(capabilities(context).vendor);
    }
}

}  // namespace clkit::detail
