#include "image/codec/picture.hpp"

#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include <stb_image.h>

namespace test {

Picture reference_png(const std::filesystem::path& file) {
    constexpr int channels = 4;
    int width = 0;
    int height = 0;
    stbi_us* decoded = stbi_load_16(file.string().c_str(), &width, &height, nullptr, channels);
    REQUIRE(decoded != nullptr);
    const std::vector<int> samples(decoded, decoded + std::ptrdiff_t{width} * height * channels);
    stbi_image_free(decoded);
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
