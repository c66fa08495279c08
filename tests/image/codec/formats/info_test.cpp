// Knowing a file's format and size, and what a build says of the formats that it lacks.
#include "image/codec/formats/checks.hpp"

#include "image/codec/file_parts.hpp"

using clkit::ImageFormat;
using namespace std::string_literals;
using namespace test;

TEST_CASE("a file's format and upright size are known without its pixels") {
    check_info("P6 60000 50000 255\n", ImageFormat::pnm, 60000, 50000);
    const std::string rows = png_chunk("IDAT" + zlib_packed(std::string(8, '\0')));
    check_info(png_start(3, 2, 8) + rows + png_chunk("IEND"), ImageFormat::png, 3, 2);

    const TemporaryFolder folder;
    const auto check_file = [&](const std::string& contents, ImageFormat format) {
        const clkit::ImageInfo info = clkit::read_image_info(folder.write("file.bin", contents));
        CHECK(info.format == format);
        CHECK(info.width == 2);
        CHECK(info.height == 3);
    };
    const std::string jpeg = with_segments(saved(image_of(3, 2, std::vector<clkit::Pixel>(6)), "a.jpg"),
                                           jpeg_segment(0xE1, "Exif\0\0"s + exif_by_ada(6)));
    for (const std::size_t padding : {0, 2'000'000}) {
        check_file(jpeg + std::string(padding, '\0'), ImageFormat::jpeg);
        check_file(png_start(3, 2, 8) + rows + png_chunk("paDd" + std::string(padding, '\0')) +
                       png_chunk("eXIf" + exif_by_ada(6)) + png_chunk("IEND"),
                   ImageFormat::png);
    }
    check_refused<clkit::ImageError>([&] { return clkit::read_image_info(folder.write("a.png", "words")); },
                                     {"a.png", "not an image"});
    check_refused<clkit::ImageError>([&] { return clkit::read_image_info(folder.path() / "b.png"); },
                                     {"b.png", "No such file"});
}

TEST_CASE("a format is named, with its package if the build lacks it") {
    struct Start {
        std::string contents;
        std::string_view option, name, package, extension;
    };
    const Start starts[]{{"II*\0....."s, "TIFF", "TIFF", "libtiff-dev", ".tiff"},
                         {"RIFF....WEBPVP8 ............"s, "WEBP", "WebP", "libwebp-dev", ".webp"},
                         {"v/1\x01...."s, "EXR", "OpenEXR", "libopenexr-dev", ".exr"},
                         {"\0\0\0\x14"s + "ftypmif1....avif", "AVIF", "AVIF", "libavif-dev"},
                         {"\0\0\0\x10"s + "ftypheic....", "HEIC", "HEIC", "libheif-dev"},
                         {"\xFF\x0A"s, "JPEG_XL", "JPEG XL", "libjxl-dev"}};
    for (const auto& [contents, option, name, package, extension] : starts) {
        const std::string file = "a" + std::string{extension};
        if (std::string_view{CLKIT_IMAGE_FORMATS}.find(option) != std::string_view::npos) {
            check_load_refused(contents, {"cut short"});
            continue;
        }
        check_load_refused(contents, {name, package, "-DCLKIT_WITH_" + std::string{option} + "=ON"});
        if (!extension.empty()) {
            check_refused<clkit::ImageError>([&] { clkit::check_save_format(file); }, {name, package});
        }
    }
    check_load_refused("8BPS....", {"Photoshop", "PNG, JPEG"});
}

TEST_CASE("the options of each format are checked") {
    check_refused([] { clkit::check_save_format("a.png", {.tiff_bits = 12}); }, {"tiff_bits", "8, 16 or 32"});
    check_refused([] { clkit::check_save_format("a.png", {.exr_bits = 8}); }, {"exr_bits", "16 or 32"});
    check_refused([] { clkit::check_save_format("a.png", {.webp_quality = 0}); },
                  {"webp_quality", "1 to 100"});
}
