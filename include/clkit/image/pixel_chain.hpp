/// @file
/// Per-pixel steps that run as one kernel.
#pragma once

#include <clkit/image/image_buffer.hpp>

#include <array>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit {

/// An 18% gray card in linear light, which looks halfway between black and white.
inline constexpr float middle_gray = 0.18F;

/// For each new channel, the weights of the straight red, green, blue and alpha, and then a constant.
struct ColorMatrix {
    std::array<float, 5> r{1, 0, 0, 0, 0};
    std::array<float, 5> g{0, 1, 0, 0, 0};
    std::array<float, 5> b{0, 0, 1, 0, 0};
    std::array<float, 5> a{0, 0, 0, 1, 0};
};

/// The values of red, green and blue that become 0, and those that become 1.
struct Levels {
    std::array<float, 3> black{0, 0, 0};
    std::array<float, 3> white{1, 1, 1};
};

enum class ToneCurve {
    reinhard,  ///< `c / (1 + c)`
    aces,      ///< Narkowicz's fit to the ACES film curve, which has more contrast.
};

/// A float that an expression uses by name.
struct NamedValue {
    std::string name;
    float value = 0;
};

namespace detail {

struct PixelStep {
    /// The name of a built-in step, or a user's expression.
    std::string text;
    bool is_expression = false;
    std::vector<NamedValue> parameters;
};

}  // namespace detail

/// A list of steps that compiles into one kernel and makes one pass over an image. A context builds that
/// kernel once for each sequence of steps, whatever their parameters.
///
/// Steps act on straight colour in linear light, and keep alpha unless they say otherwise. Each function adds
/// one and returns the chain, or throws an ArgumentError for a parameter that is not finite or out of range.
class PixelChain {
public:
    /// Rec. 709 luminance.
    PixelChain& grayscale();
    /// `1 - c`
    PixelChain& invert();
    /// `c * 2^stops`
    PixelChain& exposure(float stops);
    /// `pivot * (c / pivot)^factor`, for a factor of 0 or more. Black and negative values stay.
    PixelChain& contrast(float factor, float pivot = middle_gray);
    /// Scales the distance from the gray of the same luminance: 0 is gray, and 1 changes nothing.
    PixelChain& saturation(float factor);
    /// The new alpha is clamped to [0, 1].
    PixelChain& color_matrix(const ColorMatrix& matrix);
    /// White where the luminance is above `level`, and black elsewhere.
    PixelChain& threshold(float level);
    /// Compresses each channel to 1 or less. A negative one keeps its ratio to the largest.
    PixelChain& tone_map(ToneCurve curve = ToneCurve::reinhard);
    /// `(c - black) / (white - black)`
    PixelChain& levels(const Levels& range);

    /// An OpenCL C expression for the new straight colour: a `float3` or a `float`, or a `float4` to set
    /// alpha too. It sees `rgb`, `rgba`, `r`, `g`, `b`, `a`, the ints `x`, `y`, `width` and `height`, and
    /// `parameters`.
    PixelChain& expression(std::string_view text, std::span<const NamedValue> parameters = {});
    PixelChain& expression(std::string_view text, std::initializer_list<NamedValue> parameters) {
        return expression(text, std::span{parameters});
    }

    /// Changes a parameter in every expression that has it. @throws ArgumentError if none has.
    PixelChain& set(std::string_view name, float value);

    [[nodiscard]] bool empty() const noexcept { return steps_.empty(); }

    /// Does not wait. Threads may apply one chain at once.
    /// @throws BuildError that shows the expressions if one does not compile.
    [[nodiscard]] ImageBuffer apply(const ImageBuffer& source) const;
    /// The same into an image of the same size, which may be `source`.
    void apply(const ImageBuffer& source, ImageBuffer& destination) const;

private:
    PixelChain& add(std::string_view step, std::vector<NamedValue> parameters = {});

    std::vector<detail::PixelStep> steps_;
};

}  // namespace clkit
