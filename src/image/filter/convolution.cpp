#include <clkit/image/convolution.hpp>

#include "core/builtin/tuning.hpp"
#include "core/runtime/upload.hpp"
#include "image/filter/parameters.hpp"
#include "image/filter/separable.hpp"
#include "image/filter/window.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace clkit {
namespace {

using detail::FilterImages;
using detail::Finish;

/// Up to this radius, a convolution is unrolled, and its weights fit every device's limit on arguments.
constexpr std::size_t max_unrolled_radius = 7;

/// Returns whether the device has a shape for these weights.
bool convolve_unrolled(const FilterImages& images, const WeightMatrix& weights, Border border,
                       const Finish& finish) {
    const std::size_t radius_x = weights.width() / 2;
    const std::size_t radius_y = weights.height() / 2;
    const detail::WindowShape shape = detail::window_shape(images.context(), std::max(radius_x, radius_y));
    if (const auto* strips = std::get_if<detail::StripShape>(&shape);
        strips != nullptr && strips->is_none()) {
        return false;
    }
    std::vector<float> parameters{weights.values().begin(), weights.values().end()};
    parameters.insert(parameters.end(), {finish.parameters.s[0], finish.parameters.s[1]});
    detail::filter_window(
        images, {"image/filter/convolve.cl", radius_x, radius_y, parameters, shape, finish.mode}, border);
    return true;
}

void convolve_in_runs(const FilterImages& images, const WeightMatrix& weights, Border border,
                      const Finish& finish) {
    detail::RunShape shape = tuned(images.context(), detail::defaults(images.context()).window.large);
    const Kernel kernel = detail::fitted_kernel(shape, [&](const detail::RunShape& tried) {
        return detail::builtin_kernel(
            images.context(), "image/filter/convolve_runs.cl", "convolve_runs",
            tried.options(detail::border_options(border)).define("FINISH", static_cast<int>(finish.mode)));
    });
    kernel(
        images.with_taps_per_pixel(shape.covering(images.width(), images.height()), weights.values().size()),
        images.source, images.destination, images.size,
        detail::upload<float>(images.context(), detail::by_columns(weights)),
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
    detail::check_weights(weights);
    const Finish finish = Finish::of_convolution(alpha, {weights.values()});
    detail::run_filter("convolve", source, destination, [&](const FilterImages& images) {
        if (std::max(weights.width(), weights.height()) / 2 > max_unrolled_radius ||
            !convolve_unrolled(images, weights, border, finish)) {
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
    detail::check_weights(along_x, along_y);
    detail::run_filter("convolve_separable", source, destination, [&](const FilterImages& images) {
        detail::filter_separably(images, {along_x, along_y}, border,
                                 Finish::of_convolution(alpha, {along_x, along_y}));
    });
}

}  // namespace clkit
