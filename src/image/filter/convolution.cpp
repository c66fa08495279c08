#include <clkit/image/convolution.hpp>

#include "core/builtin/tuning.hpp"
#include "core/runtime/upload.hpp"
#include "image/filter/separable.hpp"
#include "image/filter/window.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace clkit {
namespace {

using detail::FilterImages;
using detail::Finish;

/// Up to this radius, a convolution is unrolled, and its weights fit every device's limit on arguments.
constexpr std::size_t max_unrolled_radius = 7;

/// How far from 1 the weights of a blur may sum, which allows for weights typed with a few digits.
constexpr double blur_tolerance = 1e-3;

void check_length(std::string_view what, std::size_t length, std::size_t limit) {
    if (length % 2 == 0) {
        throw ArgumentError{
            fmt::format("{} must be odd, so that one weight is in the middle, but is {}; add a 0 at one end",
                        what, length)};
    }
    if (length > limit) {
        throw ArgumentError{fmt::format("{} must be at most {}, but is {}", what, limit, length)};
    }
}

void check_finite(std::string_view what, std::span<const float> weights) {
    const auto bad = std::ranges::find_if(weights, [](float weight) { return !std::isfinite(weight); });
    if (bad != weights.end()) {
        throw ArgumentError{
            fmt::format("{} must be finite, but weight {} is {}", what, bad - weights.begin(), *bad)};
    }
}

/// For the weights that are the product of `factors`.
Finish finish_for(ConvolveAlpha alpha, std::initializer_list<std::span<const float>> factors) {
    double total = 1;
    bool mixes_signs = false;
    for (const std::span<const float> weights : factors) {
        total *= std::accumulate(weights.begin(), weights.end(), 0.0);
        mixes_signs = mixes_signs || (std::ranges::min(weights) < 0 && std::ranges::max(weights) > 0);
    }
    const bool is_blur = !mixes_signs && std::abs(total - 1) <= blur_tolerance;
    const bool filters_alpha = alpha == ConvolveAlpha::automatic ? is_blur : alpha == ConvolveAlpha::filter;
    return filters_alpha ? Finish{} : Finish::keep_alpha(static_cast<float>(total));
}

void convolve_unrolled(const FilterImages& images, const WeightMatrix& weights, Border border,
                       const Finish& finish) {
    std::vector<float> parameters{weights.values().begin(), weights.values().end()};
    parameters.insert(parameters.end(), {finish.parameters.s[0], finish.parameters.s[1]});
    const std::size_t radius_x = weights.width() / 2;
    const std::size_t radius_y = weights.height() / 2;
    const detail::WindowShape shape = detail::window_shape(images.context(), std::max(radius_x, radius_y));
    detail::filter_window(
        images, {"image/filter/convolve.cl", radius_x, radius_y, parameters, shape, finish.mode}, border);
}

void convolve_in_runs(const FilterImages& images, const WeightMatrix& weights, Border border,
                      const Finish& finish) {
    std::vector<float> columns;
    for (std::size_t x = 0; x < weights.width(); ++x) {
        for (std::size_t y = 0; y < weights.height(); ++y) {
            columns.push_back(weights.values()[y * weights.width() + x]);
        }
    }
    const detail::RunShape shape = tuned(images.context(), detail::defaults(images.context()).window.large);
    const Kernel kernel = detail::builtin_kernel(
        images.context(), "image/filter/convolve_runs.cl", "convolve_runs",
        shape.options(detail::border_options(border)).define("FINISH", static_cast<int>(finish.mode)));
    kernel(shape.covering(images.width(), images.height()), images.source, images.destination, images.size,
           detail::upload<float>(images.context(), columns),
           detail::int2(weights.width() / 2, weights.height() / 2), finish.parameters);
}

}  // namespace

WeightMatrix::WeightMatrix(std::initializer_list<std::initializer_list<float>> rows)
    : width_{std::empty(rows) ? 0 : rows.begin()->size()} {
    for (const std::initializer_list<float>& row : rows) {
        if (row.size() != width_) {
            throw ArgumentError{fmt::format("WeightMatrix: row 0 has {} weights, but row {} has {}", width_,
                                            &row - rows.begin(), row.size())};
        }
        values_.insert(values_.end(), row);
    }
}

WeightMatrix::WeightMatrix(detail::Count width, detail::Count height, std::vector<float> values)
    : width_{width}, values_{std::move(values)} {
    const std::size_t rows = height;
    if (this->height() != rows || width_ * rows != values_.size()) {
        throw ArgumentError{
            fmt::format("WeightMatrix: {} values do not make {}x{} weights", values_.size(), width_, rows)};
    }
}

ImageBuffer convolve(const ImageBuffer& source, const WeightMatrix& weights, Border border,
                     ConvolveAlpha alpha) {
    ImageBuffer destination = detail::allocate_like(source);
    convolve(source, destination, weights, border, alpha);
    return destination;
}

void convolve(const ImageBuffer& source, ImageBuffer& destination, const WeightMatrix& weights, Border border,
              ConvolveAlpha alpha) {
    check_length("convolve: the width of 'weights'", weights.width(), max_convolution_side);
    check_length("convolve: the height of 'weights'", weights.height(), max_convolution_side);
    check_finite("convolve: 'weights'", weights.values());
    const Finish finish = finish_for(alpha, {weights.values()});
    detail::run_filter("convolve", source, destination, [&](const FilterImages& images) {
        if (std::max(weights.width(), weights.height()) / 2 <= max_unrolled_radius) {
            convolve_unrolled(images, weights, border, finish);
        } else {
            convolve_in_runs(images, weights, border, finish);
        }
    });
}

ImageBuffer convolve_separable(const ImageBuffer& source, const std::vector<float>& along_x,
                               const std::vector<float>& along_y, Border border, ConvolveAlpha alpha) {
    ImageBuffer destination = detail::allocate_like(source);
    convolve_separable(source, destination, along_x, along_y, border, alpha);
    return destination;
}

void convolve_separable(const ImageBuffer& source, ImageBuffer& destination,
                        const std::vector<float>& along_x, const std::vector<float>& along_y, Border border,
                        ConvolveAlpha alpha) {
    check_length("convolve_separable: the length of 'along_x'", along_x.size(), max_separable_weights);
    check_length("convolve_separable: the length of 'along_y'", along_y.size(), max_separable_weights);
    check_finite("convolve_separable: 'along_x'", along_x);
    check_finite("convolve_separable: 'along_y'", along_y);
    detail::run_filter("convolve_separable", source, destination, [&](const FilterImages& images) {
        detail::filter_separably(images, {along_x, along_y}, border, finish_for(alpha, {along_x, along_y}));
    });
}

}  // namespace clkit
