#include <clkit/image/color.hpp>

#include "reference/color.hpp"
#include "shim/shim.hpp"
#include "support/images.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <future>

namespace {

using clkit::ImageBuffer;
using clkit::PixelChain;
using clkit::ToneCurve;
using namespace test;
using reference::Step;
namespace steps = reference::steps;

constexpr double tolerance = 1e-5;

/// Random pixels, and in the first row transparent, black, bright and negative ones.
Image awkward_image(int width, int height) {
    const std::vector<Color> awkward{
        {0.25, 0.5, 0.125, 0.5}, {}, {0, 0, 0, 1}, {4, 2, 1, 1}, {-0.125, 0.5, 0, 0.5}};
    const Image random = Image::random(width, height);
    return {width, height,
            [&](int x, int y) { return y == 0 && x < std::ssize(awkward) ? awkward[x] : random.at(x, y); }};
}

/// `function` takes a source, or a source and a destination.
void check_step(const char* name, const Step& step, const auto& function) {
    for (const Image& image : {awkward_image(1, 1), awkward_image(263, 67)}) {
        INFO(std::string{name}, " on ", image.width(), "x", image.height());
        const Image expected = stepped(image, {step});
        ImageBuffer buffer = image.upload(test::context());
        CHECK(max_error(function(buffer), expected) < tolerance);
        function(buffer, buffer);
        CHECK(max_error(buffer, expected) < tolerance);
    }
}

}  // namespace

TEST_CASE("each step matches the reference, also in place") {
    check_step("grayscale", steps::saturation(0),
               [](auto&... images) { return clkit::grayscale(images...); });
    check_step("invert", steps::invert(), [](auto&... images) { return clkit::invert(images...); });
    check_step("exposure", steps::exposure(-1.5),
               [](auto&... images) { return clkit::exposure(images..., -1.5F); });
    check_step("contrast", steps::contrast(1.25, 0.18),
               [](auto&... images) { return clkit::contrast(images..., 1.25F); });
    check_step("no contrast", steps::contrast(0, 0.5),
               [](auto&... images) { return clkit::contrast(images..., 0, 0.5F); });
    check_step("saturation", steps::saturation(1.75),
               [](auto&... images) { return clkit::saturation(images..., 1.75F); });
    check_step("reinhard", steps::tone_map(), [](auto&... images) { return clkit::tone_map(images...); });
    check_step("aces", steps::tone_map(ToneCurve::aces),
               [](auto&... images) { return clkit::tone_map(images..., ToneCurve::aces); });
    check_step("threshold", steps::threshold(0.4),
               [](auto&... images) { return clkit::threshold(images..., 0.4F); });
    check_step(
        "levels",
        [](const Color& c) {
            return Color{(c[0] - 0.25) * 2, c[1] / 2, 1 - c[2], c[3]};
        },
        [](auto&... images) {
            return clkit::levels(images..., {{0.25F, 0, 1}, {0.75F, 2, 0}});
        });
    static constexpr clkit::ColorMatrix matrix{
        .r = {0.5F, 0.25F, -1, 0.125F, 0.75F}, .b = {1}, .a = {0, -1, 0, 2, 0.25F}};
    check_step("color_matrix", steps::color_matrix(matrix),
               [](auto&... images) { return clkit::color_matrix(images..., matrix); });
}

TEST_CASE("extreme pixels survive the steps") {
    ImageBuffer image{test::context(), 3, 1};
    image.write(
        std::vector<clkit::Pixel>{{infinity, 0, 3e38F, 1}, {1e-30F, 0, 0, 1e-30F}, {0.3F, 0.3F, 0.3F, 1}});
    const std::vector<clkit::Pixel> mapped = clkit::tone_map(image).read();
    CHECK(mapped[0].r == doctest::Approx(1));
    CHECK(mapped[0].b == doctest::Approx(1));
    CHECK(mapped[1].r / mapped[1].a == doctest::Approx(0.5));
    CHECK(clkit::grayscale(image).read()[2] == clkit::Pixel{0.3F, 0.3F, 0.3F, 1});
}

TEST_CASE("contrast is accurate over the range of floats") {
    std::vector<clkit::Pixel> pixels{{infinity, -0.0F, not_a_number, 1}};
    for (int tenths = -800; tenths <= 800; ++tenths) {
        pixels.push_back({std::exp2(static_cast<float>(tenths) / 10), 0, 0, 1});
    }
    const std::vector<clkit::Pixel> bent =
        clkit::contrast({clkit::Buffer{test::context(), pixels}, pixels.size(), 1}, 1.5F, 1).read();
    CHECK(bent[0].r == infinity);
    CHECK(bent[0].g == 0);
    CHECK(std::isnan(bent[0].b));
    CHECK(std::equal(bent.begin() + 1, bent.end(), pixels.begin() + 1,
                     [](const auto& after, const auto& before) {
                         return std::abs(after.r / std::pow(double{before.r}, 1.5) - 1) < 2e-5;
                     }));
}

