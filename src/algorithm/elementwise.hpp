// The tile of kernels whose work-items share nothing.
#pragma once

#include "core/builtin/tuning.hpp"
#include "core/runtime/context_capabilities.hpp"

namespace clkit::detail {

/// A GPU fills its memory bus only with several loads in flight for each work-item. A CPU's compiler makes
/// vectors of neighbouring work-items instead.
inline TileShape elementwise_tile(const Context& context) {
    constexpr std::size_t loads_in_flight = 4;
    return {row_group_size(context.device(), defaults(context).copy.copy.standard.group_size),
            capabilities(context).serial_groups ? 1 : loads_in_flight};
}

}  // namespace clkit::detail
