// The host's side of kernels/image/filter/window.cl.
#pragma once

#include "image/filter/finish.hpp"
#include "image/filter/strip.hpp"

#include <cstddef>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace clkit::detail {

/// Each selects its form of the kernel.
using WindowShape = std::variant<CpuTileShape, RunShape, StripShape>;

/// The form and shape that suit the device for a window of this radius.
WindowShape window_shape(const Context& context, std::size_t radius);
WindowShape median_shape(const Context& context, std::size_t radius);

struct WindowFilter {
    std::string_view file;
    std::size_t radius_x;
    std::size_t radius_y;
    std::span<const float> parameters;  ///< The floats of the file's `Parameters`.
    WindowShape shape;
    Finish::Mode finish = Finish::Mode::none;
};

/// One column after another, as the kernels for large windows take them.
std::vector<float> by_columns(const WeightMatrix& weights);

void filter_window(const FilterImages& images, const WindowFilter& filter, Border border);

}  // namespace clkit::detail
