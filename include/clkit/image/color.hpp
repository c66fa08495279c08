/// @file
/// The colour steps of a PixelChain as functions. None of these functions waits.
/// A `destination` has the size of `source`, and may be `source`.
#pragma once

#include <clkit/image/image_buffer.hpp>
#include <clkit/image/pixel_chain.hpp>

namespace clkit {

[[nodiscard]] ImageBuffer grayscale(const ImageBuffer& source);
void grayscale(const ImageBuffer& source, ImageBuffer& destination);

[[nodiscard]] ImageBuffer invert(const ImageBuffer& source);
void invert(const ImageBuffer& source, ImageBuffer& destination);

[[nodiscard]] ImageBuffer exposure(const ImageBuffer& source, float stops);
void exposure(const ImageBuffer& source, ImageBuffer& destination, float stops);

[[nodiscard]] ImageBuffer contrast(const ImageBuffer& source, float factor, float pivot = middle_gray);
void contrast(const ImageBuffer& source, ImageBuffer& destination, float factor, float pivot = middle_gray);

[[nodiscard]] ImageBuffer saturation(const ImageBuffer& source, float factor);
void saturation(const ImageBuffer& source, ImageBuffer& destination, float factor);

[[nodiscard]] ImageBuffer color_matrix(const ImageBuffer& source, const ColorMatrix& matrix);
void color_matrix(const ImageBuffer& source, ImageBuffer& destination, const ColorMatrix& matrix);

[[nodiscard]] ImageBuffer threshold(const ImageBuffer& source, float level);
void threshold(const ImageBuffer& source, ImageBuffer& destination, float level);

[[nodiscard]] ImageBuffer tone_map(const ImageBuffer& source, ToneCurve curve = ToneCurve::reinhard);
void tone_map(const ImageBuffer& source, ImageBuffer& destination, ToneCurve curve = ToneCurve::reinhard);

[[nodiscard]] ImageBuffer levels(const ImageBuffer& source, const Levels& range);
void levels(const ImageBuffer& source, ImageBuffer& destination, const Levels& range);

[[nodiscard]] ImageBuffer apply_lut(const ImageBuffer& source, const ColorLut& lut,
                                    TransferCurve curve = TransferCurve::srgb);
void apply_lut(const ImageBuffer& source, ImageBuffer& destination, const ColorLut& lut,
               TransferCurve curve = TransferCurve::srgb);

[[nodiscard]] ImageBuffer expression(const ImageBuffer& source, std::string_view text,
                                     const std::vector<NamedValue>& parameters = {});
/// `destination` may also be an image among `parameters`.
void expression(const ImageBuffer& source, ImageBuffer& destination, std::string_view text,
                const std::vector<NamedValue>& parameters = {});

/// Porter and Duff's "over". The foreground may have any size, and the result has the background's.
[[nodiscard]] ImageBuffer composite_over(const ImageBuffer& foreground, const ImageBuffer& background,
                                         const CompositeOptions& options = {});

/// The same into an image of the background's size, which may be either input.
void composite_over(const ImageBuffer& foreground, const ImageBuffer& background, ImageBuffer& destination,
                    const CompositeOptions& options = {});

}  // namespace clkit
