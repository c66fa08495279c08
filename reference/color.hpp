// Steps that change each pixel by itself, and compositing.
#pragma once

#include <clkit/image/color.hpp>

#include "reference/image.hpp"

namespace clkit::reference {

/// From straight colour to straight colour.
using Step = std::function<Color(const Color&)>;

double luminance(const Color& color);

/// Each has the name and the parameters of the library's step.
namespace steps {

Step exposure(double stops);
Step contrast(double factor, double pivot = middle_gray);
Step saturation(double factor);
Step invert();
Step threshold(double level);
Step tone_map(ToneCurve curve = ToneCurve::reinhard);
Step color_matrix(const ColorMatrix& matrix);

/// Tetrahedral interpolation in a cube over [0, 1], in which red changes fastest.
Step apply_lut(std::size_t side, const std::vector<ColorLut::Color>& entries,
               TransferCurve curve = TransferCurve::srgb);

/// Applies `curve` to red, green and blue.
Step on_each_color(const std::function<double(double)>& curve);

}  // namespace steps

Image stepped(const Image& image, const std::vector<Step>& chain);

Image composited(const Image& foreground, const Image& background, const CompositeOptions& options = {});

}  // namespace clkit::reference
