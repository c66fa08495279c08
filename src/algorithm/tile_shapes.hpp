// The tiles of the algorithms on one device, the sort aside.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/detail/element_type.hpp>

#include "core/builtin/defaults/shapes.hpp"

namespace clkit::detail {

TileShape scan_tile(const Context& context, const ElementType& type, std::size_t size);
TileShape reduce_tile(const Context& context, const ElementType& type);
/// For both scans and reductions with a user's operator.
TileShape operator_tile(const Context& context, const ElementType& type);
/// For work by key and by segment.
TileShape runs_tile(const Context& context, const ElementType& type, int max_registers = 0);
TileShape compact_tile(const Context& context);
TileShape merge_tile(const Context& context, const ElementType& key);
TileShape rank_tile(const Context& context);

}  // namespace clkit::detail
