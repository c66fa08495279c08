// The steps' grammar, and that each step reaches its filter with the right values.
#include <clkit/clkit.hpp>

#include "image/chain/step_table.hpp"
#include "support/images.hpp"
#include "support/support.hpp"

#include <random>
#include <set>

namespace {

using namespace clkit;
using detail::StepArguments;
using Texts = std::vector<std::string>;

PixelChain chain_of(const Texts& steps) {
    PixelChain chain;
    for (const std::string& step : steps) {
        chain.step(step);
    }
    return chain;
}

void check_bad_step(const char* step, std::initializer_list<std::string_view> parts) {
    test::check_refused([&] { PixelChain{}.step(step); }, parts);
}

ImageBuffer noise(std::size_t width, std::size_t height) {
    std::mt19937 random{1};
    std::uniform_real_distribution<float> value{0.1F, 0.5F};
    std::vector<Pixel> pixels(width * height);
    for (Pixel& pixel : pixels) {
        pixel = {value(random), value(random), value(random), 0.5F + value(random)};
    }
    return {Buffer<Pixel>{test::context(), pixels}, width, height};
}

TEST_CASE("a step's values go in order or by name") {
    const detail::StepSyntax syntax{"step", {{"first"}, {"second", "2"}, {"third", ""}}};
    CHECK(syntax.usage() == "step:FIRST[:second=2][:THIRD]");
    CHECK(StepArguments{syntax, "step:-1.5e1"}.number("first") == -15);
    CHECK(StepArguments{syntax, "step:1"}.integer("second") == 2);
    CHECK(StepArguments{syntax, "step:1"}.text("third").empty());
    CHECK(StepArguments{syntax, "step:1:+7"}.integer("second") == 7);
    CHECK(StepArguments{syntax, "step:third=1, 2/3, 4:5"}.cells("third") == std::vector<float>{1, 2, 3, 4});
    CHECK(StepArguments{syntax, "step:second=1:first=64x48"}.size("first") == detail::Dimensions{64, 48});
}

TEST_CASE("text keeps its colons and equals signs") {
    const detail::StepSyntax syntax{"step", {{.name = "text", .is_text = true}, {"left", "0"}}};
    CHECK(StepArguments{syntax, "step:x==1 ? r : g>=b"}.text("text") == "x==1 ? r : g>=b");
    const StepArguments path{syntax, R"(step:C:\logo.png:left=3)"};
    CHECK(path.text("text") == R"(C:\logo.png)");
    CHECK(path.integer("left") == 3);
}

TEST_CASE("a bad step is refused with its cause and usage") {
    check_bad_step("blur:2", {"no step 'blur'", "gaussian-blur"});
    check_bad_step("", {"no step ''"});
    check_bad_step("gaussian-blur", {"'sigma' needs a value", "gaussian-blur:SIGMA[:border=clamp]"});
    check_bad_step("gaussian-blur:", {"'sigma' needs a value"});
    check_bad_step("gaussian-blur:2px", {"'sigma' must be a number", "2px"});
    check_bad_step("gaussian-blur:nan", {"must be a number"});
    check_bad_step("gaussian-blur:1e300", {"range of a float"});
    check_bad_step("gaussian-blur:2:sigma=3", {"'sigma' is given twice"});
    check_bad_step("gaussian-blur:2:edge=wrap", {"no parameter 'edge'"});
    check_bad_step("gaussian-blur:2:repeat", {"clamp, mirror, wrap, zero"});
    check_bad_step("invert:1", {"too many values"});
    check_bad_step("box-blur:1.5", {"whole number"});
    check_bad_step("box-blur:4294967297", {"whole number"});
    check_bad_step("erode:1,2,3", {"two for x and y"});
    check_bad_step("convolve:1,2,3/4", {"same length"});
    check_bad_step("crop:4x4:-1", {"'x' must be 0 or more"});
    check_bad_step("crop:4x", {"640x480"});
    check_bad_step("warp-affine:1,0/0,1", {"2 rows of 3"});
    check_bad_step("color-matrix:1,0,0", {"3 or 4 rows"});
    check_bad_step("levels:0,1", {"'black'", "three"});
    check_bad_step("contrast:-1", {"contrast:-1", "factor"});
    for (const char* size : {"resize:x", "resize:0x5", "resize:-5%", "resize:64", "resize:999999999999x"}) {
        check_bad_step(size, {"640x, x480 or 50%"});
    }
}

TEST_CASE("values that a filter refuses are found before any image is") {
    for (const char* step :
         {"gaussian-blur:-1", "box-blur:-1", "median:3", "convolve:1,1", "bilateral:99",
          "convolve-separable:1,1", "unsharp-mask:-1", "rotate:5:area", "auto-levels:0.9",
          "warp-affine:0,0,0/0,0,0", "histogram:0", "warp-perspective:0,0,0,0/1,1,1,0/2,2,1,1/0,1,0,1",
          "remap:map.exr:method=area", "expression:r:with=r=a.png", "expression:r:with=a.png",
          "composite:a.png:opacity=2"}) {
        INFO(std::string{step});
        check_bad_step(step, {step, "Usage: "});
    }
}

TEST_CASE("a step's files are listed before they are read") {
    for (const char* step :
         {"lut:no such", "remap:no such", "composite:no such", "expression:sky:with=sky=no such"}) {
        const PixelChain chain = chain_of({"sobel", step});
        CHECK(chain.files() == std::vector<std::filesystem::path>{"no such"});
        test::check_refused<Error>([&] { chain.check(test::context()); }, {"no such"});
    }
    test::check_refused<BuildError>(
        [&] {
            chain_of({"sobel", "expression:rbg"}).check(test::context());
        },
        {"rbg"});
}

TEST_CASE("every step gives what its function does") {
    if (!test::runs_sweep()) {
        return;
    }
    const ImageBuffer in = noise(12, 8);
    const test::TemporaryFolder folder;
    const ImageBuffer layer = noise(3, 2);
    save_image(layer, folder.path() / "layer.exr");

    std::set<std::string> tested{"statistics", "histogram"};
    const auto same = [&](const Texts& steps, const ImageBuffer& expected) {
        INFO(steps.front());
        const std::vector<Pixel> pixels = expected.read();
        const auto view = test::Image::view(static_cast<int>(expected.width()),
                                            static_cast<int>(expected.height()), pixels);
        CHECK(test::max_error(chain_of(steps).apply(in), view) < 1e-5);
        for (const std::string& step : steps) {
            tested.insert(step.substr(0, step.find(':')));
        }
    };
    using enum Interpolation;
    same({"gaussian-blur:0.3:wrap"}, gaussian_blur(in, 0.3F, Border::wrap));
    same({"convolve-separable:1,2,3:3,0,1:wrap:filter"},
         convolve_separable(in, {1, 2, 3}, {3, 0, 1}, Border::wrap, ConvolveAlpha::filter));
    same({"box-blur:1,0:mirror"}, box_blur(in, {1, 0}, Border::mirror));
    same({"convolve:1,2,3:zero:keep"}, convolve(in, {{1, 2, 3}}, Border::zero, ConvolveAlpha::keep));
    same({"unsharp-mask:0.3:2:0.001"}, unsharp_mask(in, {0.3F, 2, 0.001F}));
    same({"unsharp-mask:linear=yes"}, unsharp_mask(in, {.linear = true}));
    same({"fit:6x6"}, resize(in, 6, 4));
    same({"sobel"}, sobel(in));
    same({"median"}, median_filter(in, 1));
    same({"bilateral:0.5:0.3"}, bilateral_filter(in, {0.5F, 0.3F}));
    same({"erode:1"}, erode(in, 1));
    same({"dilate:1"}, dilate(in, 1));

    same({"resize:7x9:nearest"}, resize(in, 7, 9, nearest));
    for (const std::string half : {"resize:6x", "resize:x4", "resize:50%", "fit:6x6", "fit:100x4"}) {
        same({half + ":nearest"}, resize(in, 6, 4, nearest));
    }
    same({"resize:1%:nearest"}, resize(in, 1, 1, nearest));
    same({"fit:100x100:nearest"}, in);
    same({"crop:5x4:2:1"}, crop(in, {2, 1, 5, 4}));
    same({"flip:vertical"}, flip(in, Flip::vertical));
    same({"rotate:-450"}, rotate_quarter_turns(in, -1));
    ImageBuffer warped{test::context(), 15, 13};
    warp_affine(in, warped, Affine::rotation(30, 6, 4).then(Affine::translation(1.5, 2.5)));
    same({"rotate:30"}, warped);
    warp_affine(in, warped, {1, 0.25, 2, 0.5, 1.5, -1});
    same({"warp-affine:1,0.25,2/0.5,1.5,-1:15x13"}, warped);

    same({"exposure:1", "contrast:1.5:0.3", "saturation:2", "color-matrix:0,1,0/1,0,0/0,0.5,1",
          "tone-map:aces", "levels:0.1,0,0.2:0.9", "invert", "expression:x < 6 ? rgb.zxy : rgb"},
         PixelChain{}
             .exposure(1)
             .contrast(1.5F, 0.3F)
             .saturation(2)
             .color_matrix({{0, 1, 0, 0, 0}, {1, 0, 0, 0, 0}, {0, 0.5F, 1, 0, 0}})
             .tone_map(ToneCurve::aces)
             .levels({{0.1F, 0, 0.2F}, {0.9F, 0.9F, 0.9F}})
             .invert()
             .expression("x < 6 ? rgb.zxy : rgb")
             .apply(in));
    same({"threshold:0.4", "grayscale"}, PixelChain{}.threshold(0.4F).grayscale().apply(in));
    same({"auto-levels:0.1:yes"}, auto_levels(in, {0.1F, true}));
    same({"composite:" + (folder.path() / "layer.exr").string() + ":x=-1:y=2:opacity=0.5"},
         composite_over(layer, in, {-1, 2, 0.5F}));

    same({"fill:4x4:nearest"}, resize(crop(in, {2, 0, 8, 8}), 4, 4, nearest));
    const Perspective tilt =
        Perspective::between({{{0, 0}, {12, 0}, {12, 8}, {0, 8}}}, {{{2, 1}, {9, 0}, {12, 8}, {0, 7}}});
    same({"warp-perspective:0,0,2,1/12,0,9,0/12,8,12,8/0,8,0,7"}, warp_perspective(in, tilt));
    warp_perspective(in, warped, {{{{1, 0, 2}, {0, 1, 0}, {0.01, 0, 1}}}});
    same({"warp-perspective:1,0,2/0,1,0/0.01,0,1:15x13"}, warped);
    const std::string layer_file = (folder.path() / "layer.exr").string();
    same({"remap:" + layer_file + ":units=fractions"},
         remap(in, layer, bilinear, Border::zero, MapUnits::fractions));
    same({"crop:3x2",
          "expression:a > 0 ? one * two.x : rgba:with=one=" + layer_file + ":with=two=" + layer_file},
         expression(layer, "rgba * r"));
    const std::filesystem::path cube = folder.write("look.cube", "LUT_1D_SIZE 2\n1 0 0\n0 1 0.5\n");
    same({"lut:" + cube.string() + ":encoding=linear"},
         apply_lut(in, ColorLut::from_file(cube), TransferCurve::linear));
    CHECK(tested.size() == detail::spelled_steps().size());
}

}  // namespace
