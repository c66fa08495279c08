// The host's side of kernels/image/filter/finish.cl.
#pragma once

#include <clkit/detail/opencl.hpp>

namespace clkit::detail {

struct Finish {
    enum class Mode { none, keep_alpha, sharpen };

    Mode mode = Mode::none;
    cl_float2 parameters{};

    static Finish keep_alpha(float sum_of_weights) { return {Mode::keep_alpha, {{sum_of_weights, 0}}}; }
    static Finish sharpen(float amount, float threshold) { return {Mode::sharpen, {{amount, threshold}}}; }
};

}  // namespace clkit::detail
