// Checking the parameters of the colour and measuring steps, and putting them as kernels/image/color takes
// them.
#include <clkit/image/pixel_chain.hpp>

#include "core/support/text.hpp"
#include "image/chain/pass_program.hpp"
#include "image/chain/step.hpp"
#include "image/color/statistics.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace clkit {
namespace {

using namespace detail;

/// 2 to the power of more is not a normal float.
constexpr float max_stops = 126;

/// For a step with divisions or powers, or another read of memory.
constexpr double dear_step_cost = 15;

void require(bool is_met, std::string_view function, std::string_view name, std::string_view condition,
             float value) {
    if (!is_met || !std::isfinite(value)) {
        throw ArgumentError{fmt::format("{}: '{}' must be {}, but is {}", function, name, condition, value)};
    }
}

float finite(std::string_view function, std::string_view name, float value) {
    require(true, function, name, "finite", value);
    return value;
}

void check_names(std::span<const std::string_view> names) {
    for (const std::string_view& name : names) {
        const auto refuse = [&](std::string_view reason) {
            throw ArgumentError{fmt::format("expression: the parameter name '{}' {}", name, reason)};
        };
        if (!is_identifier(name)) {
            refuse("is not an identifier");
        }
        if (name.starts_with("clkit_") ||
            std::ranges::count(expression_variables, name, &ExpressionVariable::name) != 0) {
            refuse("is taken by clkit. Choose another");
        }
        if (std::count(names.data(), &name, name) != 0) {
            refuse("is given twice");
        }
    }
}

std::vector<std::string_view> parameter_names(const ColorStep& step) {
    std::vector<std::string_view> names{step.number_names.begin(), step.number_names.end()};
    if (!step.expression.empty()) {
        std::ranges::transform(step.layers, std::back_inserter(names),
                               [](const NamedLayer& layer) { return std::string_view{layer.name}; });
    }
    return names;
}

/// `step` has a parameter of this name.
ColorStep with_parameter(ColorStep step, std::string_view name, const ExpressionInput& value) {
    const auto number = std::ranges::find(step.number_names, name);
    const bool is_number = number != step.number_names.end();
    if (is_number != std::holds_alternative<float>(value)) {
        throw ArgumentError{
            fmt::format("PixelChain::set: '{}' is {}", name,
                        is_number ? "a number, and not an image" : "an image, and not a number")};
    }
    if (is_number) {
        step.numbers[number - step.number_names.begin()] =
            finite("PixelChain::set", name, std::get<float>(value));
    } else {
        std::ranges::find(step.layers, name, &NamedLayer::name)->source =
            given_layer({std::get<Frame>(value)});
    }
    return step;
}

PixelChain& add_color_step(PixelChain& chain, ColorStep step) {
    return ChainStep{std::move(step)}.add_to(chain);
}

}  // namespace

LayerSource detail::given_layer(Layer layer) {
    return [kept = std::move(layer)](const Context& /*context*/) { return kept; };
}

ColorStep detail::lut_step(std::shared_ptr<const DeviceTable> table, TransferCurve curve) {
    return {.name = "apply_lut",
            .numbers = {curve == TransferCurve::linear ? 0.0F : 1.0F},
            .cost = 2 * dear_step_cost,
            .keeps_gray = false,
            .table = std::move(table)};
}

ColorStep detail::composite_step(LayerSource foreground, const CompositeOptions& options) {
    require(options.opacity >= 0 && options.opacity <= 1, "composite_over", "opacity", "from 0 to 1",
            options.opacity);
    // Further out, the foreground is outside any image all the same, and differences would overflow.
    const auto within_reach = [](int position) {
        constexpr int reach = ImageBuffer::max_side;
        return std::clamp(position, -reach, reach);
    };
    return {.name = "composite_over",
            .numbers = {options.opacity},
            .cost = dear_step_cost,
            .keeps_gray = false,
            .layers = {{"foreground", std::move(foreground)}},
            .layer_corner = cl_int2{{within_reach(options.x), within_reach(options.y)}}};
}

ColorStep detail::expression_step(std::string_view text, std::span<const NamedValue> parameters,
                                  std::vector<NamedLayer> layers) {
    if (trimmed(text).empty()) {
        throw ArgumentError{"expression: the text is empty"};
    }
    ColorStep step{.name = "expression",
                   .cost = dear_step_cost,
                   .keeps_gray = false,
                   .keeps_opaque = false,
                   .layers = std::move(layers),
                   .expression = std::string{text}};
    for (const auto& [name, value] : parameters) {
        if (const float* number = std::get_if<float>(&value)) {
            step.numbers.push_back(finite("expression", name, *number));
            step.number_names.push_back(name);
        } else {
            step.layers.push_back({name, given_layer({std::get<Frame>(value)})});
        }
    }
    check_names(parameter_names(step));
    if (step.layers.size() > PixelChain::max_expression_images) {
        throw ArgumentError{fmt::format("expression: it can take {} more images, but is given {}",
                                        PixelChain::max_expression_images, step.layers.size())};
    }
    return step;
}

