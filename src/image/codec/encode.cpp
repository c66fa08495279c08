#include "image/codec/encode.hpp"

#include "core/support/replace_file.hpp"
#include "core/support/text.hpp"
#include "image/codec/failure.hpp"
#include "image/codec/formats.hpp"

#include <fmt/format.h>

namespace clkit::detail {
namespace {

/// stb counts bytes in `int`, at up to four a pixel.
constexpr std::uint64_t stb_max_pixels = 500'000'000;

// The longest sides that stb_image and tinyexr read back.
constexpr std::size_t stb_max_side = std::size_t{1} << 24;
constexpr std::size_t tinyexr_max_side = std::size_t{1} << 21;

struct Encoder {
    std::string_view format;
    SampleFormat samples;
    std::string (*encode)(const HostImage& image, const SaveOptions& options);
    std::size_t max_side;
    std::uint64_t max_pixels = UINT64_MAX;
};

template <std::string (*Encode)(const HostImage&)>
std::string without_options(const HostImage& image, const SaveOptions& /*options*/) {
    return Encode(image);
}

std::string with_jpeg_quality(const HostImage& image, const SaveOptions& options) {
    return encode_jpeg(image, options.jpeg_quality);
}

Encoder encoder_for(const std::filesystem::path& file, const SaveOptions& options) {
    using enum SampleType;
    const std::string extension = lower_case(to_text(file.extension()));
    if (extension == ".png") {
        return {"PNG", {options.png_bits == 16 ? uint16 : uint8}, without_options<encode_png>, stb_max_side};
    }
    if (extension == ".jpg" || extension == ".jpeg") {
        return {"JPEG", {uint8, ChannelOrder::rgb}, with_jpeg_quality, libjpeg_max_side};
    }
    if (extension == ".bmp") {
        return {"BMP", {uint8}, without_options<encode_bmp>, stb_max_side, stb_max_pixels};
    }
    if (extension == ".tga") {
        return {"TGA", {uint8}, without_options<encode_tga>, UINT16_MAX, stb_max_pixels};
    }
    if (extension == ".hdr") {
        return {
            "HDR", {float32, ChannelOrder::rgb}, without_options<encode_hdr>, stb_max_side, stb_max_pixels};
    }
    if (extension == ".exr") {
        return {"OpenEXR", SampleFormat{float32}.raw(), without_options<encode_exr>, tinyexr_max_side};
    }
    throw Error{fmt::format(
        "{}. Use .png, .jpg, .jpeg, .bmp, .tga, .hdr or .exr",
        extension.empty() ? "it has no extension" : "the extension " + extension + " is not supported")};
}

void require_valid(const SaveOptions& options) {
    if (options.png_bits != 8 && options.png_bits != 16) {
        throw ArgumentError{
            fmt::format("save_image: 'png_bits' is {}, but must be 8 or 16", options.png_bits)};
    }
    if (options.jpeg_quality < 1 || options.jpeg_quality > 100) {
        throw ArgumentError{
            fmt::format("save_image: 'jpeg_quality' is {}, but must be from 1 to 100", options.jpeg_quality)};
    }
}

void require_fit(const Encoder& encoder, ImageSize size) {
    if (size.width == 0 || size.height == 0) {
        throw Error{"the image is empty"};
    }
    const bool too_long = std::max(size.width, size.height) > encoder.max_side;
    if (too_long || size.width > encoder.max_pixels / size.height) {
        throw Error{fmt::format("the size of {}x{} exceeds the limit for {} of {}{}", size.width, size.height,
                                encoder.format, too_long ? encoder.max_side : encoder.max_pixels,
                                too_long ? " pixels on a side" : " pixels")};
    }
}

template <class Sample>
void drop_alpha_if_opaque(HostImage& image) {
    const std::span samples = image.samples<Sample>();
    const Sample opaque = static_cast<Sample>(image.format.max_code());
    for (std::size_t alpha = 3; alpha < samples.size(); alpha += 4) {
        if (samples[alpha] != opaque) {
            return;
        }
    }
    for (std::size_t from = 0, to = 0; from < samples.size(); from += 4, to += 3) {
        samples[to] = samples[from];
        samples[to + 1] = samples[from + 1];
        samples[to + 2] = samples[from + 2];
    }
    image.format.order = ChannelOrder::rgb;
}

std::string summary_for(const std::filesystem::path& file) {
    return fmt::format("Cannot save '{}'", to_text(file));
}

}  // namespace

SampleFormat format_for_file(const std::filesystem::path& file, ImageSize size, const SaveOptions& options) {
    require_valid(options);
    return or_image_error(summary_for(file), [&] {
        const Encoder encoder = encoder_for(file, options);
        require_fit(encoder, size);
        return options.raw ? encoder.samples.raw() : encoder.samples;
    });
}

void drop_opaque_alpha(HostImage& image) {
    if (image.format.has_alpha() && image.format.type == SampleType::uint8) {
        drop_alpha_if_opaque<std::uint8_t>(image);
    } else if (image.format.has_alpha() && image.format.type == SampleType::uint16) {
        drop_alpha_if_opaque<std::uint16_t>(image);
    }
}

void encode_file(const HostImage& image, const std::filesystem::path& file, const SaveOptions& options) {
    or_image_error(summary_for(file),
                   [&] { replace_file(file, encoder_for(file, options).encode(image, options)); });
}

}  // namespace clkit::detail
