/// @file
/// Filters and colour steps that run together, from a frame of any format to another.
#pragma once

#include <clkit/image/chain_plan.hpp>
#include <clkit/image/color_lut.hpp>
#include <clkit/image/color_options.hpp>
#include <clkit/image/convolution.hpp>
#include <clkit/image/denoise.hpp>
#include <clkit/image/edges.hpp>
#include <clkit/image/frame.hpp>
#include <clkit/image/geometry.hpp>
#include <clkit/image/image_buffer.hpp>
#include <clkit/image/image_file.hpp>
#include <clkit/image/measurement.hpp>
#include <clkit/image/radius.hpp>

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit {

namespace detail {
struct ChainStep;
}

/// A list of steps that compiles into as few kernels as pays. Its result is that of the functions of the same
/// names, one after the other, within rounding. Numbers are the kernels' arguments, so a new value
/// needs no build unless it changes the kind of work.
///
/// Each function adds a step and returns the chain, or throws the ArgumentError that its namesake would. A
/// chain keeps the images that it is given alive, and reads them when it is applied.
class PixelChain {
public:
    /// @name Colour
    /// These act on straight colour in linear light, and keep alpha unless they say otherwise.
    /// @{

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
    /// Looks each colour up. `curve` is how the table's input and output relate to light.
    PixelChain& apply_lut(const ColorLut& lut, TransferCurve curve = TransferCurve::srgb);
    /// Lays `foreground` over the image, which changes its alpha too.
    PixelChain& composite_over(const ImageBuffer& foreground, const CompositeOptions& options = {});
    PixelChain& composite_over(const Frame& foreground, const CompositeOptions& options = {});

    /// The most images that one expression can take besides the chain's own.
    static constexpr std::size_t max_expression_images = 12;

    /// An OpenCL C expression for the new straight colour: a `float3` or a `float`, or a `float4` to set
    /// alpha too. It sees `rgb`, `rgba`, `r`, `g`, `b`, `a`, the ints `x`, `y`, `width` and `height`, and
    /// `parameters`. An image among those must have the same size, and is a `float4` like `rgba`.
    PixelChain& expression(std::string_view text, std::span<const NamedValue> parameters = {});
    PixelChain& expression(std::string_view text, std::initializer_list<NamedValue> parameters) {
        return expression(text, std::span{parameters});
    }

    /// Changes a parameter in every expression that has it.
    /// @throws ArgumentError if none has, or if a number would become an image or the reverse.
    PixelChain& set(std::string_view name, const ExpressionInput& value);

    /// @}
    /// @name Neighbourhoods
    /// @{

    PixelChain& gaussian_blur(float sigma, Border border = Border::clamp);
    PixelChain& box_blur(Radius radius, Border border = Border::clamp);
    PixelChain& convolve(const WeightMatrix& weights, Border border = Border::clamp,
                         ConvolveAlpha alpha = ConvolveAlpha::automatic);
    PixelChain& convolve_separable(const std::vector<float>& along_x, const std::vector<float>& along_y,
                                   Border border = Border::clamp,
                                   ConvolveAlpha alpha = ConvolveAlpha::automatic);
    PixelChain& unsharp_mask(const UnsharpOptions& options = {}, Border border = Border::clamp);
    PixelChain& sobel(Border border = Border::clamp);
    PixelChain& median_filter(int radius, Border border = Border::clamp);
    PixelChain& bilateral_filter(const BilateralOptions& options = {}, Border border = Border::clamp);
    PixelChain& erode(Radius radius, Border border = Border::clamp);
    PixelChain& dilate(Radius radius, Border border = Border::clamp);

    /// @}
    /// @name Geometry
    /// @{

    PixelChain& resize(detail::Count width, detail::Count height, Interpolation method = Interpolation::photo,
                       Border border = Border::clamp);
    PixelChain& resize_to_fit(detail::Count width, detail::Count height,
                              Interpolation method = Interpolation::photo, Border border = Border::clamp);
    PixelChain& resize_to_fill(detail::Count width, detail::Count height,
                               Interpolation method = Interpolation::photo, Border border = Border::clamp);
    PixelChain& crop(const Rect& rect);
    PixelChain& flip(Flip direction);
    PixelChain& rotate_quarter_turns(int turns);
    PixelChain& rotate(double degrees, Interpolation method = Interpolation::bilinear,
                       Border border = Border::zero);
    PixelChain& warp_affine(const Affine& transform, Interpolation method = Interpolation::bilinear,
                            Border border = Border::zero);
    /// The same into an image of another size.
    PixelChain& warp_affine(const Affine& transform, detail::Count width, detail::Count height,
                            Interpolation method = Interpolation::bilinear, Border border = Border::zero);
    PixelChain& warp_perspective(const Perspective& transform, Interpolation method = Interpolation::bilinear,
                                 Border border = Border::zero);
    /// The same into an image of another size.
    PixelChain& warp_perspective(const Perspective& transform, detail::Count width, detail::Count height,
                                 Interpolation method = Interpolation::bilinear,
                                 Border border = Border::zero);
    PixelChain& remap(const ImageBuffer& map, Interpolation method = Interpolation::bilinear,
                      Border border = Border::zero, MapUnits units = MapUnits::pixels);

    /// @}
    /// @name Measuring
    /// These see the whole image, so they end a pass and make apply() wait.
    /// @{

    PixelChain& auto_levels(const AutoLevelsOptions& options = {});
    /// This step and the next change nothing, and apply() returns what they measure.
    PixelChain& channel_statistics();
    PixelChain& histogram(const HistogramOptions& options = {});

    /// @}

    /// Adds a step as `clkit filter` spells it, such as "gaussian-blur:2:mirror". The files that it names are
    /// read when they are first needed, and the images among them with `options`.
    /// @throws ArgumentError that quotes the step and shows its usage.
    PixelChain& step(std::string_view text, const LoadOptions& options = {});
    /// Every step that step() knows, with its parameters.
    [[nodiscard]] static std::string steps_help();

    [[nodiscard]] bool empty() const noexcept { return steps_.empty(); }
    /// Whether any step is one that only measures, and whether any other is there.
    [[nodiscard]] bool measures() const;
    [[nodiscard]] bool changes_pixels() const;
    /// Those that the texts given to step() name.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

    /// Reads those files and compiles the expressions, so that a mistake shows before the first image does.
    void check(const Context& context) const;

    /// What apply() would do to make an ImageBuffer, and the size of that. It builds and runs no kernel of
    /// its own.
    [[nodiscard]] ChainPlan plan(const Frame& source) const;
    [[nodiscard]] ChainPlan plan(const Frame& source, const Frame& destination) const;

    /// Does not wait, unless a step measures or has yet to read its file. Threads may apply one chain at
    /// once.
    /// @throws BuildError that shows the expressions if one does not compile.
    [[nodiscard]] ImageBuffer apply(const ImageBuffer& source) const;
    [[nodiscard]] ImageBuffer apply(const Frame& source) const;
    /// The same into an image of the result's size, or into `source`, which then takes that size. Returns
    /// what was measured, in the order of the steps.
    std::vector<Measurement> apply(const ImageBuffer& source, ImageBuffer& destination) const;
    std::vector<Measurement> apply(const Frame& source, ImageBuffer& destination) const;
    /// The two may overlap. The padding of `destination` is left as it is.
    std::vector<Measurement> apply(const Frame& source, const Frame& destination) const;

private:
    friend detail::ChainStep;

    std::vector<std::shared_ptr<const detail::ChainStep>> steps_;
};

}  // namespace clkit
