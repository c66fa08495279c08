// How a built-in algorithm asks for a setting that `clkit tune` may have measured on this device.
#pragma once

#include <clkit/core/context.hpp>

#include "core/runtime/tuning_state.hpp"

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// The stored value of the setting `name` if it is one of `candidates` and `can_run`, and otherwise
/// `standard`. Every candidate must give right results for any input, and for floats that are promised to
/// have the same bits on every run, the same bits. A setting whose numbers change their meaning needs a new
/// name. Each name has a workload in tools/tune and a row in docs/tuning.md.
Numbers tuned(const Context& context, std::string_view name, const Numbers& standard,
              std::initializer_list<Numbers> candidates, const std::function<bool(const Numbers&)>& can_run);

struct GroupNeeds {
    std::size_t columns;
    std::size_t rows = 1;
    std::size_t local_bytes = 0;
};

bool can_run_group(const Device& device, const GroupNeeds& needs);

/// The largest one-dimensional group, up to `wanted`, that the device can run.
std::size_t row_group_size(const Device& device, std::size_t wanted);

}  // namespace clkit::detail
