#include "core/builtin/tuning.hpp"

#include "core/driver/quirks.hpp"

#include <algorithm>

namespace clkit::detail {

bool can_run_group(const Device& device, const GroupNeeds& needs) {
    const DeviceLimits& limits = device.limits();
    return needs.columns <= limits.max_work_item_sizes[0] && needs.rows <= limits.max_work_item_sizes[1] &&
           needs.items() <= limits.max_work_group_size &&
           needs.local_bytes * (quirks::doubles_local_memory(device) ? 2 : 1) <= limits.local_memory_bytes;
}

std::size_t row_group_size(const Device& device, std::size_t wanted) {
    return std::min({wanted, device.limits().max_work_group_size, device.limits().max_work_item_sizes[0]});
}

}  // namespace clkit::detail