TEST_CASE("a chain applies its steps in order, and in place without a copy") {
    const Image image = awkward_image(263, 67);
    const PixelChain chain = PixelChain{}.exposure(1).contrast(1.5F).saturation(0.5F).tone_map().invert();
    for (const clkit::Context& context : test::contexts()) {
        ImageBuffer buffer = image.upload(context);
        context.release_scratch();
        chain.apply(buffer, buffer);
        CHECK(context.scratch_bytes() == 0);
        CHECK(max_error(buffer, stepped(image, {steps::exposure(1), steps::contrast(1.5, 0.18),
                                                steps::saturation(0.5), steps::tone_map(),
                                                steps::invert()})) < tolerance);
    }
    CHECK(max_error(PixelChain{}.apply(image.upload(test::context())), image) == 0);
    CHECK(chain.apply(ImageBuffer{test::context(), 0, 5}).height() == 5);
}

TEST_CASE("a chain may have more parameters than a launch can carry") {
    PixelChain chain;
    for (int step = 0; step < 13; ++step) {
        chain.color_matrix({.r = {0, 1}, .g = {0, 0, 1}, .b = {1}});
    }
    const Image image = awkward_image(9, 7);
    CHECK(max_error(chain.apply(image.upload(test::context())),
                    stepped(image, {[](const Color& c) {
                                return Color{c[1], c[2], c[0], c[3]};
                            }})) < tolerance);
}

TEST_CASE("expressions see straight colour, their position and their parameters") {
    const Image image = awkward_image(263, 67);
    PixelChain chain;
    chain.expression("pow(fabs(rgb.zyx), (float3)(gamma)) * gain  // brighter", {{"gamma", 2}, {"gain", 9}})
        .invert()
        .expression("(float4)(r + (float)x / width,\n g + (float)y / height, b * gain, rgba.w * a)",
                    {{"gain", 9}})
        .set("gain", 0.5F);
    const auto expected = [&](int x, int y) {
        const Step step = [&](const Color& c) {
            return Color{1 - c[2] * c[2] / 2 + x / 263.0, 1 - c[1] * c[1] / 2 + y / 67.0,
                         (1 - c[0] * c[0] / 2) / 2, c[3] * c[3]};
        };
        return reference::stepped({1, 1, [&](int, int) { return image.at(x, y); }}, {step}).at(0, 0);
    };
    for (const clkit::Context& context : test::contexts()) {
        CHECK(max_error(chain.apply(image.upload(context)), {263, 67, expected}) < tolerance);
    }

    // Infinite where alpha is 0.
    CHECK(max_error(PixelChain{}.expression("0.25f / a").apply(image.upload(test::context())),
                    {263, 67, [&](int x, int y) {
                         const double alpha = image.at(x, y)[3];
                         return alpha > 0 ? Color{0.25, 0.25, 0.25, alpha} : Color{};
                     }}) < tolerance);
}

TEST_CASE("a number in an expression is a float, also without its suffix") {
    if (test::context().device().platform_name() == "Oclgrind") {
        return test::skip("Oclgrind ignores -cl-single-precision-constant");
    }
    clkit::ImageBuffer image{test::context(), 1, 1};
    image.write(std::vector<clkit::Pixel>{{1, 0.5F, 0.25F, 1}});
    const clkit::Pixel halved = PixelChain{}.expression("rgb * 0.5").apply(image).read().front();
    CHECK(std::vector{halved.r, halved.g, halved.b, halved.a} == std::vector{0.5F, 0.25F, 0.125F, 1.0F});
}

TEST_CASE("a chain is one kernel, and other parameters do not build it again") {
    const clkit::Context context{test::context().device()};
    const Image image = awkward_image(9, 7);
    const ImageBuffer source = image.upload(context);
    ImageBuffer result{context, 9, 7};
    const auto chain_with = [](float value) {
        return PixelChain{}.exposure(value).saturation(value).expression("rgb * gain", {{"gain", value}});
    };
    const auto check = [&](const PixelChain& chain, double value, double gain) {
        const test::shim::Usage before = test::shim::usage();
        chain.apply(source, result);
        const test::shim::Usage after = test::shim::usage();
        CHECK(max_error(result, stepped(image, {steps::exposure(value), steps::saturation(value),
                                                steps::exposure(std::log2(gain))})) < tolerance);
        CHECK(after.launches - before.launches == 1);
        return after.builds - before.builds;
    };
    if (test::shim::usage().launches == 0) {
        return test::skip("calls to the driver cannot be counted in this build");
    }
    CHECK(check(chain_with(1), 1, 1) == 1);
    CHECK(check(chain_with(0.5F), 0.5, 0.5) == 0);
    CHECK(check(chain_with(0.5F).set("gain", 2), 0.5, 2) == 0);
    CHECK(check(chain_with(0.5F).exposure(0), 0.5, 0.5) == 1);
}

