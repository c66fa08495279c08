// Checking each step's parameters, and putting them as kernels/image/color/steps.cl takes them.
#include <clkit/image/pixel_chain.hpp>

#include "core/support/text.hpp"
#include "image/color/chain_kernel.hpp"
#include "image/common/filter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace clkit {
namespace {

using namespace detail;

/// 2 to the power of more is not a normal float.
constexpr float max_stops = 126;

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

void check_name(std::string_view name, std::span<const NamedValue> earlier) {
    const auto refuse = [&](std::string_view reason) {
        throw ArgumentError{fmt::format("expression: the parameter name '{}' {}", name, reason)};
    };
    if (name.empty() || (name[0] >= '0' && name[0] <= '9') ||
        !std::ranges::all_of(name, is_identifier_character)) {
        refuse("is not an identifier");
    }
    if (name.starts_with("clkit_") ||
        std::ranges::count(expression_variables, name, &ExpressionVariable::name) != 0) {
        refuse("is taken by clkit. Choose another");
    }
    if (std::ranges::count(earlier, name, &NamedValue::name) != 0) {
        refuse("is given twice");
    }
}

}  // namespace

PixelChain& PixelChain::add(std::string_view step, std::vector<NamedValue> parameters) {
    steps_.push_back({std::string{step}, false, std::move(parameters)});
    return *this;
}

PixelChain& PixelChain::grayscale() {
    return add("grayscale");
}

PixelChain& PixelChain::invert() {
    return add("invert");
}

PixelChain& PixelChain::exposure(float stops) {
    require(std::abs(stops) <= max_stops, "exposure", "stops", "from -126 to 126", stops);
    return add("exposure", {{"gain", std::exp2(stops)}});
}

PixelChain& PixelChain::contrast(float factor, float pivot) {
    require(factor >= 0, "contrast", "factor", "finite and 0 or more", factor);
    require(pivot > 0, "contrast", "pivot", "finite and above 0", pivot);
    return add("contrast", {{"factor", factor}, {"pivot_stops", std::log2(pivot)}});
}

PixelChain& PixelChain::saturation(float factor) {
    return add("saturation", {{"factor", finite("saturation", "factor", factor)}});
}

PixelChain& PixelChain::color_matrix(const ColorMatrix& matrix) {
    std::vector<NamedValue> entries;
    for (std::size_t column = 0; column < matrix.r.size(); ++column) {
        for (const float entry : {matrix.r[column], matrix.g[column], matrix.b[column], matrix.a[column]}) {
            entries.push_back({"entry", finite("color_matrix", "matrix", entry)});
        }
    }
    return add("color_matrix", std::move(entries));
}

PixelChain& PixelChain::threshold(float level) {
    return add("threshold", {{"level", finite("threshold", "level", level)}});
}

PixelChain& PixelChain::tone_map(ToneCurve curve) {
    return add("tone_map", {{"is_aces", curve == ToneCurve::aces ? 1.0F : 0.0F}});
}

PixelChain& PixelChain::levels(const Levels& range) {
    std::vector<NamedValue> parameters;
    for (std::size_t channel = 0; channel < range.black.size(); ++channel) {
        const float black = finite("levels", "black", range.black[channel]);
        const float white = finite("levels", "white", range.white[channel]);
        const auto gain = static_cast<float>(1 / (double{white} - black));
        require(std::isfinite(gain), "levels", "white", "different from 'black'", white);
        parameters.insert(parameters.end(), {{"black", black}, {"gain", gain}});
    }
    return add("levels", std::move(parameters));
}

PixelChain& PixelChain::expression(std::string_view text, std::span<const NamedValue> parameters) {
    if (trimmed(text).empty()) {
        throw ArgumentError{"expression: the text is empty"};
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        check_name(parameters[index].name, parameters.first(index));
        finite("expression", parameters[index].name, parameters[index].value);
    }
    steps_.push_back({std::string{text}, true, {parameters.begin(), parameters.end()}});
    return *this;
}

PixelChain& PixelChain::set(std::string_view name, float value) {
    finite("PixelChain::set", name, value);
    std::vector<std::string_view> names;
    for (PixelStep& step : steps_) {
        if (!step.is_expression) {
            continue;
        }
        for (NamedValue& parameter : step.parameters) {
            parameter.value = parameter.name == name ? value : parameter.value;
            names.emplace_back(parameter.name);
        }
    }
    if (std::ranges::count(names, name) == 0) {
        throw ArgumentError{fmt::format("PixelChain::set: no expression has a parameter '{}'{}{}", name,
                                        names.empty() ? "" : ". There are: ", fmt::join(names, ", "))};
    }
    return *this;
}

ImageBuffer PixelChain::apply(const ImageBuffer& source) const {
    ImageBuffer destination = allocate_like(source);
    apply(source, destination);
    return destination;
}

void PixelChain::apply(const ImageBuffer& source, ImageBuffer& destination) const {
    apply_steps(steps_, source, destination);
}

}  // namespace clkit
