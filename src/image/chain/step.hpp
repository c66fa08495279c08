// What a PixelChain holds, and what each step becomes once the image's size is known.
#pragma once

#include <clkit/image/pixel_chain.hpp>

#include "image/common/device_table.hpp"
#include "image/common/provenance.hpp"
#include "image/filter/separable.hpp"
#include "image/geometry/rearrange.hpp"
#include "image/geometry/resample.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace clkit::detail {

/// An image that a step reads besides the chain's own.
struct Layer {
    Frame frame;
    Provenance provenance{};

    [[nodiscard]] const Context& context() const noexcept { return frame.context(); }
    [[nodiscard]] Layer on(const Context& queue) const { return {frame.on(queue), provenance}; }
};

/// A layer from a file exists only once there is a context to load it into.
using LayerSource = std::function<Layer(const Context&)>;

LayerSource given_layer(Layer layer);

struct NamedLayer {
    std::string name;
    LayerSource source;
};

/// The costs of steps are for one pixel, in the time that one tap of a filter takes.
constexpr double cheap_step_cost = 3;

/// A step that changes each pixel by itself. Its function in kernels/image takes, in this order, what it has
/// of a table, a layer and numbers.
struct ColorStep {
    /// Without the prefix `clkit_`.
    std::string_view name;
    std::vector<float> numbers{};
    double cost = cheap_step_cost;
    bool keeps_gray = true;
    bool keeps_opaque = true;

    std::shared_ptr<const DeviceTable> table{};
    std::vector<NamedLayer> layers{};
    /// Where the layer of a composite lies. Other layers cover the image exactly.
    std::optional<cl_int2> layer_corner{};

    /// Empty for a built-in step.
    std::string expression{};
    std::vector<std::string> number_names{};
};

/// One sweep over a tile, by a function in kernels/image/chain.
struct Stage {
    enum class Kind {
        load,
        load_halved,
        across,
        down,
        convolve,
        median3,
        median5,
        sobel,
        copy,
        halve,
        resize_down,
        resize_across,
        rearrange,
        write_video,
    };

    Kind kind;
    /// Of the image that it makes.
    Dimensions size;
    double cost;
    /// What it sees beyond its input, unless it never looks there or the stage before it has seen to that.
    std::optional<Border> border{};
    /// Of its window.
    Dimensions radius{0, 0};
    std::shared_ptr<const DeviceTable> weights{};
    Combine combine = Combine::sum;
    /// Both halves of a separable filter have it, since the first must leave the centres for the second.
    Finish finish{};
    ResizeAxes axes{};
    /// A copy uses only its origin.
    Arrangement arrangement{};
    /// What is done to its pixels before they are kept or written.
    std::vector<const ColorStep*> steps{};

    [[nodiscard]] double total_cost() const noexcept {
        double total = cost;
        for (const ColorStep* step : steps) {
            total += step->cost;
        }
        return total;
    }

    [[nodiscard]] bool finishes() const noexcept { return finish.mode != Finish::Mode::none; }
};

using ImageFunction = std::function<void(const ImageBuffer& source, ImageBuffer& destination)>;

/// What a window or a resize reads of its source, which lets it work on strips.
struct Footprint {
    Border border;
    /// The rows above and below a window's centre.
    std::size_t radius = 0;
    std::optional<ResizeAxes> axes{};
};

/// A step that moves pixels or looks at their neighbours, on an image of a known size.
struct Operation {
    std::string_view name;
    /// Of its result.
    Dimensions size;
    /// The step's function, with kernels of its own. It throws if the step cannot be done at this size.
    ImageFunction alone;
    /// The same work on a tile, if it can be done there.
    std::vector<Stage> stages{};
    /// What `alone` costs for each pixel, if that is not what `stages` would without their halos.
    std::optional<double> alone_cost{};
    /// Whether alpha stays 1, apart from what a zero border does.
    bool keeps_opaque = true;
    bool transposes = false;
    /// Without one, `alone` needs the whole image.
    std::optional<Footprint> footprint{};
};

/// It may come to no operation, or to several.
using ImageStep = std::function<std::vector<Operation>(const Context& context, const Dimensions& size)>;

struct MeasuringStep {
    std::string_view name;
    std::function<Measurement(const ImageBuffer&)> measure;
};

struct ChainStep {
    std::variant<ColorStep, ImageStep, MeasuringStep> action;
    /// Those that its text names.
    std::vector<std::filesystem::path> files{};

    /// The way into a chain for the library's own code.
    PixelChain& add_to(PixelChain& chain) && {
        chain.steps_.push_back(std::make_shared<const ChainStep>(std::move(*this)));
        return chain;
    }

    static std::span<const std::shared_ptr<const ChainStep>> all_of(const PixelChain& chain) {
        return chain.steps_;
    }
};

using ChainSteps = std::span<const std::shared_ptr<const ChainStep>>;

// The steps that the text syntax makes from files, or from sizes in proportion.

ColorStep lut_step(std::shared_ptr<const DeviceTable> table, TransferCurve curve);
ColorStep composite_step(LayerSource foreground, const CompositeOptions& options);
ColorStep expression_step(std::string_view text, std::span<const NamedValue> parameters,
                          std::vector<NamedLayer> layers = {});
ImageStep remap_step(LayerSource map, Interpolation method, Border border, MapUnits units);
/// `factor_for` gives the scale for an image's size, which is never empty.
ImageStep scaling_step(std::function<double(const Dimensions&)> factor_for, Interpolation method,
                       Border border);

}  // namespace clkit::detail
