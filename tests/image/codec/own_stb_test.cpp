// This file is a program's own copy of stb, with external names and with other settings than the library's.
#include "image/codec/picture.hpp"

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_ONLY_TGA
#define STBI_MAX_DIMENSIONS 2
#include <stb_image.h>
#include <stb_image_write.h>

TEST_CASE("a program's own stb and the library's do not affect each other") {
    const test::TemporaryFolder folder;
    stbi_set_flip_vertically_on_load(1);
    stbi_flip_vertically_on_write(1);
    stbi_write_tga_with_rle = 0;

    const std::vector<clkit::Pixel> white_over_black{{1, 1, 1, 1}, {0, 0, 0, 1}};
    const std::filesystem::path file = folder.path() / "a.tga";
    clkit::save_image(test::image_of(1, 2, white_over_black), file, {.allow_gray = false});
    constexpr char run_length_colour = 10;
    CHECK(test::contents_of(file)[2] == run_length_colour);
    CHECK(clkit::load_image(test::context(), file).read() == white_over_black);

    int width = 0;
    int height = 0;
    stbi_uc* flipped = stbi_load(file.string().c_str(), &width, &height, nullptr, 1);
    REQUIRE(flipped != nullptr);
    CHECK(std::vector<int>(flipped, flipped + 2) == std::vector{0, 255});
    stbi_image_free(flipped);

    clkit::save_image(clkit::ImageBuffer{test::context(), 3, 3}, folder.path() / "a.bmp");
    CHECK(clkit::load_image(test::context(), folder.path() / "a.bmp").width() == 3);
}
