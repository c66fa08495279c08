// AVIF, through libavif.
#include "image/codec/heif_common.hpp"
#include "image/codec/optional_formats.hpp"
#include "image/codec/reader.hpp"

#include <avif/avif.h>
#include <fmt/format.h>

#include <cstring>
#include <thread>

namespace clkit::detail {
namespace {

using AvifDecoder = std::unique_ptr<avifDecoder, decltype(&avifDecoderDestroy)>;

void require_avif(avifResult result, const avifDecoder& decoder) {
    if (result == AVIF_RESULT_OUT_OF_MEMORY) {
        throw std::bad_alloc{};
    }
    if (result != AVIF_RESULT_OK) {
        throw Error{
            fmt::format("its AVIF data is cut short, damaged or not supported ({})",
                        decoder.diag.error[0] != '\0' ? decoder.diag.error : avifResultToString(result))};
    }
}

AvifDecoder parse_avif(std::string_view file) {
    AvifDecoder decoder{avifDecoderCreate(), avifDecoderDestroy};
    if (!decoder) {
        throw std::bad_alloc{};
    }
    decoder->strictFlags = AVIF_STRICT_DISABLED;
    decoder->imageDimensionLimit = 0;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(file.data());
    require_avif(avifDecoderSetIOMemory(decoder.get(), bytes, file.size()), *decoder);
    require_avif(avifDecoderParse(decoder.get()), *decoder);
    return decoder;
}

/// A clean aperture that makes no sense is ignored.
avifCropRect shown_part(const avifImage& image) {
    avifCropRect part{};
    avifDiagnostics ignored{};
    // The crop follows the conversion to RGB, so it need not keep to whole samples of chroma.
    const bool is_cropped = (image.transformFlags & AVIF_TRANSFORM_CLAP) != 0 &&
                            avifCropRectConvertCleanApertureBox(&part, &image.clap, image.width, image.height,
                                                                AVIF_PIXEL_FORMAT_YUV444, &ignored) != 0;
    return is_cropped ? part : avifCropRect{0, 0, image.width, image.height};
}

Orientation avif_orientation(const avifImage& image) {
    using enum Orientation;
    // By quarter turns to the left, and then by the mirror: none, top with bottom, and left with right.
    constexpr Orientation orientations[4][3]{{top_left, bottom_left, top_right},
                                             {left_bottom, left_top, right_bottom},
                                             {bottom_right, top_right, bottom_left},
                                             {right_top, right_bottom, left_top}};
    const auto [axis] = image.imir;  // The member's name depends on libavif's version.
    return orientations[(image.transformFlags & AVIF_TRANSFORM_IROT) != 0 ? image.irot.angle % 4 : 0]
                       [(image.transformFlags & AVIF_TRANSFORM_IMIR) != 0 ? 1 + axis % 2 : 0];
}

HostImage avif_to_rgb(const avifDecoder& decoder) {
    const avifImage& source = *decoder.image;
    HostImage image = HostImage::allocate(
        {source.width, source.height},
        {.type = source.depth > 8 ? SampleType::uint16 : SampleType::uint8,
         .order = channel_order(false, source.alphaPlane != nullptr),
         .alpha = source.alphaPremultiplied != 0 ? AlphaMode::premultiplied : AlphaMode::straight,
         .orientation = avif_orientation(source)});
    avifRGBImage rgb{};
    avifRGBImageSetDefaults(&rgb, &source);
    rgb.depth = source.depth > 8 ? 16 : 8;
    rgb.format = image.format.has_alpha() ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
    rgb.alphaPremultiplied = source.alphaPremultiplied;
    rgb.pixels = image.samples<std::uint8_t>().data();
    rgb.rowBytes = static_cast<std::uint32_t>(image.size.width * image.format.pixel_bytes());
    require_avif(avifImageYUVToRGB(&source, &rgb), decoder);
    return image;
}

void crop_in_place(HostImage& image, const avifCropRect& part) {
    const std::size_t pixel_bytes = image.format.pixel_bytes();
    char* samples = image.samples<char>().data();
    for (std::size_t y = 0; y < part.height; ++y) {
        std::memmove(samples + y * part.width * pixel_bytes,
                     samples + ((part.y + y) * image.size.width + part.x) * pixel_bytes,
                     part.width * pixel_bytes);
    }
    image.size = {part.width, part.height};
}

std::string_view text_of(const avifRWData& data) {
    return {reinterpret_cast<const char*>(data.data), data.size};
}

}  // namespace

ImageSize avif_size(std::string_view file) {
    const AvifDecoder decoder = parse_avif(file);
    const avifCropRect part = shown_part(*decoder->image);
    return upright({part.width, part.height}, avif_orientation(*decoder->image));
}

HostImage decode_avif(std::string_view file, const DecodeRequest& request) {
    const AvifDecoder decoder = parse_avif(file);
    const avifImage& source = *decoder->image;
    require_within({request.limits.max_pixels, UINT64_MAX}, {source.width, source.height}, "coded size");

    // An AV1 frame has a size of its own, which a grid's tiles may make somewhat larger than the image.
    constexpr std::size_t spare_pixels = std::size_t{1} << 22;
    const std::size_t pixels = std::size_t{source.width} * source.height;
    decoder->imageSizeLimit =
        static_cast<std::uint32_t>(std::min<std::size_t>(decoder->imageSizeLimit, 4 * pixels + spare_pixels));
    constexpr std::size_t pixels_per_thread = std::size_t{1} << 19;
    decoder->maxThreads = static_cast<int>(std::max<std::size_t>(
        std::min<std::size_t>(pixels / pixels_per_thread, std::thread::hardware_concurrency()), 1));
    constexpr std::size_t planes = 8;  // Four of the AV1 decoder's, and four of libavif's.
    require_free_memory(pixels * planes * (source.depth > 8 ? 2 : 1));
    require_avif(avifDecoderNextImage(decoder.get()), *decoder);

    HostImage image = avif_to_rgb(*decoder);
    crop_in_place(image, shown_part(source));
    if (source.yuvFormat == AVIF_PIXEL_FORMAT_YUV400) {
        keep_one_color(image);
    }
    Metadata& metadata = image.metadata;
    metadata.color.icc_profile = text_of(source.icc);
    if (source.icc.size == 0) {
        metadata.color.cicp = cicp_or_srgb(source.colorPrimaries, source.transferCharacteristics);
    }
    metadata.exif = exif_in_box(text_of(source.exif));
    metadata.xmp = text_of(source.xmp);
    metadata.storage.bits = static_cast<int>(source.depth);
    return image;
}

}  // namespace clkit::detail
