#include "image/codec/encode.hpp"

#include "core/support/replace_file.hpp"
#include "core/support/text.hpp"
#include "image/codec/failure.hpp"
#include "image/codec/format_table.hpp"
#include "image/codec/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace clkit::detail {
namespace {

/// stb counts bytes in `int`, at up to four a pixel.
constexpr std::uint64_t stb_max_pixels = 500'000'000;

/// The longest side that stb_image reads back.
constexpr std::size_t stb_max_side = std::size_t{1} << 24;

struct Encoder {
    ImageFormat format;
    std::string_view name;
    std::array<std::string_view, 3> extensions;
    /// For a new file, before `bits` chooses their type. In place, the samples are like the decoder's.
    SampleFormat samples;
    std::string (*encode)(const HostImage& image, const Storage& storage);
    std::size_t max_side;
    std::uint64_t max_pixels = UINT64_MAX;
    int SaveOptions::*bits = nullptr;
    /// 100 means lossless, except in JPEG.
    int SaveOptions::*quality = nullptr;
};

constexpr Encoder encoders[]{
    {.format = ImageFormat::png,
     .name = "PNG",
     .extensions = {".png"},
     .encode = encode_png,
     .max_side = INT32_MAX,
     .bits = &SaveOptions::png_bits},
    {.format = ImageFormat::jpeg,
     .name = "JPEG",
     .extensions = {".jpg", ".jpeg"},
     .samples = {.order = ChannelOrder::rgb},
     .encode = encode_jpeg,
     .max_side = libjpeg_max_side,
     .quality = &SaveOptions::jpeg_quality},
    {.format = ImageFormat::bmp,
     .name = "BMP",
     .extensions = {".bmp"},
     .encode = encode_bmp,
     .max_side = stb_max_side,
     .max_pixels = stb_max_pixels},
    {.format = ImageFormat::tga,
     .name = "TGA",
     .extensions = {".tga"},
     .encode = encode_tga,
     .max_side = UINT16_MAX,
     .max_pixels = stb_max_pixels},
    {.format = ImageFormat::hdr,
     .name = "HDR",
     .extensions = {".hdr"},
     .samples = {SampleType::float32, ChannelOrder::rgb},
     .encode = encode_hdr,
     .max_side = stb_max_side,
     .max_pixels = stb_max_pixels},
    {.format = ImageFormat::exr,
     .name = "OpenEXR",
     .extensions = {".exr"},
     .samples = SampleFormat{SampleType::float32}.raw(),
     .encode = encode_exr,
     .max_side = exr_max_side,
     .bits = &SaveOptions::exr_bits},
    {.format = ImageFormat::tiff,
     .name = "TIFF",
     .extensions = {".tif", ".tiff"},
     .encode = encode_tiff,
     .max_side = UINT32_MAX,
     .bits = &SaveOptions::tiff_bits},
    {.format = ImageFormat::webp,
     .name = "WebP",
     .extensions = {".webp"},
     .encode = encode_webp,
     .max_side = webp_max_side,
     .quality = &SaveOptions::webp_quality},
};

const Encoder& encoder_for(const std::filesystem::path& file) {
    const std::string extension = lower_case(to_text(file.extension()));
    std::vector<std::string_view> known;
    for (const Encoder& encoder : encoders) {
        std::ranges::remove_copy(encoder.extensions, std::back_inserter(known), "");
        if (std::ranges::find(known, extension) != known.end()) {
            require_built(encoder.format);
            return encoder;
        }
    }
    throw Error{fmt::format(
        "{}. Use {} or {}",
        extension.empty() ? "it has no extension" : "the extension " + extension + " is not supported",
        fmt::join(known.begin(), known.end() - 1, ", "), known.back())};
}

Storage storage_for(const Encoder& encoder, const SaveOptions& options) {
    Storage storage{.format = encoder.format};
    if (encoder.bits != nullptr) {
        storage.bits = options.*encoder.bits;
    }
    if (encoder.quality != nullptr &&
        (options.*encoder.quality < 100 || encoder.format == ImageFormat::jpeg)) {
        storage.quality = options.*encoder.quality;
    }
    return storage;
}

/// 10 and 12 bits are given as 16, of full range.
SampleFormat with_bits(SampleFormat samples, int bits) {
    if (bits == 32) {
        samples.type = SampleType::float32;
    } else if (bits > 8) {
        samples.type = samples.is_float() ? SampleType::float16 : SampleType::uint16;
    }
    return samples;
}

void require_bits(std::string_view option, int bits, std::initializer_list<int> allowed) {
    if (std::ranges::find(allowed, bits) == allowed.end()) {
        throw ArgumentError{fmt::format("save_image: '{}' is {}, but must be {} or {}", option, bits,
                                        fmt::join(allowed.begin(), allowed.end() - 1, ", "), allowed.end()[-1])};
    }
}

void require_quality(std::string_view option, int quality) {
    if (quality < 1 || quality > 100) {
        throw ArgumentError{fmt::format("save_image: '{}' is {}, but must be from 1 to 100", option, quality)};
    }
}

void require_valid(const SaveOptions& options) {
    if (!std::ranges::all_of(options.background, [](float light) { return std::isfinite(light); })) {
        throw ArgumentError{
            fmt::format("save_image: 'background' is {}, but must be finite", options.background)};
    }
    require_bits("png_bits", options.png_bits, {8, 16});
    require_bits("tiff_bits", options.tiff_bits, {8, 16, 32});
    require_bits("exr_bits", options.exr_bits, {16, 32});
    require_quality("jpeg_quality", options.jpeg_quality);
    require_quality("webp_quality", options.webp_quality);
}

void require_fit(const Encoder& encoder, ImageSize size) {
    if (size.width == 0 || size.height == 0) {
        throw Error{"the image is empty"};
    }
    const bool too_long = std::max(size.width, size.height) > encoder.max_side;
    if (too_long || size.width > encoder.max_pixels / size.height) {
        throw Error{fmt::format("the size of {}x{} exceeds the limit for {} of {}{}", size.width, size.height,
                                encoder.name, too_long ? encoder.max_side : encoder.max_pixels,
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
        const Encoder& encoder = encoder_for(file);
        require_fit(encoder, size);
        const SampleFormat samples = with_bits(encoder.samples, storage_for(encoder, options).bits);
        return options.raw ? samples.raw() : samples;
    });
}

ImageFormat format_named_by(const std::filesystem::path& file) {
    return encoder_for(file).format;
}

void drop_opaque_alpha(HostImage& image) {
    if (image.format.has_alpha() && image.format.type == SampleType::uint8) {
        drop_alpha_if_opaque<std::uint8_t>(image);
    } else if (image.format.has_alpha() && image.format.type == SampleType::uint16) {
        drop_alpha_if_opaque<std::uint16_t>(image);
    }
}

void encode_file(const HostImage& image, const std::filesystem::path& file, const SaveOptions& options) {
    or_image_error(summary_for(file), [&] {
        const Encoder& encoder = encoder_for(file);
        replace_file(file, encoder.encode(image, storage_for(encoder, options)));
    });
}

}  // namespace clkit::detail
