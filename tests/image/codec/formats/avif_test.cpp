// AVIF files that libavif writes here.
#include "image/codec/formats/checks.hpp"

#include <avif/avif.h>

#include <functional>

namespace {

using namespace test;

/// Lossless, unless `change` chooses a matrix.
std::string avif_of(
    const Picture& source, int depth, const std::function<void(avifImage&)>& change = [](avifImage&) {}) {
    const std::unique_ptr<avifImage, decltype(&avifImageDestroy)> image{
        avifImageCreate(static_cast<int>(source.width), static_cast<int>(source.height), depth,
                        AVIF_PIXEL_FORMAT_YUV444),
        avifImageDestroy};
    image->matrixCoefficients = AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    change(*image);
    std::vector samples = samples_of<std::uint16_t>(source, 4, 65535);
    avifRGBImage rgb{};
    avifRGBImageSetDefaults(&rgb, image.get());
    rgb.depth = 16;
    rgb.pixels = reinterpret_cast<std::uint8_t*>(samples.data());
    rgb.rowBytes = 8 * rgb.width;
    REQUIRE(avifImageRGBToYUV(image.get(), &rgb) == AVIF_RESULT_OK);
    const std::unique_ptr<avifEncoder, decltype(&avifEncoderDestroy)> encoder{avifEncoderCreate(),
                                                                              avifEncoderDestroy};
    encoder->speed = AVIF_SPEED_FASTEST;
    encoder->minQuantizer = encoder->maxQuantizer = AVIF_QUANTIZER_LOSSLESS;
    encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
    avifRWData file{};
    const std::unique_ptr<avifRWData, decltype(&avifRWDataFree)> owner{&file, avifRWDataFree};
    REQUIRE(avifEncoderWrite(encoder.get(), image.get(), &file) == AVIF_RESULT_OK);
    return {file.data, file.data + file.size};
}

}  // namespace

TEST_CASE("AVIF loads at each depth, in colour and gray") {
    check_loads_as(avif_of(ramps(18, 10, 4), 8), ramps(18, 10, 4));
    for (const int depth : {10, 12}) {
        const Picture source = ramps(18, 10, 3, (1 << depth) - 1);
        CHECK(max_difference(load_raw(avif_of(source, depth)), source) < 0.003);
    }
    const std::string gray = avif_of(ramps(18, 10, 2), 8, [](avifImage& image) {
        image.yuvFormat = AVIF_PIXEL_FORMAT_YUV400;
        image.matrixCoefficients = AVIF_MATRIX_COEFFICIENTS_BT601;
    });
    check_loads_as(gray, ramps(18, 10, 2));
    CHECK(decoded(gray).format.channels() == 2);
    check_cuts_lose_nothing(gray);
}

TEST_CASE("AVIF is cropped, then rotated, then mirrored") {
    const Picture source = ramps(6, 4, 3);
    const Picture part{2, 1, {source.colours[7], source.colours[8]}};
    for (std::uint8_t quarters = 0; quarters < 4; ++quarters) {
        for (int mirror = 0; mirror < 3; ++mirror) {
            const bool crops = quarters == 1 && mirror == 2;
            const std::string file = avif_of(source, 8, [&](avifImage& image) {
                image.transformFlags = AVIF_TRANSFORM_IROT | (mirror > 0 ? AVIF_TRANSFORM_IMIR : 0) |
                                       (crops ? AVIF_TRANSFORM_CLAP : 0);
                image.irot = {quarters};
                image.imir = {static_cast<std::uint8_t>(mirror == 2 ? 1 : 0)};
                // The offsets are those of the centre.
                image.clap = {2, 1, 1, 1, static_cast<std::uint32_t>(-1), 1, static_cast<std::uint32_t>(-1),
                              2};
            });
            Picture expected = crops ? part : source;
            for (int turn = 0; turn < quarters; ++turn) {
                expected = turned(expected, 8);
            }
            expected = turned(expected, std::array{1, 4, 2}[mirror]);
            CHECK(max_difference(load_raw(file), expected) < 1e-4);
            check_info(file, clkit::ImageFormat::avif, expected.width, expected.height);
        }
    }
}

TEST_CASE("AVIF's colour tags and metadata are read") {
    // In PQ, 0.5807 is the reference white of 203 cd/m2.
    const std::string file = avif_of({1, 1, {{0.5807, 0, 0, 1}}}, 12, [](avifImage& image) {
        image.colorPrimaries = AVIF_COLOR_PRIMARIES_BT2020;
        image.transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SMPTE2084;
        const std::string exif = exif_by_ada();
        avifImageSetMetadataExif(&image, reinterpret_cast<const std::uint8_t*>(exif.data()), exif.size());
        avifImageSetMetadataXMP(&image, reinterpret_cast<const std::uint8_t*>("<xmp/>"), 6);
    });
    CHECK(max_difference(load_light(file), {1, 1, {{1.6605, -0.1246, -0.0182, 1}}}) < 1);
    CHECK(decoded(file).metadata.exif == exif_by_ada());
    CHECK(decoded(file).metadata.xmp == "<xmp/>");
}

TEST_CASE("a public AVIF file in tiles loads") {
    if (const auto file = case_file("public/sofa_grid1x5_420.avif")) {
        const Picture sofa = load_raw(*file);
        CHECK(sofa.width == 1024);
        CHECK(sofa.height == 770);
    }
}

TEST_CASE("a small AVIF file cannot claim much memory" * doctest::test_suite("scale")) {
    std::string file = avif_of(ramps(6, 4, 3), 8);
    const auto with_side = [&](int side) {
        return file.replace(file.find("ispe") + 8, 8, big_endian(4, {side, side}));
    };
    check_refused_under_cap(with_side(60000), {"60000x60000"});
    check_refused_under_cap(with_side(16000), {"not enough memory"});
    check_refused_under_cap(with_side(100), {"100x100", "max_pixels"}, {.max_pixels = 9999});
}
