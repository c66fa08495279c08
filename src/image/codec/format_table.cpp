#include "image/codec/format_table.hpp"

#include "image/codec/formats.hpp"
#include "image/codec/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace clkit::detail {
namespace {

using namespace std::string_view_literals;

bool has_at(std::string_view file, std::size_t position, std::string_view bytes) {
    return file.size() >= position && file.substr(position).starts_with(bytes);
}

/// Whether an ISO base media file lists a brand that starts so, be it the major or a compatible one.
bool has_brand(std::string_view file, std::string_view brand) {
    constexpr std::size_t first_brand = 8;
    constexpr std::size_t brand_bytes = 4;
    if (!has_at(file, 4, "ftyp")) {
        return false;
    }
    const std::string_view box = file.substr(0, Reader{file}.big_endian(4));
    for (std::size_t position = first_brand; position < box.size(); position += brand_bytes) {
        if (has_at(box, position, brand)) {
            return true;
        }
    }
    return false;
}

bool looks_like_tiff(std::string_view file) {
    const std::string_view start = file.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

bool looks_like_heif(std::string_view file) {
    return has_brand(file, "hei") || has_brand(file, "hev") || has_brand(file, "mif1") ||
           has_brand(file, "msf1");
}

template <HostImage (*Decode)(std::string_view)>
HostImage without_request(std::string_view file, const DecodeRequest& /*request*/) {
    return Decode(file);
}

#ifdef CLKIT_HAS_STB
constexpr bool has_stb = true;
#else
constexpr bool has_stb = false;
#endif

/// The first that recognises a file has it. AVIF is a kind of HEIF, and TGA has no signature.
constexpr FileFormat file_formats[]{
    {.format = ImageFormat::png,
     .name = "PNG",
     .recognizes = [](std::string_view file) { return file.starts_with("\x89PNG"); },
     .size = png_size,
     .decode = without_request<decode_png>,
     .open = open_png,
     .orientation = png_orientation,
     .orientation_may_trail = true,
     .size_comes_first = true},
    {.format = ImageFormat::jpeg,
     .name = "JPEG",
     .recognizes = [](std::string_view file) { return file.starts_with("\xFF\xD8"); },
     .size = jpeg_size,
     .decode = [](std::string_view file,
                  const DecodeRequest& request) { return decode_jpeg(file, request.offer_jpeg_scan); },
     .open = open_jpeg,
     .orientation = jpeg_orientation},
    {.format = ImageFormat::tiff,
     .name = "TIFF",
     .recognizes = looks_like_tiff,
     .size = tiff_size,
     .decode = decode_tiff,
     .size_on_disk = tiff_size_on_disk,
     .package = "libtiff-dev",
     .option = "TIFF"},
    {.format = ImageFormat::webp,
     .name = "WebP",
     .recognizes = [](std::string_view file) { return file.starts_with("RIFF") && has_at(file, 8, "WEBP"); },
     .size = webp_size,
     .decode = decode_webp,
     .orientation = webp_orientation,
     .orientation_may_trail = true,
     .package = "libwebp-dev",
     .option = "WEBP"},
    {.format = ImageFormat::avif,
     .name = "AVIF",
     .recognizes = [](std::string_view file) { return has_brand(file, "avif") || has_brand(file, "avis"); },
     .size = avif_size,
     .decode = decode_avif,
     .package = "libavif-dev",
     .option = "AVIF"},
    {.format = ImageFormat::heic,
     .name = "HEIC",
     .recognizes = looks_like_heif,
     .size = heic_size,
     .decode = decode_heic,
     .package = "libheif-dev",
     .option = "HEIC"},
    {.format = ImageFormat::jpeg_xl,
     .name = "JPEG XL",
     .recognizes =
         [](std::string_view file) { return file.starts_with("\xFF\n") || has_at(file, 4, "JXL "); },
     .size = jpeg_xl_size,
     .decode = decode_jpeg_xl,
     .package = "libjxl-dev",
     .option = "JPEG_XL"},
    {.format = ImageFormat::exr,
     .name = "OpenEXR",
     .recognizes = [](std::string_view file) { return file.starts_with("v/1\x01"); },
     .size = exr_size,
     .decode = decode_exr,
     .package = "libopenexr-dev",
     .option = "EXR"},
    {.format = ImageFormat::hdr,
     .name = "HDR",
     .recognizes = [](std::string_view file) { return file.starts_with("#?"); },
     .size = hdr_size,
     .decode = has_stb ? without_request<decode_hdr> : nullptr,
     .orientation = hdr_orientation,
     .package = "libstb-dev",
     .option = "STB"},
    {.format = ImageFormat::gif,
     .name = "GIF",
     .recognizes = [](std::string_view file) { return file.starts_with("GIF8"); },
#ifdef CLKIT_HAS_GIF
     .size = gif_size,
     .decode = without_request<decode_gif>,
#endif
     .package = "libgif-dev",
     .option = "GIF"},
    {.format = ImageFormat::bmp,
     .name = "BMP",
     .recognizes = [](std::string_view file) { return file.starts_with("BM"); },
     .size = bmp_size,
     .decode = has_stb ? without_request<decode_bmp> : nullptr,
     .max_file_bytes = stb_max_bytes,
     .package = "libstb-dev",
     .option = "STB"},
    {.format = ImageFormat::pnm,
     .name = "PNM",
     .recognizes = [](std::string_view file) { return file >= "P1" && file < "P7"; },
     .size = pnm_size,
     .decode = without_request<decode_pnm>},
    {.format = ImageFormat::tga,
     .name = "TGA",
     .recognizes = looks_like_tga,
     .size = tga_size,
     .decode = has_stb ? without_request<decode_tga> : nullptr,
     .max_file_bytes = stb_max_bytes,
     .package = "libstb-dev",
     .option = "STB"},
};

struct Signature {
    std::string_view format;
    std::string_view bytes;
    std::size_t position = 0;
};

constexpr Signature unsupported_formats[]{
    {"JPEG 2000", "jP  ", 4}, {"JPEG 2000", "\xFF\x4F\xFF\x51"},
    {"Photoshop", "8BPS"},    {"GIMP XCF", "gimp xcf"},
    {"ICO", "\0\0\1\0"sv},    {"DDS", "DDS "},
    {"KTX", "KTX ", 1},       {"QOI", "qoif"},
    {"PAM", "P7\n"},          {"PFM", "PF\n"},
    {"PFM", "Pf\n"},          {"PDF", "%PDF"},
    {"SVG", "<svg"},          {"SVG or other XML", "<?xml"},
};

std::string names_of_built_formats() {
    std::vector<std::string_view> names;
    for (const FileFormat& format : file_formats) {
        if (format.decode != nullptr) {
            names.push_back(format.name);
        }
    }
    return fmt::format("{} and {}", fmt::join(names.begin(), names.end() - 1, ", "), names.back());
}

}  // namespace

const FileFormat& recognize_format(std::string_view file) {
    if (file.empty()) {
        throw Error{"it is empty"};
    }
    for (const FileFormat& format : file_formats) {
        if (format.recognizes(file)) {
            require_built(format.format);
            return format;
        }
    }
    for (const auto& [format, bytes, position] : unsupported_formats) {
        if (has_at(file, position, bytes)) {
            throw Error{
                fmt::format("the {} format is not supported, only {}", format, names_of_built_formats())};
        }
    }
    throw Error{"it is not an image, or is cut short. The known formats are " + names_of_built_formats()};
}

std::string_view name_of(ImageFormat format) {
    return std::ranges::find(file_formats, format, &FileFormat::format)->name;
}

void require_built(ImageFormat format) {
    if (std::ranges::find(file_formats, format, &FileFormat::format)->decode == nullptr) {
        throw_left_out(format);
    }
}

void throw_left_out(ImageFormat format) {
    const FileFormat& known = *std::ranges::find(file_formats, format, &FileFormat::format);
    throw Error{
        fmt::format("the {} format was left out of this build of clkit. Install {}, and build clkit with "
                    "-DCLKIT_WITH_{}=ON",
                    known.name, known.package, known.option)};
}

}  // namespace clkit::detail
