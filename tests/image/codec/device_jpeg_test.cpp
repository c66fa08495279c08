// JPEG by the kernels, which must give libjpeg's samples, bytes and errors.
#include <clkit/image/decoded_image.hpp>
#include <clkit/image/pending_save.hpp>

#include "image/codec/both_jpeg_codecs.hpp"
#include "image/codec/file_parts.hpp"
#include "image/codec/jpeg_stuffing.hpp"
#include "image/codec/needed_channels.hpp"
#include "image/profile/profiles.hpp"

#include <cstdlib>
#include <limits>
#include <random>
#include <tuple>

namespace {

using namespace test;
using clkit::detail::HostImage;
using clkit::detail::Storage;

/// Waves with noise, in steps of 8 bits. A strength of 1 reaches black and white all over.
Picture grainy(std::size_t width, std::size_t height, double strength = 0.1) {
    std::mt19937 random{static_cast<unsigned>(width)};
    std::uniform_real_distribution<double> noise{-strength, strength};
    Picture result = waves(width, height);
    for (Colour& colour : result.colours) {
        for (double& value : std::span{colour}.first(3)) {
            value = std::round(std::clamp(value + noise(random), 0.0, 1.0) * 255) / 255;
        }
    }
    return result;
}

const std::vector<JpegCoding> samplings{{},
                                        {.luma_across = 2},
                                        {.luma_down = 2},
                                        {.luma_across = 2, .luma_down = 2},
                                        {.space = JpegCoding::gray},
                                        {.luma_across = 2, .luma_down = 2, .space = JpegCoding::gray}};

/// Its launches can be counted, and it takes the kernels even on a CPU.
const clkit::Context& profiled_context() {
    static const clkit::Context shared{
        context().device(),
        {.portable = context().device().type() == clkit::DeviceType::cpu, .profile = true, .cache_bytes = 0}};
    return shared;
}

/// Returns whether the kernels took the scan.
bool check_decoders_agree(std::string_view file) {
    const JpegOutcome outcome = decode_jpeg_with(&profiled_context(), file);
    CHECK(outcome.is_like(decode_jpeg_with(nullptr, file)));
    return outcome.by_kernels;
}

std::size_t start_of_scan(const std::string& file) {
    const std::size_t marker = file.find("\xFF\xDA");
    return marker + 2 + file[marker + 3];
}

/// Since the last call.
std::size_t launches_of(std::string_view kernel) {
    const std::vector<clkit::KernelProfile> profile = profiled_context().take_profile();
    const auto found = std::ranges::find(profile, kernel, &clkit::KernelProfile::name);
    return found != profile.end() ? found->launches : 0;
}

bool has_launched(std::string_view kernel) {
    return launches_of(kernel) > 0;
}

std::string as_text(const std::vector<std::byte>& contents) {
    return {reinterpret_cast<const char*>(contents.data()), contents.size()};
}

TEST_CASE("a scan is unstuffed in pieces of any size") {
    const std::string coded =
        bytes({1, 0xFF, 0, 0xFF, 0, 2, 0xFF, 0xFF, 0xD0, 0xFF, 0, 0xFF, 0xD1, 0, 0xFF, 0xD9, 7});
    for (std::size_t size = 1; size < 9; ++size) {
        clkit::detail::ScanUnstuffer scan{coded, 3};
        std::string unstuffed;
        for (std::vector<std::byte> piece(size); piece.size() == size; unstuffed += as_text(piece)) {
            piece.resize(scan.read(piece));
        }
        CHECK(unstuffed == bytes({1, 0xFF, 0xFF, 2, 0xFF, 0}));
        CHECK(scan.is_complete());
        CHECK(scan.interval_ends() == std::vector<std::size_t>{4, 5, 6});
        CHECK(scan.rest() == "\7");
    }
    // A wrong marker, an early end, an empty interval, a filled stuffing, and two cuts.
    for (const std::string& irregular :
         {bytes({1, 0xFF, 0xD1, 2, 0xFF, 0xD9}), bytes({1, 0xFF, 0xD9}), bytes({1, 0xFF, 0xD0, 0xFF, 0xD9}),
          bytes({0xFF, 0xFF, 0, 0xFF, 0xD0, 2, 0xFF, 0xD9}), bytes({1, 0xFF, 0xD0, 2, 0xFF}), bytes({1})}) {
        clkit::detail::ScanUnstuffer scan{irregular, 2};
        std::array<std::byte, 16> piece{};
        CHECK(scan.read(piece) < piece.size());
        CHECK(!scan.is_complete());
    }
}

TEST_CASE("the kernels decode every sampling and size as libjpeg does") {
    for (JpegCoding coding : samplings) {
        for (const auto& [width, height] : {std::pair{5, 1}, {17, 34}, {30, 15}, {96, 48}}) {
            for (const unsigned interval : {0, 1, 7}) {
                INFO(width, "x", height, ", ", coding.luma_across, "x", coding.luma_down, ", ", interval);
                coding.restart_interval = interval;
                coding.optimized = interval == 7;
                CHECK(check_decoders_agree(jpeg_by_libjpeg(grainy(width, height), coding)));
            }
        }
    }
}

TEST_CASE("the kernels decode long scans of any quality and with any tables") {
    const Picture harsh = grainy(283, 201, 1);
    const Picture mild = grainy(283, 201);
    for (const int quality : {1, 50, 97}) {
        CAPTURE(quality);
        const JpegCoding usual{.quality = quality, .luma_across = 2, .luma_down = 2};
        CHECK(check_decoders_agree(jpeg_by_libjpeg(harsh, usual)));
        CHECK(check_decoders_agree(jpeg_by_libjpeg(mild, usual)));
        CHECK(check_decoders_agree(jpeg_by_libjpeg(harsh, {.quality = quality, .optimized = true})));
        CHECK(check_decoders_agree(jpeg_by_libjpeg(mild, {.quality = quality, .restart_interval = 500})));
        CHECK(check_decoders_agree(jpeg_by_libjpeg(mild, {.quality = quality, .shares_tables = true})));
    }
    CHECK(check_decoders_agree(jpeg_by_libjpeg(mild, {.quality = 100})));
}

TEST_CASE("the kernels decode scans that repeat, where a decoder that is out of step stays so") {
    const std::string tile = jpeg_by_libjpeg({32, 8, std::vector(256, Colour{0.5, 0.5, 0.5, 1})});
    const std::size_t scan = start_of_scan(tile);
    const auto repeated = [&](const std::string& four_mcus, int side) {
        constexpr std::size_t height_offset = 5;
        std::string file = tile.substr(0, scan);
        file.replace(file.find("\xFF\xC0") + height_offset, 4, big_endian(2, {side, side}));
        for (int count = 0; count < side / 32 * side / 8; ++count) {
            file += four_mcus;
        }
        std::ignore = profiled_context().take_profile();
        return file + "\xFF\xD9";
    };
    // The flat tile's bits fill whole bytes. Guesses find the start of its MCUs.
    CHECK(check_decoders_agree(repeated(tile.substr(scan, tile.size() - 2 - scan), 1440)));
    CHECK(launches_of("synchronize") == 2);

    // Zeros make MCUs of 199 bits, and nothing shows where those start.
    const std::string zeros(100, '\0');
    CHECK(check_decoders_agree(repeated(zeros, 448)));
    CHECK(launches_of("synchronize") > 2);
    if (runs_sweep()) {
        CHECK(!check_decoders_agree(repeated(zeros, 1280)));
        CHECK(!has_launched("decode_coefficients"));
    }
}

TEST_CASE("the kernels take the oddities that libjpeg passes over") {
    const std::string file = jpeg_by_libjpeg(grainy(64, 48), {.restart_interval = 20});
    const std::size_t tables = file.find("\xFF\xC4");
    CHECK(check_decoders_agree(std::string{file}.erase(tables, file.find("\xFF\xDD") - tables)));
    CHECK(check_decoders_agree(file + "appended"));
    for (const std::size_t marker : {file.find("\xFF\xD0", start_of_scan(file)), file.size() - 2}) {
        CHECK(check_decoders_agree(std::string{file}.insert(marker, 3, '\xFF')));
        CHECK(check_decoders_agree(std::string{file}.insert(marker, 400, '\0')));
    }
}

TEST_CASE("libjpeg decodes the kinds of JPEG that the kernels do not") {
    const Picture source = grainy(40, 24);
    for (const JpegCoding& coding : {JpegCoding{.progressive = true}, JpegCoding{.arithmetic = true},
                                     JpegCoding{.luma_across = 4}, JpegCoding{.space = JpegCoding::ycck}}) {
        CHECK(!check_decoders_agree(jpeg_by_libjpeg(source, coding)));
    }
    CHECK(!check_decoders_agree(jpeg_by_libjpeg(grainy(4, 9), {.luma_across = 2})));
    const std::string file = jpeg_by_libjpeg(source);
    CHECK(!check_decoders_agree(file.substr(0, file.size() - 2)));
    CHECK(!check_decoders_agree(std::string{file}.insert(file.size() - 2, jpeg_segment(0xFE, "comment"))));

    // With such steps, samples overflow in ways that depend on the host's processor.
    constexpr std::size_t steps_offset = 5;
    CHECK(!check_decoders_agree(
        std::string{file}.replace(file.find("\xFF\xDB") + steps_offset, 64, 64, '\xF0')));
}

TEST_CASE("a damaged JPEG gives the same samples or error with the kernels") {
    std::mt19937 random{2};
    const int rounds = runs_sweep() ? 60 : 6;
    int taken = 0;
    int left = 0;
    for (JpegCoding coding : samplings) {
        for (const unsigned interval : {0, 3}) {
            coding.restart_interval = interval;
            coding.optimized = coding.luma_down == 2;
            const std::string file = jpeg_by_libjpeg(grainy(50, 35), coding);
            for (int round = 0; round < rounds; ++round) {
                std::string damaged = file;
                const std::size_t first = round % 4 == 0 ? 2 : start_of_scan(file);
                const std::size_t at = first + random() % (file.size() - 2 - first);
                switch (random() % 3) {
                    case 0: damaged[at] = static_cast<char>(damaged[at] ^ 1 << random() % 8); break;
                    case 1: damaged.erase(at, 1 + random() % 3); break;
                    default: damaged.insert(at, 1 + random() % 3, static_cast<char>(random()));
                }
                ++(check_decoders_agree(damaged) ? taken : left);
            }
        }
    }
    CHECK(taken > rounds);
    CHECK(left > rounds);
}

TEST_CASE("the kernels decode other programs' files as libjpeg does") {
    const char* const folder = std::getenv("CLKIT_TEST_IMAGES");
    if (folder == nullptr || *folder == '\0') {
        return skip("CLKIT_TEST_IMAGES does not name the folder of public images");
    }
    for (const char* name :
         {"photos/rocket.jpg", "photos/harvesters.jpeg", "jpeg/baseline/32x32x8_restarts.jpg",
          "jpeg/photo/peacock.default.jpeg", "jpeg/photo/peacock.grayscale.jpeg",
          "jpeg/photo/peacock.s1x1-444.jpeg", "jpeg/photo/peacock.s2x1-422.jpeg"}) {
        INFO(std::string{name});
        CHECK(check_decoders_agree(contents_of(std::filesystem::path{folder} / name)));
    }
}

TEST_CASE("the kernels encode the bytes that libjpeg does") {
    for (const JpegCoding& coding : samplings) {
        for (const auto& [width, height] : {std::pair{1, 1}, {8, 24}, {18, 34}, {71, 35}}) {
            INFO(width, "x", height, ", ", coding.luma_across, "x", coding.luma_down);
            JpegCoding finest = coding;
            finest.quality = 100;
            const HostImage image = clkit::detail::decode_jpeg(
                jpeg_by_libjpeg(grainy(width, height, width > 20 ? 1 : 0.1), finest));
            for (const int quality : {3, 90, 100}) {
                Storage like_file = image.metadata.storage;
                like_file.quality = quality;
                for (const Storage& storage : {Storage{.quality = quality}, like_file}) {
                    CHECK((encode_jpeg_with(profiled_context(), image, storage) ==
                           encode_jpeg(image, storage)));
                }
            }
        }
    }
    // Rare symbols among so many need codes of more than 16 bits, until those are shortened.
    const HostImage large = clkit::detail::decode_jpeg(jpeg_by_libjpeg(grainy(900, 700), {.quality = 95}));
    const Storage& storage = large.metadata.storage;
    const std::string optimized = encode_jpeg(large, storage);
    CHECK((encode_jpeg_with(profiled_context(), large, storage) == optimized));
    constexpr std::size_t longest_codes_offset = 20;
    const std::size_t luma_ac_table = optimized.find("\xFF\xC4", optimized.find("\xFF\xC4") + 1);
    CHECK(static_cast<std::uint8_t>(optimized[luma_ac_table + longest_codes_offset]) > 2);

    for (const JpegCoding& coding : {JpegCoding{.progressive = true}, JpegCoding{.arithmetic = true}}) {
        const HostImage image = clkit::detail::decode_jpeg(jpeg_by_libjpeg(grainy(16, 16), coding));
        CHECK(encode_jpeg_with(profiled_context(), image, image.metadata.storage).empty());
    }
}

TEST_CASE("a large JPEG loads and saves by the kernels, with the host's results") {
    const clkit::Context& device = profiled_context();
    std::ignore = device.take_profile();
    // An EXIF segment that turns the image.
    const std::string exif = std::string{"Exif\0\0MM\0*", 10} + big_endian(4, {8}) +
                             big_endian(2, {1, 0x112, 3}) + big_endian(4, {1}) + big_endian(2, {6, 0}) +
                             big_endian(4, {0});
    const std::string file = with_segments(
        jpeg_by_libjpeg(grainy(1203, 873), {.quality = 99, .luma_across = 2}), jpeg_segment(0xE1, exif));
    const auto contents = std::as_bytes(std::span{file});
    const auto by_host = clkit::DecodedImage::from_memory(contents, {.raw = true});
    const std::vector<clkit::Pixel> expected = by_host.upload(device).read();
    CHECK(!has_launched("inverse_dct"));

    const TemporaryFolder folder;
    const clkit::ImageBuffer image = clkit::load_image(device, folder.write("in.jpg", file), {.raw = true});
    CHECK(has_launched("inverse_dct"));
    CHECK(image.width() == 873);
    CHECK((image.read() == expected));
    const auto by_device = clkit::DecodedImage::from_memory(device, contents, {.raw = true});
    CHECK(has_launched("inverse_dct"));
    CHECK((by_device.upload(context()).read() == expected));
    check_refused<clkit::ImageError>(
        [&] { return clkit::DecodedImage::from_memory(device, contents.first(contents.size() / 2)); },
        {"cut short"});

    Picture upright{image.width(), image.height(), {}};
    for (const clkit::Pixel& pixel : expected) {
        upright.colours.push_back({pixel.r, pixel.g, pixel.b, 1});
    }
    const clkit::PendingSave save{image, folder.path() / "out.jpg", {.raw = true}};
    CHECK(has_launched("write_blocks"));
    save.write();
    CHECK((contents_of(folder.path() / "out.jpg") ==
           jpeg_by_libjpeg(upright, {.luma_across = 2, .luma_down = 2})));

    const std::string in_place =
        as_text(clkit::save_image_to_memory(image, clkit::ImageFormat::jpeg, by_device.in_place_options()));
    CHECK(has_launched("tally_symbols"));
    const std::string optimized =
        jpeg_by_libjpeg(upright, {.quality = 99, .luma_across = 2, .optimized = true});
    CHECK(in_place.ends_with(optimized.substr(optimized.find("\xFF\xDB"))));
    CHECK(in_place.find("Exif") != std::string::npos);
}

TEST_CASE("the host applies a profile with tables to samples that the kernels decoded") {
    if (!runs_sweep()) {
        return;
    }
    std::ignore = profiled_context().take_profile();
    const std::string profile = profile_with_tables(rgb_profile(p3_gamut, srgb_curve()), false);
    constexpr std::size_t part_bytes = 60'000;
    const auto parts = static_cast<int>((profile.size() + part_bytes - 1) / part_bytes);
    std::string segments;
    for (int part = 0; part < parts; ++part) {
        segments += jpeg_segment(0xE2, "ICC_PROFILE" + bytes({0, part + 1, parts}) +
                                           profile.substr(part * part_bytes, part_bytes));
    }
    const std::string plain = jpeg_by_libjpeg(waves(1024, 1024));
    const std::string file = with_segments(plain, segments);
    const auto pixels_by_host = [](const std::string& contents) {
        return clkit::DecodedImage::from_memory(std::as_bytes(std::span{contents}))
            .upload(profiled_context())
            .read();
    };
    const std::vector<clkit::Pixel> expected = pixels_by_host(file);
    CHECK((expected != pixels_by_host(plain)));
    CHECK(!has_launched("inverse_dct"));
    CHECK((clkit::load_image_from_memory(profiled_context(), file).read() == expected));
    CHECK(has_launched("inverse_dct"));
}

TEST_CASE_TEMPLATE("the kernels keep colour and alpha for a single pixel", Sample, std::uint8_t,
                   std::uint16_t) {
    using namespace clkit::detail;
    constexpr Sample full = std::numeric_limits<Sample>::max();
    constexpr std::size_t pixels = 10'001;
    const auto check = [&](const std::array<Sample, 4>& last, DroppableChannels droppable,
                           const std::vector<std::size_t>& kept_channels) {
        std::vector<Sample> rgba;
        std::vector<Sample> expected;
        for (std::size_t index = 1; index <= pixels; ++index) {
            const auto gray = static_cast<Sample>(index);
            const std::array pixel = index < pixels ? std::array{gray, gray, gray, full} : last;
            rgba.insert(rgba.end(), pixel.begin(), pixel.end());
            for (const std::size_t channel : kept_channels) {
                expected.push_back(pixel[channel]);
            }
        }
        SampleFormat format{sizeof(Sample) == 1 ? SampleType::uint8 : SampleType::uint16};
        const clkit::Buffer<Sample> samples{profiled_context(), rgba};
        const auto kept = keep_needed_channels(samples.template as<std::byte>(), format, droppable);
        CHECK(format.order == order_of_channels(kept_channels.size()));
        CHECK((kept.template as<Sample>().read() == expected));
    };
    constexpr DroppableChannels both{.alpha = true, .color = true};
    check({5, 5, 5, full}, both, {0});
    check({5, 5, 5, full - 1}, both, {0, 3});
    check({5, 5, 6, full}, both, {0, 1, 2});
    check({5, 6, 5, 0}, both, {0, 1, 2, 3});
    check({5, 5, 5, full}, {.alpha = true, .color = false}, {0, 1, 2});
    check({5, 5, 5, full}, {.alpha = false, .color = true}, {0, 3});
}

TEST_CASE("a large gray image is saved with one channel") {
    clkit::ImageBuffer image{profiled_context(), 1024, 1024};
    image.write(std::vector<clkit::Pixel>(image.pixels().size(), {0.6F, 0.6F, 0.6F, 1}));
    for (const clkit::ImageFormat format : {clkit::ImageFormat::png, clkit::ImageFormat::jpeg}) {
        const std::string file = as_text(clkit::save_image_to_memory(image, format, {.raw = true}));
        CHECK(has_launched("keep_channels"));
        const HostImage saved = clkit::detail::decode_memory(file, {UINT64_MAX, UINT64_MAX});
        CHECK(std::ranges::equal(saved.samples<std::uint8_t>(), std::vector(image.pixels().size(), 153)));
    }
}

}  // namespace