PixelChain& PixelChain::grayscale() {
    return add_color_step(*this, {"grayscale"});
}

PixelChain& PixelChain::invert() {
    return add_color_step(*this, {"invert"});
}

PixelChain& PixelChain::exposure(float stops) {
    require(std::abs(stops) <= max_stops, "exposure", "stops", "from -126 to 126", stops);
    return add_color_step(*this, {"exposure", {std::exp2(stops)}});
}

PixelChain& PixelChain::contrast(float factor, float pivot) {
    require(factor >= 0, "contrast", "factor", "finite and 0 or more", factor);
    require(pivot > 0, "contrast", "pivot", "finite and above 0", pivot);
    return add_color_step(*this, {"contrast", {factor, std::log2(pivot)}, dear_step_cost});
}

PixelChain& PixelChain::saturation(float factor) {
    return add_color_step(*this, {"saturation", {finite("saturation", "factor", factor)}});
}

PixelChain& PixelChain::color_matrix(const ColorMatrix& matrix) {
    ColorStep step{.name = "color_matrix",
                   .cost = dear_step_cost,
                   .keeps_gray = false,
                   .keeps_opaque = matrix.a == ColorMatrix{}.a};
    for (const std::array<float, 5>& row : {matrix.r, matrix.g, matrix.b, matrix.a}) {
        for (const float entry : row) {
            step.numbers.push_back(finite("color_matrix", "matrix", entry));
        }
    }
    return add_color_step(*this, std::move(step));
}

PixelChain& PixelChain::threshold(float level) {
    return add_color_step(*this, {"threshold", {finite("threshold", "level", level)}});
}

PixelChain& PixelChain::tone_map(ToneCurve curve) {
    return add_color_step(*this, {"tone_map", {curve == ToneCurve::aces ? 1.0F : 0.0F}, dear_step_cost});
}

PixelChain& PixelChain::levels(const Levels& range) {
    ColorStep step{"levels"};
    for (std::size_t channel = 0; channel < range.black.size(); ++channel) {
        const float black = finite("levels", "black", range.black[channel]);
        const float white = finite("levels", "white", range.white[channel]);
        const auto gain = static_cast<float>(1 / (double{white} - black));
        require(std::isfinite(gain), "levels", "white", "different from 'black'", white);
        step.numbers.insert(step.numbers.end(), {black, gain});
        step.keeps_gray = step.keeps_gray && black == range.black[0] && white == range.white[0];
    }
    return add_color_step(*this, std::move(step));
}

PixelChain& PixelChain::apply_lut(const ColorLut& lut, TransferCurve curve) {
    return add_color_step(*this, lut_step(Internals::state(lut), curve));
}

PixelChain& PixelChain::composite_over(const ImageBuffer& foreground, const CompositeOptions& options) {
    return add_color_step(*this,
                          composite_step(given_layer({foreground, provenance_of(foreground)}), options));
}

PixelChain& PixelChain::composite_over(const Frame& foreground, const CompositeOptions& options) {
    return add_color_step(*this, composite_step(given_layer({foreground}), options));
}

PixelChain& PixelChain::expression(std::string_view text, std::span<const NamedValue> parameters) {
    return add_color_step(*this, expression_step(text, parameters));
}

PixelChain& PixelChain::set(std::string_view name, const ExpressionInput& value) {
    std::vector<std::shared_ptr<const ChainStep>> changed = steps_;
    std::vector<std::string_view> names;
    for (std::shared_ptr<const ChainStep>& step : changed) {
        if (const auto* color = std::get_if<ColorStep>(&step->action)) {
            const std::vector<std::string_view> own = parameter_names(*color);
            names.insert(names.end(), own.begin(), own.end());
            if (std::ranges::count(own, name) != 0) {
                step = std::make_shared<const ChainStep>(
                    ChainStep{with_parameter(*color, name, value), step->files});
            }
        }
    }
    if (std::ranges::count(names, name) == 0) {
        throw ArgumentError{fmt::format("PixelChain::set: no expression has a parameter '{}'{}{}", name,
                                        names.empty() ? "" : ". There are: ", fmt::join(names, ", "))};
    }
    steps_ = std::move(changed);
    return *this;
}

PixelChain& PixelChain::auto_levels(const AutoLevelsOptions& options) {
    check_options(options);
    const ImageFunction alone = [=](const ImageBuffer& from, ImageBuffer& to) {
        clkit::auto_levels(from, to, options);
    };
    const ImageStep step = [=](const Context& /*context*/, const Dimensions& size) {
        return std::vector<Operation>{{"auto_levels", size, alone}};
    };
    return ChainStep{step}.add_to(*this);
}

PixelChain& PixelChain::channel_statistics() {
    return ChainStep{MeasuringStep{"channel_statistics", clkit::channel_statistics}}.add_to(*this);
}

PixelChain& PixelChain::histogram(const HistogramOptions& options) {
    check_options(options);
    const auto measure = [=](const ImageBuffer& image) { return clkit::histogram(image, options); };
    return ChainStep{MeasuringStep{"histogram", measure}}.add_to(*this);
}

}  // namespace clkit
