// Loading and saving with the host's half apart from the device's.
#include <clkit/image/decoded_image.hpp>
#include <clkit/image/pending_save.hpp>

#include "image/codec/picture.hpp"

#include <future>
#include <tuple>

namespace {

using clkit::DecodedImage;
using clkit::ImageError;
using clkit::PendingSave;

DecodedImage decoded_from(std::string_view contents, const clkit::LoadOptions& options = {}) {
    return DecodedImage::from_memory(std::as_bytes(std::span{contents}), options);
}

/// The width, the height, the channels and the bits.
using DecodedShape = std::tuple<std::size_t, std::size_t, std::size_t, int>;

DecodedShape decoded_shape(const DecodedImage& image) {
    return {image.width(), image.height(), image.channels(), image.bits_per_sample()};
}

TEST_CASE("a decoded image tells its upright size, its channels and its depth") {
    CHECK(decoded_shape(decoded_from("P2 3 1 15 1 2 3\n")) == DecodedShape{3, 1, 1, 8});
    CHECK(decoded_shape(decoded_from("P3 1 2 1023 1 2 3 4 5 6\n")) == DecodedShape{1, 2, 3, 16});
    // Each of the two stored rows is a column of three pixels.
    const std::string sideways =
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+X 2 -Y 3\n" + std::string(24, '\x80');
    CHECK(decoded_shape(decoded_from(sideways)) == DecodedShape{2, 3, 3, 32});
    CHECK(decoded_from(sideways).upload(test::context()).width() == 2);
}

TEST_CASE("an image that was decoded on another thread uploads with its options") {
    const test::TemporaryFolder folder;
    const std::filesystem::path file = folder.write("gray.pgm", "P2 2 1 255 51 255\n");
    const DecodedImage decoded =
        std::async(std::launch::async, [&] { return DecodedImage::from_file(file); }).get();
    const DecodedImage raw = DecodedImage::from_file(file, {.raw = true});
    std::filesystem::remove(file);
    for (const clkit::Context& context : test::contexts()) {
        const std::vector<clkit::Pixel> pixels = decoded.upload(context).read();
        REQUIRE(pixels.size() == 2);
        CHECK(pixels[0].g == doctest::Approx{test::srgb_to_linear(0.2)});
        CHECK(pixels[1] == clkit::Pixel{1, 1, 1, 1});
        CHECK(raw.upload(context).read().at(0).g == doctest::Approx{0.2});
    }
}

TEST_CASE("decoding keeps the limits and names the file") {
    const test::TemporaryFolder folder;
    test::check_refused<ImageError>([&] { return DecodedImage::from_file(folder.path() / "absent.png"); },
                                    {"absent.png"});
    test::check_refused<ImageError>([] { return decoded_from("P2 3 1 15 1 2 3\n", {.max_pixels = 2}); },
                                    {"3x1", "max_pixels"});
    const std::filesystem::path vast = folder.write("vast.pgm", "P5 1000000 1000000 255\n");
    test::check_refused<ImageError>(
        [&] { return DecodedImage::from_file(test::context().device(), vast, {.max_pixels = UINT64_MAX}); },
        {"vast.pgm", "largest allocation"});
}

TEST_CASE("a pending save writes the pixels that it was made from, also after a failure") {
    const test::TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "later/out.png";
    clkit::ImageBuffer image = test::image_of(2, 1, {{1, 0, 0.2F, 1}, {0, 0.6F, 0, 1}});
    const PendingSave save{image, file, {.raw = true}};
    image.write(std::vector<clkit::Pixel>(2));

    test::check_refused<ImageError>([&] { save.write(); }, {"out.png"});
    std::filesystem::create_directory(file.parent_path());
    std::async(std::launch::async, [&] { save.write(); }).get();
    CHECK(max_difference(test::reference_png(file), test::picture(2, 1, {255, 0, 51, 0, 153, 0})) < 1e-6);
}

TEST_CASE("a name or an option that rules a save out is refused before the work") {
    const test::TemporaryFolder folder;
    CHECK_NOTHROW(clkit::check_save_format(folder.path() / "no such folder/a.JPeG"));
    test::check_refused<ImageError>([] { clkit::check_save_format("a.doc"); }, {"'a.doc'", ".png"});
    test::check_refused([] { clkit::check_save_format("a.png", {.png_bits = 12}); }, {"png_bits"});
    const clkit::ImageBuffer image{test::context(), 1, 1};
    test::check_refused<ImageError>(
        [&] {
            return PendingSave{image, folder.path() / "a"};
        },
        {"no extension"});
    CHECK(std::filesystem::is_empty(folder.path()));
}

}  // namespace
