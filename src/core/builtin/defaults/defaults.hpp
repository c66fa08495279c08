// Every number of the built-in kernels that depends on the kind of device. defaults.cpp has the values.
#pragma once

#include <clkit/core/context.hpp>

#include "core/builtin/defaults/shapes.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace clkit::detail {

/// A shape that a tuning file may replace with one of `candidates`, unless it has no `setting`. Each setting
/// has a workload in tools/tune and a row in docs/tuning.md.
template <class Shape>
struct Tunable {
    Shape standard;
    std::string_view setting{};
    std::span<const Shape> candidates{};
};

/// One choice for elements of 4 bytes, and one for those of 8.
template <class T>
struct ByWidth {
    T narrow;
    T wide;

    [[nodiscard]] constexpr const T& operator[](std::size_t element_size) const noexcept {
        return element_size == sizeof(cl_ulong) ? wide : narrow;
    }
};

struct CopyDefaults {
    /// Its items are the fewest words that a work-item moves.
    Tunable<TileShape> copy;
    /// The driver's own copy is faster where the offsets allow only narrower words, or for fewer bytes.
    std::size_t min_kernel_word;
    std::size_t min_kernel_bytes;
    /// Its items are the consecutive words that a work-item fills.
    Tunable<TileShape> fill;
};

struct ScanDefaults {
    /// On a GPU its items are odd, which avoids bank conflicts.
    ByWidth<Tunable<TileShape>> scan;
    /// A scan of fewer elements takes smaller tiles, which reach more compute units.
    std::size_t min_size_for_scan = 0;
    Tunable<TileShape> small_scan{};
    /// How far ahead of its own tile a look-back scan has one fetched into the cache.
    int prefetch_tiles;
    /// About what the cache keeps. On the NVIDIA path, a larger input is read with streaming loads.
    std::size_t cached_bytes = 0;
    ByWidth<Tunable<TileShape>> reduce;
    /// Groups take several tiles each where there are more than this.
    std::optional<std::size_t> reduce_groups_per_unit;
    /// At most 65,536 elements, and on a GPU fewer than 32 items.
    Tunable<TileShape> compact;
};

/// For work by key and by segment.
struct RunDefaults {
    /// For operands of one word. On a GPU its items are odd, and fewer than 32.
    TileShape tile;
    /// A reduction by segment gives each group one chunk.
    std::size_t chunks_per_unit;
    std::size_t max_chunk_tiles = 64;
    /// For operands of up to two words: so few that all the chunks run at once. 0 is no limit.
    int max_chunk_registers = 0;
};

/// For top_k and nth_element.
struct RankDefaults {
    /// On a GPU its items are fewer than 32.
    TileShape tile;
    /// Of the passes that count digits.
    std::size_t groups_per_unit;
};

/// For kernels/algorithm/search/indexed.cl.
struct SearchIndexDefaults {
    /// With fewer of either, a direct search is faster.
    std::size_t min_keys;
    std::size_t min_needles;
    std::size_t root_bytes;
    std::size_t node_keys;
    std::size_t leaf_keys;
    TileShape tile;
    /// Each group copies the root, so there are few, unless their loops would get too long.
    std::size_t groups_per_unit;
    std::size_t max_tiles_per_group = 256;
};

struct HistogramDefaults {
    Tunable<HistogramShape> shape;
    /// The most items for one work-item. It also bounds the length, and so the error, of each partial sum.
    std::size_t max_items;
    /// Of the bins, in a group's local memory.
    std::size_t max_copies;
    /// Up to so many compute units, one work-item with plain additions beats them all with global atomics.
    std::size_t max_units_to_work_alone;
};

