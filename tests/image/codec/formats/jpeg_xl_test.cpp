// JPEG XL files that libjxl writes here.
#include "image/codec/formats/checks.hpp"

#include <jxl/encode_cxx.h>

namespace {

using namespace test;

struct JxlCoding {
    std::uint32_t channels = 3;
    std::uint32_t bits = 8;
    int orientation = 1;
    bool is_lossless = true;
    JxlPrimaries primaries = JXL_PRIMARIES_SRGB;
    JxlTransferFunction transfer = JXL_TRANSFER_FUNCTION_SRGB;
    std::string exif;
};

std::string jxl_of(const Picture& source, const JxlCoding& coding) {
    const JxlEncoderPtr encoder = JxlEncoderMake(nullptr);
    JxlBasicInfo info;
    JxlEncoderInitBasicInfo(&info);
    info.xsize = static_cast<std::uint32_t>(source.width);
    info.ysize = static_cast<std::uint32_t>(source.height);
    info.bits_per_sample = coding.bits;
    info.exponent_bits_per_sample = coding.bits == 32 ? 8 : 0;
    info.num_color_channels = coding.channels < 3 ? 1 : 3;
    info.num_extra_channels = 1 - coding.channels % 2;
    info.alpha_bits = info.num_extra_channels * coding.bits;
    info.orientation = static_cast<JxlOrientation>(coding.orientation);
    info.uses_original_profile = coding.is_lossless ? JXL_TRUE : JXL_FALSE;
    if (!coding.exif.empty()) {
        const std::string box = std::string(4, '\0') + coding.exif;
        JxlEncoderUseBoxes(encoder.get());
        JxlEncoderAddBox(encoder.get(), "Exif", reinterpret_cast<const std::uint8_t*>(box.data()), box.size(),
                         JXL_TRUE);
    }
    REQUIRE(JxlEncoderSetBasicInfo(encoder.get(), &info) == JXL_ENC_SUCCESS);
    JxlColorEncoding color;
    JxlColorEncodingSetToSRGB(&color, coding.channels < 3 ? JXL_TRUE : JXL_FALSE);
    color.primaries = coding.primaries;
    color.transfer_function = coding.transfer;
    color.gamma = 1 / 1.8;
    REQUIRE(JxlEncoderSetColorEncoding(encoder.get(), &color) == JXL_ENC_SUCCESS);
    JxlEncoderFrameSettings* settings = JxlEncoderFrameSettingsCreate(encoder.get(), nullptr);
    JxlEncoderSetFrameLossless(settings, coding.is_lossless ? JXL_TRUE : JXL_FALSE);
    JxlEncoderFrameSettingsSetOption(settings, JXL_ENC_FRAME_SETTING_EFFORT, 3);
    const std::vector samples = samples_of<float>(source, coding.channels, 1);
    const JxlPixelFormat layout{coding.channels, JXL_TYPE_FLOAT, JXL_NATIVE_ENDIAN, 0};
    REQUIRE(JxlEncoderAddImageFrame(settings, &layout, samples.data(), samples.size() * sizeof(float)) ==
            JXL_ENC_SUCCESS);
    JxlEncoderCloseInput(encoder.get());
    std::string file(1 << 16, '\0');
    auto* next = reinterpret_cast<std::uint8_t*>(file.data());
    std::size_t room = file.size();
    REQUIRE(JxlEncoderProcessOutput(encoder.get(), &next, &room) == JXL_ENC_SUCCESS);
    return file.substr(0, file.size() - room);
}

/// Only a size header, in which both sides have 30 bits, and default metadata.
std::string jxl_claiming(std::uint64_t side) {
    const std::uint64_t field = (side - 1) << 2 | 3;
    constexpr std::uint64_t square = 1;
    constexpr std::uint64_t all_default = 3;
    return "\xFF\x0A" +
           little_endian(8, {static_cast<std::int64_t>(field << 1 | square << 33 | all_default << 36)});
}

}  // namespace

TEST_CASE("JPEG XL loads at each depth, in colour and gray") {
    for (const std::uint32_t channels : {1, 2, 3, 4}) {
        const std::uint32_t bits = channels % 3 == 1 ? 8 : 16;
        const Picture source = ramps(37, 21, channels, (1 << bits) - 1);
        check_loads_as(jxl_of(source, {channels, bits}), source);
    }
    const Picture bright{2, 1, {{4, 0.5, 0, 1}, {0.25, 100, 2, 1}}};
    CHECK(max_difference(load_light(jxl_of(bright, {.bits = 32, .transfer = JXL_TRANSFER_FUNCTION_LINEAR})),
                         bright) == 0);
    const Picture source = ramps(37, 21, 3);
    const std::string lossy = jxl_of(source, {.is_lossless = false});
    CHECK(mean_difference(load_raw(lossy), source) < 2);
    check_cuts_lose_nothing(lossy);
}

TEST_CASE("JPEG XL is upright, and its metadata is read") {
    const Picture source = ramps(5, 3, 3);
    for (int orientation = 1; orientation <= 8; ++orientation) {
        const std::string file = jxl_of(source, {.orientation = orientation, .exif = exif_by_ada()});
        const Picture expected = turned(source, orientation);
        CHECK(max_difference(load_raw(file), expected) < 1e-4);
        check_info(file, clkit::ImageFormat::jpeg_xl, expected.width, expected.height);
        CHECK(decoded(file).metadata.exif == exif_by_ada());
    }
}

TEST_CASE("JPEG XL's colour tags are applied") {
    const auto check_light = [](const Colour& codes, const JxlCoding& coding, const Colour& light) {
        CHECK(max_difference(load_light(jxl_of({1, 1, {codes}}, coding)), {1, 1, {light}}) < 1);
    };
    check_light({221 / 255.0, 70 / 255.0, 51 / 255.0, 1}, {.primaries = JXL_PRIMARIES_P3},
                {0.872, 0.033, 0.017, 1});
    check_light({0.5, 0.5, 0.5, 1}, {.bits = 16, .transfer = JXL_TRANSFER_FUNCTION_GAMMA},
                {0.287, 0.287, 0.287, 1});
    check_light({0.5, 0.5, 0.5, 1}, {.bits = 32}, {0.214, 0.214, 0.214, 1});
    // The reference white of each.
    check_light({0.5807, 0.5807, 0.5807, 1},
                {.bits = 16, .primaries = JXL_PRIMARIES_2100, .transfer = JXL_TRANSFER_FUNCTION_PQ},
                {1, 1, 1, 1});
    check_light({0.75, 0.75, 0.75, 1},
                {.bits = 16, .primaries = JXL_PRIMARIES_2100, .transfer = JXL_TRANSFER_FUNCTION_HLG},
                {1, 1, 1, 1});
}

TEST_CASE("a small JPEG XL file cannot claim much memory" * doctest::test_suite("scale")) {
    check_refused_under_cap(jxl_claiming(60000), {"60000x60000", "max_pixels"});
    check_refused_under_cap(jxl_claiming(16000), {"not enough memory"});
}
