// The tiles of scans, reductions and compaction on one device.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/detail/element_type.hpp>

#include "core/builtin/defaults/shapes.hpp"

namespace clkit::detail {

TileShape scan_tile(const Context& context, const ElementType& type);
TileShape reduce_tile(const Context& context, const ElementType& type);
/// For both scans and reductions with a user's operator, or by key.
TileShape operator_tile(const Context& context, const ElementType& type);
TileShape compact_tile(const Context& context);

}  // namespace clkit::detail
