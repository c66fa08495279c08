// The work on which `clkit tune` times and checks each setting.
#pragma once

#include <clkit/core/context.hpp>

#include "common/values.hpp"

#include <functional>
#include <string_view>
#include <vector>

namespace clkit::tool {

/// An operation whose operands are on the device.
struct Trial {
    /// Need not wait.
    std::function<void()> run;
    /// Spoils the last result, runs, and compares the whole new one with what the host worked out.
    std::function<bool()> is_right;
};

struct Workload {
    /// The name that the library passes to detail::tuned() when it does this work.
    std::string_view setting;
    /// For an image of this size, or a buffer of as many bytes.
    std::function<Trial(const Context&, Size)> prepare;
};

std::vector<Workload> buffer_workloads();
std::vector<Workload> image_workloads();

}  // namespace clkit::tool
