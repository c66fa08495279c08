// The neighbourhood filters as steps.
#include <clkit/image/blur.hpp>
#include <clkit/image/morphology.hpp>
#include <clkit/image/pixel_chain.hpp>

#include "image/chain/step.hpp"
#include "image/filter/box.hpp"
#include "image/filter/gaussian.hpp"
#include "image/filter/gaussian_weights.hpp"
#include "image/filter/parameters.hpp"
#include "image/filter/window.hpp"

#include <algorithm>
#include <cmath>

namespace clkit {
namespace {

using namespace detail;

/// No tile has room for a wider window.
constexpr std::size_t max_tiled_radius = 128;

// For one pixel, in taps.
constexpr double sweep_cost = 2;
constexpr double finish_cost = 12;
constexpr double sobel_cost = 20;
constexpr double median3_cost = 30;
constexpr double median5_cost = 100;
/// What a box of any radius takes by itself.
constexpr double flat_box_cost = 60;

/// For a filter that keeps the image's size, which is filled in once it is known.
PixelChain& add_filter(PixelChain& chain, const std::optional<Footprint>& footprint, Operation filter) {
    filter.footprint = footprint;
    ImageStep step = [kept = std::move(filter)](const Context& /*context*/, const Dimensions& size) {
        std::vector<Operation> sized{kept};
        sized[0].size = size;
        for (Stage& stage : sized[0].stages) {
            stage.size = size;
        }
        return sized;
    };
    return ChainStep{std::move(step)}.add_to(chain);
}

Stage weighing(Stage::Kind kind, std::vector<float> weights, const Dimensions& radius, const Finish& finish) {
    const bool finishes = finish.mode != Finish::Mode::none && kind != Stage::Kind::across;
    const double cost = static_cast<double>(weights.size()) + sweep_cost + (finishes ? finish_cost : 0);
    return {.kind = kind,
            .cost = cost,
            .radius = radius,
            .weights = std::make_shared<const DeviceTable>(std::move(weights)),
            .finish = finish};
}

std::vector<Stage> separable_stages(const std::vector<float>& along_x, const std::vector<float>& along_y,
                                    Border border, const Finish& finish = {},
                                    Combine combine = Combine::sum) {
    if (std::max(along_x.size(), along_y.size()) / 2 > max_tiled_radius) {
        return {};
    }
    std::vector stages{weighing(Stage::Kind::across, along_x, {along_x.size() / 2, 0}, finish),
                       weighing(Stage::Kind::down, along_y, {0, along_y.size() / 2}, finish)};
    stages[0].border = border;
    stages[0].combine = stages[1].combine = combine;
    // Equal weights need only one table on the device.
    if (along_x == along_y) {
        stages[1].weights = stages[0].weights;
    }
    return stages;
}

std::vector<Stage> gaussian_stages(float sigma, Border border, const Finish& finish = {}) {
    if (sigma >= min_coarse_sigma) {
        return {};
    }
    const std::vector<float> weights = gaussian_weights(GaussianShape{sigma}, ImageBuffer::max_side, border);
    return separable_stages(weights, weights, border, finish);
}

/// None for a blur on a coarse grid, whose cells depend on the image's height.
std::optional<Footprint> gaussian_footprint(float sigma, Border border) {
    if (sigma >= min_coarse_sigma) {
        return std::nullopt;
    }
    return Footprint{border, static_cast<std::size_t>(GaussianShape{sigma}.cut)};
}

using BoxFunction = void (*)(const ImageBuffer&, ImageBuffer&, Radius, Border);

PixelChain& add_box(PixelChain& chain, std::string_view name, BoxFunction function, Radius radius,
                    Border border, Combine combine) {
    check_radius(name, radius);
    Operation box{
        .name = name,
        .alone = [=](const ImageBuffer& from, ImageBuffer& to) { function(from, to, radius, border); },
        .alone_cost = std::min(2.0 * radius.x + 2.0 * radius.y, flat_box_cost)};
    if (static_cast<std::size_t>(std::max(radius.x, radius.y)) <= max_tiled_radius) {
        // A window of one pixel copies it, where a minimum would ignore a NaN.
        const bool is_copy = radius.x == 0 && radius.y == 0;
        box.stages = separable_stages(equal_weights(radius.x), equal_weights(radius.y), border, {},
                                      is_copy ? Combine::sum : combine);
    }
    return add_filter(chain, Footprint{border, static_cast<std::size_t>(radius.y)}, std::move(box));
}

/// Weights that are filtered into alpha leave it at 1 only if they sum to that.
bool keeps_alpha_at_one(const Finish& convolution) {
    constexpr float rounding = 1e-6F;
    return convolution.mode == Finish::Mode::keep_alpha ||
           std::abs(convolution.parameters.s[0] - 1) <= rounding;
}

}  // namespace

PixelChain& PixelChain::gaussian_blur(float sigma, Border border) {
    check_sigma(sigma);
    const auto alone = [=](const ImageBuffer& from, ImageBuffer& to) {
        clkit::gaussian_blur(from, to, sigma, border);
    };
    return add_filter(*this, gaussian_footprint(sigma, border),
                      {.name = "gaussian_blur", .alone = alone, .stages = gaussian_stages(sigma, border)});
}

PixelChain& PixelChain::box_blur(Radius radius, Border border) {
    return add_box(*this, "box_blur", clkit::box_blur, radius, border, Combine::sum);
}

PixelChain& PixelChain::erode(Radius radius, Border border) {
    return add_box(*this, "erode", clkit::erode, radius, border, Combine::minimum);
}

PixelChain& PixelChain::dilate(Radius radius, Border border) {
    return add_box(*this, "dilate", clkit::dilate, radius, border, Combine::maximum);
}

PixelChain& PixelChain::convolve(const WeightMatrix& weights, Border border, ConvolveAlpha alpha) {
    check_weights(weights);
    const Finish finish = Finish::of_convolution(alpha, {weights.values()});
    Stage stage = weighing(Stage::Kind::convolve, by_columns(weights),
                           {weights.width() / 2, weights.height() / 2}, finish);
    stage.border = border;
    const auto alone = [=](const ImageBuffer& from, ImageBuffer& to) {
        clkit::convolve(from, to, weights, border, alpha);
    };
    Operation convolution{.name = "convolve", .alone = alone, .keeps_opaque = keeps_alpha_at_one(finish)};
    // A stage adds all taps to one sum, whose rounding error grows with their number.
    constexpr std::size_t max_tiled_taps = 1024;
    if (weights.values().size() <= max_tiled_taps) {
        convolution.stages = {stage};
    }
    return add_filter(*this, Footprint{border, weights.height() / 2}, std::move(convolution));
}

PixelChain& PixelChain::convolve_separable(const std::vector<float>& along_x,
                                           const std::vector<float>& along_y, Border border,
                                           ConvolveAlpha alpha) {
    check_weights(along_x, along_y);
    const Finish finish = Finish::of_convolution(alpha, {along_x, along_y});
    const auto alone = [=](const ImageBuffer& from, ImageBuffer& to) {
        clkit::convolve_separable(from, to, along_x, along_y, border, alpha);
    };
    return add_filter(*this, Footprint{border, along_y.size() / 2},
                      {.name = "convolve_separable",
                       .alone = alone,
                       .stages = separable_stages(along_x, along_y, border, finish),
                       .keeps_opaque = keeps_alpha_at_one(finish)});
}

PixelChain& PixelChain::unsharp_mask(const UnsharpOptions& options, Border border) {
    check_options(options);
    const auto alone = [=](const ImageBuffer& from, ImageBuffer& to) {
        clkit::unsharp_mask(from, to, options, border);
    };
    return add_filter(*this, gaussian_footprint(options.sigma, border),
                      {.name = "unsharp_mask",
                       .alone = alone,
                       .stages = gaussian_stages(options.sigma, border, Finish::sharpen(options))});
}

PixelChain& PixelChain::sobel(Border border) {
    const Stage stage{.kind = Stage::Kind::sobel, .cost = sobel_cost, .border = border, .radius = {1, 1}};
    const auto alone = [=](const ImageBuffer& from, ImageBuffer& to) { clkit::sobel(from, to, border); };
    return add_filter(*this, Footprint{border, 1}, {.name = "sobel", .alone = alone, .stages = {stage}});
}

PixelChain& PixelChain::median_filter(int radius, Border border) {
    check_median_radius(radius);
    const auto reach = static_cast<std::size_t>(radius);
    const Stage stage{.kind = radius == 0   ? Stage::Kind::copy
                              : radius == 1 ? Stage::Kind::median3
                                            : Stage::Kind::median5,
                      .cost = radius == 0   ? sweep_cost
                              : radius == 1 ? median3_cost
                                            : median5_cost,
                      .border = border,
                      .radius = {reach, reach}};
    const auto alone = [=](const ImageBuffer& from, ImageBuffer& to) {
        clkit::median_filter(from, to, radius, border);
    };
    return add_filter(*this, Footprint{border, reach},
                      {.name = "median_filter", .alone = alone, .stages = {stage}});
}

/// Its arithmetic takes several times as long as a trip through memory, so a halo would never pay.
PixelChain& PixelChain::bilateral_filter(const BilateralOptions& options, Border border) {
    check_options(options);
    const auto alone = [=](const ImageBuffer& from, ImageBuffer& to) {
        clkit::bilateral_filter(from, to, options, border);
    };
    return add_filter(*this, Footprint{border, static_cast<std::size_t>(bilateral_radius(options))},
                      {.name = "bilateral_filter", .alone = alone});
}

}  // namespace clkit
