// The host's side of kernels/image/filter/finish.cl.
#pragma once

#include <clkit/detail/opencl.hpp>
#include <clkit/image/edges.hpp>

namespace clkit::detail {

struct Finish {
    enum class Mode { none, keep_alpha, sharpen_difference, sharpen_ratio };

    Mode mode = Mode::none;
    cl_float2 parameters{};

    static Finish keep_alpha(float sum_of_weights) { return {Mode::keep_alpha, {{sum_of_weights, 0}}}; }
    static Finish sharpen(const UnsharpOptions& options) {
        return {options.linear ? Mode::sharpen_difference : Mode::sharpen_ratio,
                {{options.amount, options.threshold}}};
    }
};

}  // namespace clkit::detail
