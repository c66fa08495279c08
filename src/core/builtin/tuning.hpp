// Choosing a kernel's shape: the one that `clkit tune` found for this device, or else the default.
#pragma once

#include <clkit/core/context.hpp>

#include "core/builtin/defaults/defaults.hpp"
#include "core/runtime/tuning_state.hpp"

#include <cstddef>
#include <string>

namespace clkit::detail {

bool can_run_group(const Device& device, const GroupNeeds& needs);

/// The largest one-dimensional group, up to `wanted`, that the device can run.
std::size_t row_group_size(const Device& device, std::size_t wanted);

/// The candidate that the context's tuning names, if `can_run` accepts it, and otherwise the standard shape.
template <class Shape, class Predicate>
Shape tuned(const Context& context, const Tunable<Shape>& tunable, const Predicate& can_run) {
    const Tuning& tuning = tuning_of(context);
    if (tuning.listener && !tunable.setting.empty()) {
        Setting setting{std::string{tunable.setting}, tunable.standard.stored(), {}};
        for (const Shape& candidate : tunable.candidates) {
            if (candidate.stored() != setting.standard && can_run(candidate)) {
                setting.alternatives.push_back(candidate.stored());
            }
        }
        tuning.listener(setting);
    }
    if (const auto stored = tuning.values.find(tunable.setting); stored != tuning.values.end()) {
        for (const Shape& candidate : tunable.candidates) {
            if (candidate.stored() == stored->second && can_run(candidate)) {
                return candidate;
            }
        }
    }
    return tunable.standard;
}

/// For a kernel that needs no local memory, or takes what there is.
template <class Shape>
Shape tuned(const Context& context, const Tunable<Shape>& tunable) {
    return tuned(context, tunable,
                 [&](const Shape& candidate) { return can_run_group(context.device(), candidate.group()); });
}

/// The same for a kernel that runs in groups of any size, whose standard group shrinks to fit the device.
template <class Shape>
Shape tuned_to_fit(const Context& context, Tunable<Shape> tunable) {
    tunable.standard.group_size = row_group_size(context.device(), tunable.standard.group_size);
    return tuned(context, tunable);
}

}  // namespace clkit::detail
