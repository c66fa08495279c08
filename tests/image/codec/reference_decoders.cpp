#include "image/codec/picture.hpp"

#include <cstdio>

#include <png.h>

#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_JPEG
#include <stb_image.h>

namespace test {

Picture reference_png(const std::filesystem::path& file) {
    std::FILE* stream = std::fopen(file.string().c_str(), "rb");
    REQUIRE(stream != nullptr);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, [](auto, auto) {});
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_EXPAND_16 | PNG_TRANSFORM_GRAY_TO_RGB,
                 nullptr);
    const std::size_t width = png_get_image_width(png, info);
    const std::size_t height = png_get_image_height(png, info);
    std::vector<int> samples;
    for (const png_byte* row : std::span{png_get_rows(png, info), height}) {
        for (std::size_t at = 0; at < png_get_rowbytes(png, info); at += 2) {
            samples.push_back(row[at] << 8 | row[at + 1]);
        }
    }
    png_destroy_read_struct(&png, &info, nullptr);
    std::fclose(stream);
    return picture(width, height, samples, 65535);
}

Picture reference_jpeg(std::string_view contents) {
    constexpr int channels = 3;
    int width = 0;
    int height = 0;
    stbi_uc* decoded =
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(contents.data()),
                              static_cast<int>(contents.size()), &width, &height, nullptr, channels);
    REQUIRE(decoded != nullptr);
    const std::vector<int> samples(decoded, decoded + std::ptrdiff_t{width} * height * channels);
    stbi_image_free(decoded);
    return picture(width, height, samples);
}

}  // namespace test
