// What filter_file() reads and writes, and how it fails.
#include <clkit/image/decoded_image.hpp>

#include "image/chain/strips/both_routes.hpp"
#include "image/profile/profiles.hpp"
#include "shim/shim.hpp"

#include <algorithm>
#include <thread>

namespace {

namespace fs = std::filesystem;
using clkit::FilterFileOptions;
using clkit::ImageError;
using clkit::PixelChain;
using test::check_routes_agree;
using test::noisy_png;
using test::thinnest_strips;

constexpr int narrow = 67;
constexpr int tall = 601;

FilterFileOptions saving(const clkit::SaveOptions& options) {
    return {.save = options, .strip_bytes = thinnest_strips};
}

const FilterFileOptions like_input{
    .choose_save = [](const clkit::InputFile& input) { return input.in_place_options; },
    .strip_bytes = thinnest_strips};

std::string tall_jpeg(const test::JpegCoding& coding = {.luma_across = 2, .luma_down = 2}) {
    return test::jpeg_by_libjpeg(test::waves(narrow, tall), coding);
}

std::ptrdiff_t files_in(const test::TemporaryFolder& folder) {
    return std::distance(fs::directory_iterator{folder.path()}, {});
}

TEST_CASE("shrinking averages light") {
    const test::TemporaryFolder folder;
    const auto stripes = [](int /*x*/, int y, int /*channel*/) { return y % 2 * UINT8_MAX; };
    filter_file(test::context(), folder.write("in.png", test::png_of(80, 2000, 3, 8, {}, stripes)),
                PixelChain{}.resize_to_fit(100, 100, clkit::Interpolation::area), folder.path() / "out.png",
                {.strip_bytes = thinnest_strips});
    const test::Picture half_light{
        4, 100, {400, {test::linear_to_srgb(0.5), test::linear_to_srgb(0.5), test::linear_to_srgb(0.5), 1}}};
    CHECK(max_difference(test::reference_png(folder.path() / "out.png"), half_light) < 1);
}

TEST_CASE("every kind of input gives the whole image's result") {
    if (!test::runs_sweep()) {
        return;
    }
    for (const int channels : {1, 2, 3, 4}) {
        for (const int bits : {8, 16}) {
            CAPTURE(channels);
            CAPTURE(bits);
            CHECK(check_routes_agree(
                      {noisy_png(narrow, tall, channels, bits), {}, ".png", saving({.png_bits = bits}), 0}) ==
                  static_cast<std::size_t>(channels));
        }
    }
    using Coding = test::JpegCoding;
    for (const Coding& coding :
         {Coding{.luma_across = 4}, Coding{.progressive = true}, Coding{.space = Coding::gray},
          Coding{.space = Coding::cmyk}, Coding{.luma_down = 2, .restart_interval = 3}}) {
        check_routes_agree({.input = tall_jpeg(coding), .extension = ".jpg", .tolerance = 0});
    }
    const std::string jpeg = tall_jpeg();
    check_routes_agree({jpeg.substr(0, jpeg.size() - 2)});
    check_routes_agree({jpeg, PixelChain{}.gaussian_blur(2)});
    check_routes_agree(
        {noisy_png(narrow, tall, 4), {}, ".png", {.load = {.raw = true}, .save = {.raw = true}}, 0});
}

TEST_CASE("every format is read and written") {
    if (!test::runs_sweep()) {
        return;
    }
    const clkit::ImageBuffer image = test::loaded(noisy_png(narrow, tall, 4));
    for (const std::string extension : {".jpg", ".bmp", ".tga", ".hdr", ".exr", ".tif", ".webp"}) {
        CAPTURE(extension);
        try {
            clkit::check_save_format("a" + extension);
            const std::string input = test::saved(image, extension);
            check_routes_agree({input, {}, extension, saving({.webp_quality = 100})});
        } catch (const ImageError& error) {
            test::check_mentions(error.what(), {"build"});
            test::skip("this build cannot write " + extension);
        }
    }
    check_routes_agree({noisy_png(narrow, tall, 4), {}, ".jpg", saving({.background = {1, 0.5F, 0}}), 0});
}

TEST_CASE("every orientation is applied, also one that follows the pixels") {
    if (!test::runs_sweep()) {
        return;
    }
    const std::string png = noisy_png(narrow, tall, 2, 16);
    constexpr std::size_t end_chunk_bytes = 12;
    for (int orientation = 1; orientation <= 8; ++orientation) {
        CAPTURE(orientation);
        const std::string exif = test::exif_with_orientation(orientation);
        check_routes_agree(
            {test::jpeg_with_exif(tall_jpeg(), exif), {}, ".png", saving({.keep_metadata = true}), 0});
        check_routes_agree(
            {std::string{png}.insert(png.size() - end_chunk_bytes, test::png_chunk("eXIf" + exif))});
    }
}

TEST_CASE("colour profiles are applied and kept") {
    if (!test::runs_sweep()) {
        return;
    }
    const std::string p3 = test::rgb_profile(test::p3_gamut, test::srgb_curve());
    for (const std::string& profile : {p3, test::profile_with_tables(p3, true)}) {
        const std::string input = noisy_png(narrow, tall, 3, 8, test::iccp_chunk(profile));
        check_routes_agree({input});
        check_routes_agree({input, {}, ".png", saving({.color_space = clkit::ColorSpace::srgb})});
    }
    check_routes_agree(
        {noisy_png(narrow, tall, 1, 8, test::iccp_chunk(test::gray_profile(test::gamma_curve(1.8))))});
    check_routes_agree({tall_jpeg(), {}, ".png", saving({.color_space = clkit::ColorSpace::adobe_rgb})});
}

TEST_CASE("one pixel anywhere decides on colour and on alpha") {
    if (!test::runs_sweep()) {
        return;
    }
    constexpr int nowhere = -1;
    for (const int colored : {nowhere, 0, tall / 2, tall - 1}) {
        for (const int clear : {nowhere, tall / 3, tall - 1}) {
            const auto sample = [&](int x, int y, int channel) {
                const bool differs =
                    x == narrow - 1 && (channel == 3 ? y == clear : channel == 2 && y == colored);
                return (channel == 3 ? UINT8_MAX : (x + y) % 200 + 1) - (differs ? 1 : 0);
            };
            const std::string input = test::png_of(narrow, tall, 4, 8, {}, sample);
            CHECK(check_routes_agree({.input = input, .tolerance = 0}) ==
                  (colored == nowhere ? 1U : 3U) + (clear == nowhere ? 0U : 1U));
        }
    }
    CHECK(check_routes_agree({noisy_png(narrow, tall, 1), {}, ".png", saving({.allow_gray = false})}) == 3);
    CHECK(check_routes_agree({tall_jpeg(), PixelChain{}.rotate(10)}) == 4);
}

TEST_CASE("a file can be its own output, and stay what it is") {
    const std::string jpeg = test::jpeg_with_exif(tall_jpeg({.quality = 71}), test::exif_with_orientation(6));
    const std::string two_bits = test::png_start(4, 1, 2) + test::png_end(test::bytes({0, 0x1B}));
    std::string late_chunk = noisy_png(4, 1, 1);
    late_chunk.insert(late_chunk.rfind("IEND") - 4, test::png_chunk("tRNS" + test::bytes({0, 0})));
    for (const std::string& input : {jpeg, tall_jpeg({.progressive = true}), two_bits, late_chunk}) {
        check_routes_agree({input, {}, ".any", like_input, 0});
    }
    const test::TemporaryFolder folder;
    const fs::path file = folder.write("a.png", jpeg);
    filter_file(test::context(), file, {}, folder.path() / "b.png");
    filter_file(test::context(), file, {}, file, {.strip_bytes = thinnest_strips});
    CHECK((test::contents_of(file) == test::contents_of(folder.path() / "b.png")));

    folder.write("a.png", jpeg + "....ftypmp42");
    test::check_refused<ImageError>([&] { filter_file(test::context(), file, {}, file, like_input); },
                                    {"in place", "appended video"});
}

TEST_CASE("a damaged input gets the error of load_image, even beyond a crop, and nothing is written") {
    const std::string png = noisy_png(narrow, tall, 3);
    const std::string jpeg = tall_jpeg();
    std::string flipped = png;
    flipped[png.size() - 100] ^= 1;
    const std::string ended_early = jpeg.substr(0, jpeg.size() * 3 / 4) + "\xFF\xD9";
    const test::TemporaryFolder folder;
    const fs::path old = folder.write("old.png", "old");
    for (const std::string& input :
         {png.substr(0, png.size() / 2), flipped, jpeg.substr(0, jpeg.size() / 2), ended_early,
          test::jpeg_with_exif(ended_early, test::exif_with_orientation(3)), std::string{"junk"}}) {
        const fs::path file = folder.write("in", input);
        std::string expected;
        try {
            (void)load_image(test::context(), file);
        } catch (const ImageError& error) {
            expected = error.what();
        }
        REQUIRE(!expected.empty());
        for (const fs::path& output : {old, folder.path() / "new.jpg"}) {
            test::check_refused<ImageError>(
                [&] {
                    filter_file(test::context(), file, PixelChain{}.crop({0, 0, 8, 8}), output, saving({}));
                },
                {expected});
        }
    }
    CHECK(test::contents_of(old) == "old");
    CHECK(files_in(folder) == 2);
}

TEST_CASE("bad steps, options and outputs are refused") {
    if (!test::runs_sweep()) {
        return;
    }
    const test::TemporaryFolder folder;
    const fs::path input = folder.write("in.jpg", tall_jpeg());
    const fs::path output = folder.path() / "out.png";
    const auto job = [&](const PixelChain& chain, const fs::path& file,
                         const FilterFileOptions& options = {}) {
        return [=] { filter_file(test::context(), input, chain, file, options); };
    };
    test::check_refused(job(PixelChain{}.crop({0, 0, 100, 1}), output), {"crop", "reaches outside"});
    test::check_refused(job({}, output, saving({.png_bits = 7})), {"png_bits"});
    const clkit::ImageBuffer dot{test::context(), 1, 1};
    test::check_refused(job(PixelChain{}.expression("other", {{"other", dot}}), output), {"'other' is 1x1"});
    test::check_refused<ImageError>(job(PixelChain{}.crop({0, 0, 0, 1}), output), {"out.png", "empty"});
    test::check_refused<ImageError>(job({}, folder.path() / "out.psd"), {".psd"});
    test::check_refused<ImageError>(job({}, {}), {"no extension"});
    test::check_refused<ImageError>(job({}, folder.path() / "absent" / "out.png"), {"Cannot save", "absent"});
    test::check_refused<ImageError>(job({}, output, {.load = {.max_pixels = 9}}), {"max_pixels"});
    test::check_refused([&] { filter_file(std::shared_future<clkit::Context>{}, input, {}, output); },
                        {"future"});
    CHECK(files_in(folder) == 1);
}

TEST_CASE("a chain that measures needs no output") {
    if (!test::runs_sweep()) {
        return;
    }
    const test::TemporaryFolder folder;
    const fs::path input = folder.write("in.jpg", tall_jpeg());
    const PixelChain chain = PixelChain{}.histogram();
    clkit::ImageBuffer image = load_image(test::context(), input);
    CHECK((filter_file(test::context(), input, chain, {}) == chain.apply(image, image)));
    CHECK(files_in(folder) == 1);
}

TEST_CASE("progress rises to 1 before the file is written, and can cancel") {
    const test::TemporaryFolder folder;
    const fs::path input = folder.write("in.jpg", tall_jpeg());
    const fs::path output = folder.path() / "out.png";
    std::vector<double> shares;
    const auto note = [&](double share) {
        CHECK_FALSE(exists(output));
        shares.push_back(share);
    };
    filter_file(test::context(), input, {}, output, {.progress = note, .strip_bytes = thinnest_strips});
    CHECK(std::ranges::is_sorted(shares));
    CHECK((shares.size() > 2 && shares.back() == 1 && shares.end()[-2] < 1));

    remove(output);
    for (const double limit : {0.5, 1.0}) {
        const auto cancel = [&](double share) {
            if (share >= limit) {
                throw std::runtime_error{"cancelled"};
            }
        };
        test::check_refused<std::runtime_error>(
            [&] {
                filter_file(test::context(), input, {}, output,
                            {.progress = cancel, .strip_bytes = thinnest_strips});
            },
            {"cancelled"});
    }
    CHECK(files_in(folder) == 1);
}

TEST_CASE("a context may come late, or fail to") {
    const test::TemporaryFolder folder;
    const fs::path input = folder.write("in.jpg", tall_jpeg());
    const auto refusal = []() -> clkit::Context { throw clkit::Error{"no device"}; };
    test::check_refused<clkit::Error>(
        [&] {
            filter_file(std::async(std::launch::deferred, refusal), input, {}, folder.path() / "late.png");
        },
        {"no device"});
    const auto slow_start = [] {
        std::this_thread::sleep_for(std::chrono::milliseconds{50});
        return test::context();
    };
    filter_file(std::async(std::launch::async, slow_start), input, {}, folder.path() / "late.png");
    filter_file(test::context(), input, {}, folder.path() / "ready.png");
    CHECK((test::contents_of(folder.path() / "late.png") == test::contents_of(folder.path() / "ready.png")));
}

TEST_CASE("rows keep their order where the decoder reuses its memory") {
    if (!test::runs_sweep()) {
        return;
    }
    constexpr std::size_t width = 2000;
    constexpr std::size_t height = 4000;
    constexpr std::size_t prime = 251;
    std::string input = "P6 2000 4000 255\n";
    for (std::size_t sample = 0; sample < width * height * 3; ++sample) {
        input += static_cast<char>(sample % prime);
    }
    check_routes_agree({input, {}, ".png", {}, 0});
}

TEST_CASE("a device that decodes and encodes JPEG gives the host's file") {
    if (!test::runs_sweep()) {
        return;
    }
    const clkit::Context& portable = test::contexts().back();
    const std::string jpeg = test::jpeg_by_libjpeg(test::waves(1203, 873), {.luma_across = 2});
    for (const int orientation : {1, 6, 7}) {
        const std::string input = test::jpeg_with_exif(jpeg, test::exif_with_orientation(orientation));
        check_routes_agree({input, {}, ".jpg", {.save = {.keep_metadata = true}}, 0}, portable);
    }
}

TEST_CASE("an image may exceed the largest allocation, and takes little of the device's memory") {
    if (!test::runs_sweep()) {
        return;
    }
    using test::shim::Pretence;
    constexpr int width = 300;
    constexpr int height = 6000;
    static_assert(std::size_t{width} * height * 3 > Pretence::small_allocation_bytes);
    const std::string input = test::jpeg_by_libjpeg(test::waves(width, height));
    const test::TemporaryFolder folder;
    const fs::path file = folder.write("in.jpg", input);
    const fs::path output = folder.path() / "out.png";
    const PixelChain thumbnail = PixelChain{}.resize_to_fit(200, 200).auto_levels();
    const clkit::Context& usual = test::context();

    const Pretence pretence{Pretence::Kind::small_allocations};
    const clkit::Context small;
    if (small.device().limits().max_allocation_bytes != Pretence::small_allocation_bytes) {
        return test::skip("the shim sees no calls on this system");
    }
    test::check_refused<ImageError>([&] { (void)load_image(small, file); }, {"largest allocation"});
    for (const PixelChain& chain : {thumbnail, PixelChain{}}) {
        test::shim::reset_peak();
        const std::size_t before = test::shim::usage().bytes;
        filter_file(small, file, chain, output);
        CHECK(test::shim::usage().peak_bytes - before < Pretence::small_allocation_bytes);
        const test::Picture expected =
            test::load_raw(test::saved(chain.apply(load_image(usual, file)), ".png"));
        CHECK(max_difference(test::reference_png(output), expected) < 1.01);
    }
    test::check_refused([&] { filter_file(small, file, PixelChain{}.auto_levels(), output); },
                        {"300x6000", "largest allocation", "Shrink"});
}

}  // namespace
