// Files that other programs wrote, from the folder that CLKIT_TEST_IMAGES names.
#include "image/codec/picture.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace {

namespace fs = std::filesystem;
using namespace test;

bool have_files() {
    const char* folder = std::getenv("CLKIT_TEST_IMAGES");
    if (folder == nullptr || *folder == '\0') {
        skip("CLKIT_TEST_IMAGES does not name the folder of public images");
        return false;
    }
    return true;
}

fs::path path_of(const fs::path& name) {
    return std::getenv("CLKIT_TEST_IMAGES") / name;
}

std::string file(const fs::path& name) {
    return contents_of(path_of(name));
}

std::vector<fs::path> files_in(std::initializer_list<const char*> folders) {
    std::vector<fs::path> files;
    for (const char* folder : folders) {
        REQUIRE(!fs::is_empty(path_of(folder)));
        files.insert(files.end(), fs::directory_iterator{path_of(folder)}, {});
    }
    return files;
}

/// Of a file whose samples are its last bytes, top row first.
Picture from_tail(std::string_view contents, std::size_t width, std::size_t height, std::size_t channels) {
    std::vector<int> samples;
    for (const char sample : contents.substr(contents.size() - width * height * channels)) {
        samples.push_back(static_cast<unsigned char>(sample));
    }
    return picture(width, height, samples);
}

Picture red_and_blue_swapped(Picture picture) {
    for (Colour& colour : picture.colours) {
        std::swap(colour[0], colour[2]);
    }
    return picture;
}

std::uint64_t weighted_sum_of_red(const Picture& picture) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < picture.colours.size(); ++i) {
        sum += i * std::lround(picture.colours[i][0] * 255);
    }
    return sum;
}