TEST_CASE("threads may share a chain") {
    const Image image = awkward_image(31, 17);
    const ImageBuffer source = image.upload(test::context());
    const PixelChain chain = PixelChain{}.invert().exposure(-1);
    const auto apply = [&] { return chain.apply(source); };
    std::array results{std::async(std::launch::async, apply), std::async(std::launch::async, apply)};
    for (std::future<ImageBuffer>& result : results) {
        CHECK(max_error(result.get(), stepped(image, {steps::invert(), steps::exposure(-1)})) < tolerance);
    }
}

TEST_CASE("composite_over matches the reference, into a new image or either input") {
    const Image back = Image::random(261, 19, 2);
    for (const clkit::Context& context : test::contexts()) {
        for (const Image& front : {awkward_image(261, 19), awkward_image(1, 1), awkward_image(300, 7)}) {
            for (const clkit::CompositeOptions& options :
                 {clkit::CompositeOptions{}, {5, 3, 0.5F}, {-7, -2}, {INT32_MIN, INT32_MAX}}) {
                INFO(front.width(), "x", front.height(), " at ", options.x, ", ", options.y);
                const Image expected = composited(front, back, options);
                ImageBuffer foreground = front.upload(context);
                ImageBuffer background = back.upload(context);
                CHECK(max_error(clkit::composite_over(foreground, background, options), expected) <
                      tolerance);
                ImageBuffer& destination = front.width() == back.width() ? foreground : background;
                clkit::composite_over(foreground, background, destination, options);
                CHECK(max_error(destination, expected) < tolerance);
            }
        }
    }
}

TEST_CASE("bad steps are refused and leave the destination") {
    const Image original = awkward_image(4, 3);
    ImageBuffer image = original.upload(test::context());
    const ImageBuffer other{test::context(), 3, 4};
    check_refused([&] { clkit::exposure(image, image, not_a_number); }, {"exposure", "'stops'", "nan"});
    check_refused([&] { clkit::exposure(image, image, 200); }, {"126", "200"});
    check_refused([&] { clkit::contrast(image, image, -1); }, {"contrast", "'factor'", "-1"});
    check_refused([&] { clkit::contrast(image, image, 1, 0); }, {"'pivot'"});
    check_refused([&] { clkit::saturation(image, image, infinity); }, {"saturation", "inf"});
    check_refused([&] { clkit::threshold(image, image, not_a_number); }, {"threshold", "'level'"});
    check_refused([&] { clkit::color_matrix(image, image, {.b = {not_a_number}}); }, {"color_matrix", "nan"});
    check_refused([&] { clkit::levels(image, image, {.black = {0, 1, 0}}); }, {"levels", "different"});
    check_refused([&] { clkit::invert(other, image); }, {"invert", "3x4", "4x3"});
    check_refused(
        [&] {
            clkit::invert(ImageBuffer{test::contexts().back(), 4, 3}, image);
        },
        {"another Context"});
    check_refused([&] { clkit::composite_over(image, other, image); }, {"'background' is 3x4", "4x3"});
    check_refused([&] { clkit::composite_over(other, image, image, {.opacity = not_a_number}); },
                  {"'opacity'"});

    PixelChain chain;
    check_refused([&] { chain.expression(" "); }, {"empty"});
    check_refused([&] { chain.expression("r", {{"2x", 1}}); }, {"'2x'", "identifier"});
    check_refused([&] { chain.expression("r", {{"width", 1}}); }, {"'width'", "taken"});
    check_refused([&] { chain.expression("r", {{"k", 1}, {"k", 2}}); }, {"'k'", "twice"});
    check_refused([&] { chain.expression("r", {{"k", not_a_number}}); }, {"'k'", "nan"});
    CHECK(chain.empty());
    chain.expression("rgb * gain", {{"gain", 1}}).expression("rgb * gian");
    check_refused([&] { chain.set("level", 1); }, {"'level'", "gain"});
    check_refused<clkit::BuildError>(
        [&] { chain.apply(image, image); },
        {"<expression 2> 'rgb * gian'", "undeclared identifier 'gian'", "<expression 2>:1:7"});
    CHECK(max_error(image, original) == 0);
}