/// For the sort in src/algorithm/sort/portable.
struct ChunkedSortDefaults {
    /// For a whole sort in one launch. It has fewer than 16 items.
    ByWidth<TileShape> single_tile;
    ByWidth<Tunable<TileShape>> tile;
    /// As far as the limits on a chunk's length allow.
    Tunable<ChunkShape> chunks;
    /// Shorter chunks would need too much memory for their counts.
    std::size_t min_chunk_length;
    /// Longer chunks would need too many loop iterations for quirks::cuts_long_loops.
    std::size_t max_chunk_tiles;
};

/// For the sort in src/algorithm/sort/cpu.
struct CpuSortDefaults {
    /// Inputs of up to one such tile take a single launch.
    TileShape single;
    TileShape pass;
    std::size_t chunks_per_unit;
    std::size_t min_chunk_length;
    /// A bucket and its second copy should stay within one core's share of the last cache.
    std::size_t bucket_bytes;
    /// The records with one digit that are written at once. Those of all digits should stay near the
    /// first-level cache.
    std::size_t burst_bytes;
};

/// For the sorts in src/algorithm/sort/nvidia/small_sorts.cpp, where launches cost more than the work.
struct SmallSortDefaults {
    /// Holds at least OnesweepDefaults::bucket_tile.
    TileShape counting_tile;
    /// The work of counting grows with the square of the keys, so it stops at so many rows for each unit.
    std::size_t counted_rows_per_unit;
    /// A group counts up to so many keys beside its row, where a second row would cost more. At most a warp.
    std::size_t leftovers_per_group;
    /// More keys than this take radix passes.
    std::size_t max_merged_keys;
    /// The runs that one launch merges.
    std::size_t merge_ways;
    std::size_t merge_group_size;
};

/// For the sort in src/algorithm/sort/nvidia/onesweep.cpp.
struct OnesweepDefaults {
    /// The smaller tiles spread fewer keys over more compute units.
    TileShape small_tile;
    TileShape small_tile_of_narrow_pairs;
    ByWidth<TileShape> medium_tile;
    ByWidth<TileShape> large_tile;
    /// The groups of a pass that fit a compute unit.
    std::size_t groups_per_unit;
    int max_registers;
    /// The earlier tiles whose status is read at once.
    int look_back;
    /// How far ahead of its own tile a group has one fetched into the cache, for keys without values.
    int prefetch_tiles;
    TileShape histogram_tile;
    std::size_t histogram_groups_per_unit;

    /// Fewer keys do not look for digits that all share. No more than any of the next two.
    std::size_t min_keys_for_plan;
    /// Fewer keys do not try the MSD bucket path: it would gain nothing, or cost those that cannot take it
    /// more than 5%.
    ByWidth<std::size_t> min_keys_for_buckets;
    ByWidth<std::size_t> min_pairs_for_buckets;
    /// Its group is also that of the trial.
    TileShape bucket_sample;
    /// The most keys that one group sorts in local memory.
    TileShape bucket_tile;
    std::size_t bucket_groups_per_unit;
    ByWidth<int> max_bucket_registers;
};

/// For the sort in src/algorithm/sort/segment_sort.cpp.
struct SegmentSortDefaults {
    /// Holds the longest segment that takes no radix passes. On a GPU its items are odd, and fewer than 32.
    TileShape short_tile;
    ByWidth<TileShape> long_tile;
    std::size_t groups_per_unit;
    std::size_t max_tiles_per_group;
};

struct SortDefaults {
    /// For copying and gathering, in words.
    TileShape move;
    ChunkedSortDefaults chunked;
    SegmentSortDefaults segments;
    CpuSortDefaults cpu{};
    SmallSortDefaults small{};
    OnesweepDefaults onesweep{};
};