/// Most of PngSuite declares a gamma of 1.
void check_png_loads_as(const std::string& contents, const Picture& expected) {
    const bool is_linear = contents.find("gAMA" + big_endian(4, {100'000})) != std::string::npos;
    check_loads_as(contents, expected, is_linear ? +[](double value) { return value; } : srgb_to_linear);
}

}  // namespace

TEST_CASE("public PNG files load exactly as stb_image reads them") {
    if (!have_files()) {
        return;
    }
    for (const fs::path& path :
         files_in({"pngsuite/primary", "pngsuite/primary_check", "pngsuite/16bit", "photos"})) {
        CAPTURE(path);
        if (path.extension() == ".png") {
            check_png_loads_as(contents_of(path), reference_png(path));
        }
    }
    for (const fs::path& path : files_in({"pngsuite/primary_check"})) {
        CAPTURE(path);
        check_png_loads_as(file("pngsuite/primary" / path.filename()), reference_png(path));
    }
}

TEST_CASE("public JPEG files load as stb_image reads them") {
    if (!have_files()) {
        return;
    }
    for (const fs::path& path : files_in({"jpeg/baseline", "jpeg/progressive", "jpeg/photo", "photos"})) {
        CAPTURE(path);
        if (path.extension() != ".png") {
            const std::string contents = contents_of(path);
            CHECK(max_difference(load_raw(contents), reference_jpeg(contents)) < 3.5);
        }
    }
}

TEST_CASE("public photos with each EXIF orientation load upright") {
    if (!have_files()) {
        return;
    }
    const Picture upright = reference_jpeg(file("exif/Landscape_1.jpg"));
    for (const fs::path& path : files_in({"exif"})) {
        CAPTURE(path);
        CHECK(mean_difference(load_raw(contents_of(path)), upright) < 3);  // Each shows its own digit.
    }
}

TEST_CASE("public PNM, BMP, TGA and GIF files match their uncompressed relatives") {
    if (!have_files()) {
        return;
    }
    const Picture hippopotamus = from_tail(file("pnm/hippopotamus.ppm"), 36, 28, 3);
    const Picture bricks = red_and_blue_swapped(from_tail(file("tga/bricks-color.tga"), 160, 120, 3));
    Picture suite = red_and_blue_swapped(from_tail(file("bmp/rgb32.bmp"), 127, 64, 4));
    std::ranges::reverse(suite.colours);
    for (auto row = suite.colours.begin(); row != suite.colours.end(); row += 127) {
        std::reverse(row, row + 127);
    }
    for (Colour& colour : suite.colours) {
        colour[3] = 1;
    }

    check_loads_as(file("pnm/hippopotamus.ppm"), hippopotamus);
    check_loads_as(file("pnm/hippopotamus.pgm"), from_tail(file("pnm/hippopotamus.pgm"), 36, 28, 1));
    check_loads_as(file("pnm/peacock.ppm"), from_tail(file("pnm/peacock.ppm"), 100, 75, 3));
    check_loads_as(file("bmp/hippopotamus.bmp"), hippopotamus);
    check_loads_as(file("bmp/bricks-color.bmp"), bricks);
    check_loads_as(file("tga/bricks-color.tga"), bricks);
    for (const char* name : {"bmp/rgb24.bmp", "bmp/rgb32.bmp", "bmp/rgb32bf.bmp"}) {
        check_loads_as(file(name), suite);
    }

    // These hold fewer colours than their relatives.
    CHECK(max_difference(load_raw(file("bmp/rgb16.bmp")), suite) < 5.5);
    CHECK(max_difference(load_raw(file("bmp/rgb16-565.bmp")), suite) < 5.5);
    CHECK(mean_difference(load_raw(file("bmp/pal8v5.bmp")), suite) < 12);
    CHECK(mean_difference(load_raw(file("tga/bricks-nodither.tga")), bricks) < 4);
    CHECK(mean_difference(load_raw(file("gif/bricks-dither.gif")), bricks) < 4);
    const Picture regular = load_raw(file("gif/hippopotamus.regular.gif"));
    CHECK(mean_difference(regular, hippopotamus) < 4);
    CHECK(max_difference(load_raw(file("gif/hippopotamus.interlaced.gif")), regular) == 0);

    // As Pillow reads them.
    CHECK(weighted_sum_of_red(load_raw(file("tga/bricks-gray.tga"))) == 7264171879);
    const Picture masked = load_raw(file("gif/hippopotamus.masked-with-muybridge.gif"));
    CHECK(std::ranges::count(masked.colours, 0.0, [](const Colour& colour) { return colour[3]; }) == 146);
    const Colour corner = load_raw(file("gif/animated-red-blue.gif")).colours.at(0);
    CHECK(max_difference({1, 1, {corner}}, picture(1, 1, {0, 0, 0, 255})) < 0.01);
}

TEST_CASE("public HDR files hold their mantissas times their exponents") {
    if (!have_files()) {
        return;
    }
    for (const fs::path& path : files_in({"hdr"})) {
        const std::string contents = contents_of(path);
        const Picture loaded = load_raw(contents);
        Picture expected = from_tail(contents, loaded.width, loaded.height, 4);
        for (Colour& colour : expected.colours) {
            const double scale = std::ldexp(255.0, static_cast<int>(std::lround(colour[3] * 255)) - 136);
            colour = {colour[0] * scale, colour[1] * scale, colour[2] * scale, 1};
        }
        for (std::size_t i = 0; i < expected.colours.size() * 4; ++i) {
            REQUIRE(loaded.colours[i / 4][i % 4] ==
                    doctest::Approx(expected.colours[i / 4][i % 4]).scale(1e-30));
        }
    }
}

TEST_CASE("public files with run lengths or without a clear code match their relatives") {
    if (!have_files()) {
        return;
    }
    const Picture suite = load_raw(file("bmp/pal8v5.bmp"));
    CHECK(max_difference(load_raw(file("bmp/pal8rle.bmp")), suite) == 0);
    CHECK(max_difference(load_raw(file("bmp/bricks-dither.bmp")), load_raw(file("gif/bricks-dither.gif"))) ==
          0);
    CHECK(max_difference(load_raw(file("bmp/bricks-gray.bmp")), load_raw(file("tga/bricks-gray.tga"))) == 0);
    // As Pillow reads them.
    CHECK(weighted_sum_of_red(load_raw(file("bmp/pal4rle.bmp"))) == 2132548170);
    CHECK(weighted_sum_of_red(load_raw(file("gif/muybridge.gif"))) == 33432301);
}

TEST_CASE("public files are refused when cut short") {
    if (!have_files()) {
        return;
    }
    for (const fs::path& path :
         files_in({"bmp", "gif", "hdr", "pnm", "tga", "jpeg/photo", "jpeg/progressive", "pngsuite/16bit"})) {
        CAPTURE(path);
        check_cuts_refused(contents_of(path));
    }
}
