// The measured choices behind scans, reductions and compaction.
#pragma once

#include <clkit/detail/element_type.hpp>

#include "algorithm/tile_shape.hpp"

#include <cstddef>
#include <cstdint>

namespace clkit::detail {

struct ScanTuning {
    KernelPath path;
    /// On a GPU its items are odd, which avoids bank conflicts.
    TileShape scan;
    /// On the NVIDIA path, how far ahead of its own tile a scan has one fetched into the cache.
    int prefetch_tiles = 0;
    TileShape reduce;
    /// On a GPU, groups take several tiles each where there are more than this.
    std::size_t max_reduce_groups = SIZE_MAX;
    /// At most 65,536 elements, and on a GPU at most 32 items.
    TileShape compact;
};

ScanTuning scan_tuning(const Context& context, const ElementType& type);

}  // namespace clkit::detail
