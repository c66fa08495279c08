#include "image/codec/decode.hpp"

#include <clkit/image/image_buffer.hpp>
#include <clkit/image/image_info.hpp>

#include "core/support/read_file.hpp"
#include "core/support/text.hpp"
#include "image/codec/failure.hpp"
#include "image/codec/formats.hpp"

#include <fmt/format.h>

#include <fstream>

namespace clkit::detail {
namespace {

using namespace std::string_view_literals;

/// A larger file is read only once this much of it has not shown it to be unknown or above the limits.
constexpr std::size_t preview_bytes = std::size_t{1} << 20;

struct Decoder {
    ImageFormat format;
    ImageSize (*size)(std::string_view file);
    HostImage (*decode)(std::string_view file);
    std::uint64_t max_file_bytes = UINT64_MAX;
    Orientation (*orientation)(std::string_view file) = nullptr;
};

struct Signature {
    std::string_view format;
    std::string_view bytes;
    std::size_t position = 0;
};

constexpr Signature unsupported_formats[]{
    {"WebP", "WEBP", 8},      {"TIFF", "II*\0"sv},
    {"TIFF", "MM\0*"sv},      {"TIFF", "II+\0"sv},
    {"TIFF", "MM\0+"sv},      {"HEIC", "ftyphei", 4},
    {"HEIC", "ftyphev", 4},   {"HEIC", "ftypmif1", 4},
    {"HEIC", "ftypmsf1", 4},  {"AVIF", "ftypavi", 4},
    {"JPEG XL", "\xFF\x0A"},  {"JPEG XL", "JXL ", 4},
    {"JPEG 2000", "jP  ", 4}, {"JPEG 2000", "\xFF\x4F\xFF\x51"},
    {"Photoshop", "8BPS"},    {"GIMP XCF", "gimp xcf"},
    {"ICO", "\0\0\1\0"sv},    {"DDS", "DDS "},
    {"KTX", "KTX ", 1},       {"QOI", "qoif"},
    {"PAM", "P7\n"},          {"PFM", "PF\n"},
    {"PFM", "Pf\n"},          {"PDF", "%PDF"},
    {"SVG", "<svg"},          {"SVG or other XML", "<?xml"},
};

[[noreturn]] void throw_unsupported(std::string_view file) {
    if (file.empty()) {
        throw Error{"it is empty"};
    }
    constexpr std::string_view supported = "PNG, JPEG, BMP, TGA, GIF, PNM, HDR and OpenEXR";
    for (const auto& [format, bytes, position] : unsupported_formats) {
        if (file.size() >= position && file.substr(position).starts_with(bytes)) {
            throw Error{fmt::format("the {} format is not supported, only {}", format, supported)};
        }
    }
    throw Error{fmt::format("it is not an image, or is cut short. The known formats are {}", supported)};
}

Decoder decoder_for(std::string_view file) {
    if (file.starts_with("\x89PNG")) {
        return {ImageFormat::png, png_size, decode_png, UINT64_MAX, png_orientation};
    }
    if (file.starts_with("\xFF\xD8")) {
        return {ImageFormat::jpeg, jpeg_size, decode_jpeg, UINT64_MAX, jpeg_orientation};
    }
    if (file.starts_with("GIF8")) {
        return {ImageFormat::gif, gif_size, decode_gif};
    }
    if (file.starts_with("BM")) {
        return {ImageFormat::bmp, bmp_size, decode_bmp, stb_max_bytes};
    }
    if (file.starts_with("#?")) {
        return {ImageFormat::hdr, hdr_size, decode_hdr, UINT64_MAX, hdr_orientation};
    }
    if (file.starts_with("v/1\x01")) {
        return {ImageFormat::exr, exr_size, decode_exr};
    }
    if (file.size() >= 2 && file[0] == 'P' && file[1] >= '1' && file[1] <= '6') {
        return {ImageFormat::pnm, pnm_size, decode_pnm};
    }
    if (looks_like_tga(file)) {
        return {ImageFormat::tga, tga_size, decode_tga, stb_max_bytes};
    }
    throw_unsupported(file);
}

void require_within(const DecodeLimits& limits, ImageSize size) {
    const auto refusal = [&](std::string_view cause) {
        return Error{fmt::format("its size of {}x{} {}", size.width, size.height, cause)};
    };
    if (size.width == 0 || size.height == 0) {
        throw refusal("has no pixels");
    }
    if (size.width > limits.max_pixels / size.height) {
        throw refusal(
            fmt::format("exceeds the limit of {} pixels. Raise LoadOptions::max_pixels", limits.max_pixels));
    }
    if (std::max(size.width, size.height) > ImageBuffer::max_side) {
        throw refusal(fmt::format("exceeds the limit of {} pixels on a side", ImageBuffer::max_side));
    }
    if (size.width > limits.max_allocation_bytes / sizeof(Pixel) / size.height) {
        throw refusal(fmt::format("at {} bytes a pixel exceeds the device's largest allocation of {} bytes",
                                  sizeof(Pixel), limits.max_allocation_bytes));
    }
}

void preview(const std::filesystem::path& file, const DecodeLimits& limits) {
    std::error_code failure;
    const std::uintmax_t bytes = std::filesystem::file_size(file, failure);
    if (bytes <= preview_bytes || failure) {
        return;
    }
    std::string start(preview_bytes, '\0');
    if (!std::ifstream{file, std::ios::binary}.read(start.data(), preview_bytes)) {
        return;
    }
    const Decoder decoder = decoder_for(start);
    if (bytes > decoder.max_file_bytes) {
        throw Error{
            fmt::format("its {} bytes exceed the limit for its format of {}", bytes, decoder.max_file_bytes)};
    }
    ImageSize size;
    try {
        size = decoder.size(start);
    } catch (const Error&) {
        return;  // The header may be longer than the preview.
    }
    require_within(limits, size);
}

HostImage decode(std::string_view contents, const DecodeLimits& limits) {
    const Decoder decoder = decoder_for(contents);
    require_within(limits, decoder.size(contents));
    return decoder.decode(contents);
}

ImageInfo info_of(std::string_view contents) {
    const Decoder decoder = decoder_for(contents);
    const auto [width, height] = decoder.size(contents);
    const bool turned = decoder.orientation != nullptr && swaps_axes(decoder.orientation(contents));
    return {decoder.format, turned ? height : width, turned ? width : height};
}

}  // namespace

HostImage decode_file(const std::filesystem::path& file, const DecodeLimits& limits) {
    return or_image_error(fmt::format("Cannot load '{}'", to_text(file)), [&] {
        preview(file, limits);
        return decode(read_file(file, std::string{}.max_size()), limits);
    });
}

HostImage decode_memory(std::string_view contents, const DecodeLimits& limits) {
    return or_image_error("Cannot load an image from memory", [&] { return decode(contents, limits); });
}

}  // namespace clkit::detail

clkit::ImageInfo clkit::read_image_info(const std::filesystem::path& file) {
    return detail::or_image_error(fmt::format("Cannot read '{}'", detail::to_text(file)), [&] {
        return detail::info_of(detail::read_file(file, std::string{}.max_size()));
    });
}

clkit::ImageInfo clkit::read_image_info_from_memory(std::span<const std::byte> contents) {
    return detail::or_image_error("Cannot read an image from memory", [&] {
        return detail::info_of({reinterpret_cast<const char*>(contents.data()), contents.size()});
    });
}
