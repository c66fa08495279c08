// The colour steps of a PixelChain as functions.
#include <clkit/image/color.hpp>

#include "image/common/filter.hpp"

namespace clkit {

ImageBuffer grayscale(const ImageBuffer& source) {
    return PixelChain{}.grayscale().apply(source);
}

void grayscale(const ImageBuffer& source, ImageBuffer& destination) {
    PixelChain{}.grayscale().apply(source, destination);
}

ImageBuffer invert(const ImageBuffer& source) {
    return PixelChain{}.invert().apply(source);
}

void invert(const ImageBuffer& source, ImageBuffer& destination) {
    PixelChain{}.invert().apply(source, destination);
}

ImageBuffer exposure(const ImageBuffer& source, float stops) {
    return PixelChain{}.exposure(stops).apply(source);
}

void exposure(const ImageBuffer& source, ImageBuffer& destination, float stops) {
    PixelChain{}.exposure(stops).apply(source, destination);
}

ImageBuffer contrast(const ImageBuffer& source, float factor, float pivot) {
    return PixelChain{}.contrast(factor, pivot).apply(source);
}

void contrast(const ImageBuffer& source, ImageBuffer& destination, float factor, float pivot) {
    PixelChain{}.contrast(factor, pivot).apply(source, destination);
}

ImageBuffer saturation(const ImageBuffer& source, float factor) {
    return PixelChain{}.saturation(factor).apply(source);
}

void saturation(const ImageBuffer& source, ImageBuffer& destination, float factor) {
    PixelChain{}.saturation(factor).apply(source, destination);
}

ImageBuffer color_matrix(const ImageBuffer& source, const ColorMatrix& matrix) {
    return PixelChain{}.color_matrix(matrix).apply(source);
}

void color_matrix(const ImageBuffer& source, ImageBuffer& destination, const ColorMatrix& matrix) {
    PixelChain{}.color_matrix(matrix).apply(source, destination);
}

ImageBuffer threshold(const ImageBuffer& source, float level) {
    return PixelChain{}.threshold(level).apply(source);
}

void threshold(const ImageBuffer& source, ImageBuffer& destination, float level) {
    PixelChain{}.threshold(level).apply(source, destination);
}

ImageBuffer tone_map(const ImageBuffer& source, ToneCurve curve) {
    return PixelChain{}.tone_map(curve).apply(source);
}

void tone_map(const ImageBuffer& source, ImageBuffer& destination, ToneCurve curve) {
    PixelChain{}.tone_map(curve).apply(source, destination);
}

ImageBuffer levels(const ImageBuffer& source, const Levels& range) {
    return PixelChain{}.levels(range).apply(source);
}

void levels(const ImageBuffer& source, ImageBuffer& destination, const Levels& range) {
    PixelChain{}.levels(range).apply(source, destination);
}

ImageBuffer apply_lut(const ImageBuffer& source, const ColorLut& lut, TransferCurve curve) {
    return PixelChain{}.apply_lut(lut, curve).apply(source);
}

void apply_lut(const ImageBuffer& source, ImageBuffer& destination, const ColorLut& lut,
               TransferCurve curve) {
    PixelChain{}.apply_lut(lut, curve).apply(source, destination);
}

ImageBuffer expression(const ImageBuffer& source, std::string_view text,
                       const std::vector<NamedValue>& parameters) {
    return PixelChain{}.expression(text, parameters).apply(source);
}

void expression(const ImageBuffer& source, ImageBuffer& destination, std::string_view text,
                const std::vector<NamedValue>& parameters) {
    PixelChain{}.expression(text, parameters).apply(source, destination);
}

ImageBuffer composite_over(const ImageBuffer& foreground, const ImageBuffer& background,
                           const CompositeOptions& options) {
    ImageBuffer destination = detail::allocate_like(background);
    composite_over(foreground, background, destination, options);
    return destination;
}

void composite_over(const ImageBuffer& foreground, const ImageBuffer& background, ImageBuffer& destination,
                    const CompositeOptions& options) {
    using namespace detail;
    const OperandChecks require{"composite_over", destination.context()};
    require.same_size(image_operand("background", background), image_operand("destination", destination));
    require.readable(image_operand("background", background));
    PixelChain{}.composite_over(foreground, options).apply(background, destination);
}

}  // namespace clkit
