// The tile of kernels whose work-items share nothing.
#pragma once

#include "core/builtin/tuning.hpp"
#include "core/runtime/context_capabilities.hpp"

namespace clkit::detail {

/// For kernels whose work-items each make one result, which a CPU's compiler makes vectors of.
inline std::size_t elementwise_group(const Context& context) {
    return row_group_size(context.device(), defaults(context).copy.copy.standard.group_size);
}

/// A GPU fills its memory bus only with several loads in flight for each work-item. A CPU takes long runs.
inline TileShape elementwise_tile(const Context& context) {
    constexpr std::size_t loads_in_flight = 4;
    constexpr TileShape serial{.group_size = 1, .items = 4096};
    return capabilities(context).serial_groups ? serial
                                               : TileShape{elementwise_group(context), loads_in_flight};
}

}  // namespace clkit::detail