/// For separable filters. Each strip serves the radii up to the one in its name.
struct SeparableDefaults {
    Tunable<CpuTileShape> tile{};
    Tunable<StripShape> radius1;
    Tunable<StripShape> radius3;
    Tunable<StripShape> radius6;
    Tunable<StripShape> radius8;
    Tunable<StripShape> radius12;
    /// For a filter that finishes its sums, which saves a pass if each work-item has all four channels.
    Tunable<StripShape> radius12_finishing;
    Tunable<StripShape> radius24;
    Tunable<StripShape> radius48;
    /// For kernels/image/filter/separable_passes.cl.
    Tunable<RunShape> passes;
    /// Up to this radius, one pass that visits every tap beats two passes of constant cost.
    int max_tapped_box_radius;
    /// For kernels/image/filter/box_passes.cl, whose groups have one row.
    RunShape box_passes;
};

/// For filters that are not separable. Each shape serves the radii up to the one in its name.
struct WindowDefaults {
    Tunable<CpuTileShape> tile{};
    Tunable<RunShape> radius1;
    /// These three have all four channels, or no strips, since a convolution needs alpha to finish its sums.
    Tunable<StripShape> radius2;
    Tunable<StripShape> radius4;
    Tunable<StripShape> radius7;
    /// The 5x5 median remembers too much for a GPU to hold four channels of it.
    Tunable<StripShape> median5;
    /// For kernels/image/filter/convolve_runs.cl.
    Tunable<RunShape> large;
    Tunable<RunShape> bilateral;
};

struct ColorDefaults {
    /// For a pass of a chain that needs no tile, and reads floats.
    Tunable<PixelRunShape> steps;
    /// A longer run adds up more rounding error. It is not tuned, since that would change the results' bits.
    PixelRunShape moments;
    Tunable<PixelRunShape> histogram;
};

/// For kernels/image/geometry/resize_lines.cl.
struct ResizeShape {
    /// A tile is narrower where its line would not fit.
    Tiling lines;
    int line_length;
    /// Up to this many taps get a kernel of their own, with unrolled loops.
    int max_unrolled_taps;
};

struct GeometryDefaults {
    /// For kernels that read along rows.
    Tunable<Tiling> rows;
    /// For quarter turns, which read down columns.
    Tunable<Tiling> turns;
    Tunable<Tiling> warp;
    /// Whether working out a bilinear weight is faster than reading it from a table.
    bool computes_bilinear_weights;
    /// For an enlargement that is done as a warp, where `rows` is not the best.
    std::optional<Tiling> stretch{};
    ResizeShape enlarge;
    ResizeShape shrink;
    /// To a quarter of the width or less.
    ResizeShape shrink_far;
};

/// For kernels/image/chain/tile.cl.
struct ChainShape {
    std::size_t lanes = 1;
    std::size_t group_size = 1;
    /// The rows of a site: a multiple of 2, or of 4 with several lanes.
    std::size_t run = 2;
    /// The same for the first stage.
    std::size_t load_run = 1;
    /// In place of `run` where a pass resizes and has no window. Its rows share no loads, and its tile is
    /// small.
    std::size_t resize_run = 2;
    std::size_t tile_bytes = 0;
};

struct ChainDefaults {
    ChainShape color;
    ChainShape gray;
    /// The rows of a site in a pass that has no tile, unless a GPU reads floats. A CPU's registers hold one.
    std::size_t plain_run = 1;
    /// The most rows of a site where a vector of lanes takes several registers, as it does without AVX-512.
    std::size_t split_vector_run = 4;
    /// What starting on a row of the source costs, in pixels.
    std::size_t row_start = 0;
    /// The tiles that keep one compute unit busy.
    std::size_t tiles_per_unit = 1;
};

struct Defaults {
    CopyDefaults copy;
    ScanDefaults scan;
    RunDefaults runs;
    /// For keys of one word. On a GPU its items are odd.
    TileShape merge;
    RankDefaults rank;
    std::optional<SearchIndexDefaults> search_index;
    HistogramDefaults histogram;
    SortDefaults sort;
    SeparableDefaults separable;
    WindowDefaults window;
    ColorDefaults color;
    GeometryDefaults geometry;
    ChainDefaults chain;
};

const Defaults& defaults(const Context& context) noexcept;

}  // namespace clkit::detail
