/// @file
/// The parameters of colour functions and steps.
#pragma once

#include <clkit/image/frame.hpp>

#include <array>
#include <string>
#include <variant>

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

struct AutoLevelsOptions {
    /// The share of a channel's values that may end up below 0, and again above 1. Less than 0.5.
    float clip = 0.001F;
    /// Stretch each channel by itself, which removes a colour cast. Otherwise all are stretched alike.
    bool per_channel = false;
};

struct CompositeOptions {
    /// Where the foreground's top left corner lies on the background. What falls outside is left out.
    int x = 0;
    int y = 0;
    float opacity = 1;  ///< From 0 to 1.
};

/// A float, or an ImageBuffer or Frame, whose memory this keeps alive.
struct ExpressionInput : std::variant<float, Frame> {
    ExpressionInput(float number = 0) noexcept : variant{number} {}
    ExpressionInput(const Frame& frame) : variant{frame} {}
    ExpressionInput(const ImageBuffer& image) : variant{Frame{image}} {}
};

/// What an expression uses by name.
struct NamedValue {
    std::string name;
    ExpressionInput value;
};

}  // namespace clkit
