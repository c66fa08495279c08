// The host's side of kernels/image/filter/finish.cl.
#pragma once

#include <clkit/detail/opencl.hpp>
#include <clkit/image/convolution.hpp>
#include <clkit/image/edges.hpp>

namespace clkit::detail {

struct Finish {
    enum class Mode { none, keep_alpha, sharpen_difference, sharpen_ratio };

    Mode mode = Mode::none;
    cl_float2 parameters{};

    /// For the weights that are the product of `factors`. The first parameter is their sum.
    static Finish of_convolution(ConvolveAlpha alpha, std::initializer_list<std::span<const float>> factors);
    static Finish sharpen(const UnsharpOptions& options) {
        return {options.linear ? Mode::sharpen_difference : Mode::sharpen_ratio,
                {{options.amount, options.threshold}}};
    }
};

}  // namespace clkit::detail
