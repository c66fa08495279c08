// The kernels that scans and reductions share.
#pragma once

#include <clkit/algorithm/reduce.hpp>

#include "algorithm/elements.hpp"
#include "algorithm/scan/scan_shapes.hpp"

namespace clkit::detail {

/// The defines of kernels/algorithm/scan/element.cl and of `shape`.
BuildOptions element_defines(Reduction reduction, const ElementType& type, const TileShape& shape);

/// Reduces each tile of `input` to one element of `results`; an empty input counts as one tile. On a GPU
/// there may be fewer results, which then take the tiles in turn.
void reduce_tiles(Reduction reduction, const TileShape& shape, const Elements& input,
                  const Elements& results);

}  // namespace clkit::detail
