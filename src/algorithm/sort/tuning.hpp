// The measured choices behind the sort.
#pragma once

#include "algorithm/operands.hpp"
#include "algorithm/tile_shape.hpp"

#include <cstddef>

namespace clkit::detail {

constexpr std::size_t warp_width = 32;

/// Larger values stay where they are while their positions are sorted, and then move once.
constexpr std::size_t max_carried_value_bytes = 32;

/// For the short cut in kernels/algorithm/sort/nvidia/buckets.cl.
struct BucketTuning {
    /// Fewer keys take all passes.
    std::size_t min_count = 0;
    TileShape sample;
    /// The most keys that are sorted in local memory at once.
    TileShape tile;
    std::size_t groups_per_unit = 0;
    int max_registers = 0;
};

struct OnesweepTuning {
    /// Tiles below SortTuning::pass, which spread fewer keys over more compute units.
    TileShape small_pass;
    TileShape medium_pass;
    TileShape histogram;
    std::size_t histogram_groups_per_unit = 0;
    /// The groups of a pass that fit a compute unit.
    std::size_t groups_per_unit = 0;
    int max_registers = 0;
    /// The earlier tiles whose status is read at once.
    int look_back = 0;
    /// How far ahead of its own tile a group has one fetched into the cache.
    int prefetch_tiles = 0;
    BucketTuning buckets;
};

/// For sorting single tiles and merging them, where launches cost more than the work.
struct MergeTuning {
    /// More keys take passes.
    std::size_t max_count = 0;
    /// The runs that one launch merges.
    std::size_t ways = 0;
    std::size_t group_size = 0;
};

/// For kernels/algorithm/sort/nvidia/counting.cl, whose work grows with the square of the count.
struct CountingTuning {
    /// At most SortTuning::single. More keys of one tile take a single group.
    std::size_t max_count = 0;
    std::size_t compute_units = 0;
    /// Up to this count, the keys past one row for each compute unit are dealt out instead of getting groups.
    std::size_t max_dealt_count = 0;
    TileShape tile;
};

struct ChunkTuning {
    /// Chunks for each compute unit, as far as the limits on their length allow.
    std::size_t chunks_per_unit = 0;
    std::size_t min_length = 0;
    std::size_t max_length = 0;
    /// On a CPU, the elements with one digit that are written at once.
    int burst = 0;
};

struct SortTuning {
    KernelPath path;
    /// Inputs of up to one such tile take a single launch.
    TileShape single;
    TileShape pass;
    /// For copying and gathering, in words.
    TileShape move;
    CountingTuning counting;  ///< On the NVIDIA path.
    MergeTuning merge;        ///< On the NVIDIA path.
    OnesweepTuning onesweep;  ///< On the NVIDIA path.
    ChunkTuning chunks;       ///< On the others.
};

/// In bytes.
struct SortSizes {
    std::size_t key;
    /// Of the values that the passes carry, and 0 for keys alone.
    std::size_t value;

    /// Keys and the words of values take turns in the same local memory.
    [[nodiscard]] std::size_t staged() const { return value == 0 ? key : std::max(key, Words{value}.size); }
};

SortTuning nvidia_sort_tuning(const Context& context, const SortSizes& sizes);
SortTuning portable_sort_tuning(const Context& context, const SortSizes& sizes);
SortTuning cpu_sort_tuning(const Context& context, const SortSizes& sizes);

inline SortTuning sort_tuning(const Context& context, const SortSizes& sizes) {
    switch (kernel_path(context)) {
        case KernelPath::nvidia: return nvidia_sort_tuning(context, sizes);
        case KernelPath::cpu: return cpu_sort_tuning(context, sizes);
        default: return portable_sort_tuning(context, sizes);
    }
}

}  // namespace clkit::detail
