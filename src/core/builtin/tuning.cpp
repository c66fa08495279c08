#include "core/builtin/tuning.hpp"

#include "core/driver/quirks.hpp"

#include <algorithm>
#include <iterator>

namespace clkit::detail {

Numbers tuned(const Context& context, std::string_view name, const Numbers& standard,
              std::initializer_list<Numbers> candidates, const std::function<bool(const Numbers&)>& can_run) {
    const Tuning& tuning = tuning_of(context);
    const auto stored = tuning.values.find(name);
    const bool is_usable = stored != tuning.values.end() &&
                           std::ranges::find(candidates, stored->second) != candidates.end() &&
                           can_run(stored->second);
    if (tuning.listener) {
        Setting setting{std::string{name}, standard, {}};
        std::ranges::copy_if(candidates, std::back_inserter(setting.alternatives),
                             [&](const Numbers& other) { return other != standard && can_run(other); });
        tuning.listener(setting);
    }
    return is_usable ? stored->second : standard;
}

bool can_run_group(const Device& device, const GroupNeeds& needs) {
    const DeviceLimits& limits = device.limits();
    return needs.columns <= limits.max_work_item_sizes[0] && needs.rows <= limits.max_work_item_sizes[1] &&
           needs.columns * needs.rows <= limits.max_work_group_size &&
           needs.local_bytes * (quirks::doubles_local_memory(device) ? 2 : 1) <= limits.local_memory_bytes;
}

std::size_t row_group_size(const Device& device, std::size_t wanted) {
    return std::min({wanted, device.limits().max_work_group_size, device.limits().max_work_item_sizes[0]});
}

}  // namespace clkit::detail
