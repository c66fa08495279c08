// WebP files that libwebp writes here, and clkit's own as libwebp reads them.
#include "image/codec/formats/checks.hpp"

#include <webp/decode.h>
#include <webp/encode.h>

namespace clkit::detail {
std::string encode_webp(const HostImage& image, const Storage& storage);
}

namespace {

using namespace std::string_literals;
using namespace test;

/// A quality of 0 is lossless.
std::string webp_of(const Picture& source, float quality = 0) {
    const std::vector samples = samples_of<std::uint8_t>(source, 4, 255);
    const auto width = static_cast<int>(source.width);
    const auto height = static_cast<int>(source.height);
    std::uint8_t* file = nullptr;
    const std::size_t size = quality == 0
                                 ? WebPEncodeLosslessRGBA(samples.data(), width, height, 4 * width, &file)
                                 : WebPEncodeRGBA(samples.data(), width, height, 4 * width, quality, &file);
    const std::unique_ptr<std::uint8_t, decltype(&WebPFree)> owner{file, WebPFree};
    return {file, file + size};
}

Picture picture_by_libwebp(std::string_view contents) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<std::uint8_t, decltype(&WebPFree)> samples{
        WebPDecodeRGBA(reinterpret_cast<const std::uint8_t*>(contents.data()), contents.size(), &width,
                       &height),
        WebPFree};
    REQUIRE(samples);
    return picture(width, height, {samples.get(), samples.get() + std::ptrdiff_t{4} * width * height});
}

std::string riff_chunk(const std::string& name, const std::string& data) {
    return name + little_endian(4, {std::ssize(data)}) + data + std::string(data.size() % 2, '\0');
}

std::string extended_webp(int flags, int width, int height, const std::string& chunks) {
    const std::string header = little_endian(4, {flags}) + little_endian(3, {width - 1, height - 1});
    return riff_chunk("RIFF", "WEBP" + riff_chunk("VP8X", header) + chunks);
}

std::string webp_image_chunk(const Picture& source) {
    return webp_of(source).substr(12);
}

std::string webp_animation(int width, int height, const Picture& frame) {
    constexpr int animation_and_alpha = 0x12;
    const auto last = [](std::size_t side) { return static_cast<std::int64_t>(side) - 1; };
    // Offsets are in units of two pixels.
    const std::string chunk =
        riff_chunk("ANMF", little_endian(3, {1, 0, last(frame.width), last(frame.height), 40}) + '\0' +
                               webp_image_chunk(frame));
    return extended_webp(animation_and_alpha, width, height,
                         riff_chunk("ANIM", std::string(6, '\xFF')) + chunk + chunk);
}

}  // namespace

TEST_CASE("WebP loads lossless and lossy, with and without alpha") {
    for (const std::size_t channels : {3, 4}) {
        const Picture source = ramps(37, 21, channels);
        check_loads_as(webp_of(source), source);
        CHECK(decoded(webp_of(source)).format.channels() == channels);
        const std::string lossy = webp_of(source, 80);
        check_loads_as(lossy + "more", picture_by_libwebp(lossy));
        check_unwritable(lossy + "more", "appended");
        check_cuts_lose_nothing(lossy);
        check_cuts_lose_nothing(webp_of(source));
    }
}

TEST_CASE("WebP gives the first frame of an animation, on its canvas") {
    const std::string file = webp_animation(3, 2, picture(1, 1, {9, 8, 7}));
    Picture expected{3, 2, std::vector<Colour>(6)};
    expected.colours[2] = picture(1, 1, {9, 8, 7}).colours[0];
    check_loads_as(file, expected);
    check_loads_as(file.substr(0, file.size() - 9), expected);
    check_unwritable(file, "animation");
    check_load_refused(webp_animation(2, 2, picture(1, 1, {9, 8, 7})), {"damaged"});
}

TEST_CASE("WebP is upright, and is written back with its metadata") {
    constexpr int profile_exif_and_xmp = 0x2C;
    const Picture source = ramps(5, 3, 3);
    const std::string file = extended_webp(profile_exif_and_xmp, 5, 3,
                                           riff_chunk("ICCP", "profile") + webp_image_chunk(source) +
                                               riff_chunk("EXIF", "Exif\0\0"s + exif_by_ada(6)) +
                                               riff_chunk("XMP ", "<xmp/>") + riff_chunk("OURS", "own"));
    CHECK(max_difference(load_raw(file), turned(source, 6)) < 1e-4);
    check_info(file, clkit::ImageFormat::webp, 3, 5);
    CHECK(load_raw(file.substr(0, file.size() - 16)).width == 3);

    const clkit::detail::HostImage image = decoded(file);
    CHECK(image.metadata.unwritable.empty());
    const std::string after = encode_webp(image, image.metadata.storage);
    CHECK(max_difference(picture_by_libwebp(after), source) == 0);
    check_mentions(after, {riff_chunk("ICCP", "profile"), riff_chunk("EXIF", exif_by_ada(6)),
                           riff_chunk("XMP ", "<xmp/>"), riff_chunk("OURS", "own")});
}

TEST_CASE("a lossy WebP file's quality is inferred") {
    Picture source = ramps(96, 64, 3);
    for (std::size_t index = 0; index < source.colours.size() / 2; index += 3) {
        source.colours[index][index % 2] = 0;
    }
    for (const float quality : {10.0F, 40.0F, 75.0F, 90.0F, 100.0F}) {
        const int found = decoded(webp_of(source, quality)).metadata.storage.quality.value();
        CHECK_MESSAGE(std::abs(static_cast<float>(found) - quality) <= 5, found, " for ", quality);
    }
}

TEST_CASE("WebP is saved lossy, or lossless at a quality of 100") {
    const Picture source = ramps(37, 21, 4);
    const clkit::ImageBuffer image = clkit::load_image_from_memory(context(), webp_of(source));
    CHECK(max_difference(picture_by_libwebp(saved(image, "a.webp", {.webp_quality = 100})), source) == 0);
    const std::string lossy = saved(image, "a.WebP");
    check_mentions(lossy, {"VP8 "});
    CHECK(mean_difference(picture_by_libwebp(lossy), source) < 2);
    check_refused<clkit::ImageError>(
        [] { return saved(image_of(16384, 1, std::vector<clkit::Pixel>(16384)), "a.webp"); }, {"16383"});
}

TEST_CASE("public WebP files load") {
    if (const auto file = case_file("public/lossy_alpha.webp")) {
        check_loads_as(*file, picture_by_libwebp(*file));
        check_unwritable(case_file("public/anim.webp").value(), "animation");
    }
}

TEST_CASE("a small WebP file cannot claim much memory" * doctest::test_suite("scale")) {
    const Picture dot = picture(1, 1, {9, 8, 7});
    check_refused_under_cap(webp_animation(60000, 60000, dot), {"60000x60000", "max_pixels"});
    check_refused_under_cap(webp_animation(16000, 16000, dot), {"not enough memory"});
}
