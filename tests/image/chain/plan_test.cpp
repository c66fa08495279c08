// What the planner fuses, and that each kind of plan gives the right pixels.
#include <clkit/image/color.hpp>

#include "image/chain/frames.hpp"
#include "reference/color.hpp"
#include "reference/geometry.hpp"
#include "shim/shim.hpp"

namespace {

using namespace clkit;
using namespace test;
using Names = std::vector<std::vector<std::string>>;

Names names_in(const ChainPlan& plan) {
    Names names;
    std::ranges::transform(plan.passes, std::back_inserter(names), &ChainPass::steps);
    return names;
}

}  // namespace

TEST_CASE("a usual chain is one launch, and new values build nothing") {
    const DeviceFrame source{test::context(), HostFrame::random(132, 76, PixelFormat::nv12)};
    const DeviceFrame result{test::context(), HostFrame::random(66, 38, PixelFormat::rgba8)};
    const Image halved = resized(source.original().image(), 66, 38, Interpolation::area, Border::clamp);
    int round = 0;
    for (const float value : {0.5F, 1.0F, 0.1F, 1.3F}) {
        const PixelChain chain = PixelChain{}
                                     .resize(66, 38, Interpolation::area)
                                     .exposure(-value)
                                     .gaussian_blur(value, Border::mirror);
        const shim::Usage before = shim::usage();
        chain.apply(source.frame(), result.frame());
        const shim::Usage after = shim::usage();
        const Image expected =
            gaussian_blur(stepped(halved, {reference::steps::exposure(-value)}), value, Border::mirror);
        CHECK(result.read().max_error(expected) < allowed_error(PixelFormat::rgba8));
        if (after.launches == 0) {
            return skip("calls to the driver cannot be counted in this build");
        }
        CHECK(after.launches - before.launches == 1);
        CHECK(after.builds - before.builds == (round++ == 0 ? 1 : 0));
    }
}

TEST_CASE("a plan says what shares a pass") {
    const ImageBuffer image{test::context(), 640, 480};
    const ChainPlan plan =
        PixelChain{}.median_filter(1).exposure(1).resize(320, 240, Interpolation::area).plan(image);
    CHECK(names_in(plan) == Names{{"median_filter", "exposure", "resize"}});
    CHECK((plan.width == 320 && plan.height == 240));
    check_mentions(to_string(plan), {"Pass 1: median_filter, exposure, resize", "4 channels"});

    const ChainPlan apart = PixelChain{}.invert().bilateral_filter().sobel().sobel(Border::wrap).plan(image);
    CHECK(names_in(apart) == Names{{"invert"}, {"bilateral_filter"}, {"sobel"}, {"sobel"}});
    CHECK(!apart.passes[1].is_fused);

    const Buffer<std::uint8_t> memory{test::context(), 640 * 480 * 3};
    const auto channels = [&](PixelFormat format, const PixelChain& chain) {
        return chain.plan(Frame{memory, 640, 480, format}).passes.back().channels;
    };
    CHECK(channels(PixelFormat::gray8, PixelChain{}.contrast(2).gaussian_blur(2).levels({})) == 1);
    CHECK(channels(PixelFormat::gray8, PixelChain{}.gaussian_blur(2).color_matrix({})) == 3);
    CHECK(channels(PixelFormat::nv12, PixelChain{}.gaussian_blur(2)) == 3);
    CHECK(channels(PixelFormat::nv12, PixelChain{}.gaussian_blur(2, Border::zero)) == 4);
}

TEST_CASE("chains of several passes equal their definition") {
    const DeviceFrame gray{test::context(), HostFrame::random(150, 131, PixelFormat::gray8)};
    const Image image = gray.original().image();
    const DeviceFrame result{test::context(), gray.original()};

    const PixelChain wide = PixelChain{}.gaussian_blur(30, Border::mirror);
    CHECK(wide.plan(gray.frame(), result.frame()).passes.size() > 1);
    wide.apply(gray.frame(), result.frame());
    CHECK(result.read().max_error(gaussian_blur(image, 30, Border::mirror)) <
          allowed_error(PixelFormat::gray8));

    const std::vector<Measurement> measured =
        PixelChain{}.channel_statistics().box_blur(200).channel_statistics().apply(gray.frame(),
                                                                                   result.frame());
    CHECK(result.read().max_error(box_blur(image, 200, Border::clamp)) < allowed_error(PixelFormat::gray8));
    REQUIRE(measured.size() == 2);
    CHECK(std::get<ChannelStatistics>(measured[0]).g.max == 1);
    CHECK(std::get<ChannelStatistics>(measured[1]).g.max < 0.9F);
}

TEST_CASE("a long chain is cut where its kernel would have too many arguments") {
    if (!runs_sweep()) {
        return;
    }
    Image expected = Image::random(40, 30);
    ImageBuffer image = expected.upload(test::context());
    const Image layer = Image::random(9, 9, 3);
    PixelChain chain;
    for (int step = 0; step < 30; ++step) {
        chain.composite_over(layer.upload(test::context()), {step, step});
        expected = composited(layer, expected, {step, step});
    }
    for (int step = 0; step < 7; ++step) {
        chain.rotate_quarter_turns(1);
        expected = turned_clockwise(expected);
    }
    CHECK(chain.plan(image).passes.size() >= 3);
    chain.apply(image, image);
    CHECK(max_error(image, expected) < 1e-5);
}

TEST_CASE("an expression takes other images, and may write one of them") {
    const Image first = Image::random(45, 9);
    const DeviceFrame mask{test::context(), HostFrame::random(45, 9, PixelFormat::gray8)};
    const Image weights = mask.original().image();
    const Image second = Image::random(45, 9, 2);
    const Image expected = first.derive([=](int x, int y) {
        const Color a = first.at(x, y);
        const Color b = second.at(x, y);
        const double weight = weights.at(x, y)[0];
        Color mixed = (a[3] > 0 ? 1 - weight : 0) * a + (b[3] > 0 ? weight * a[3] / b[3] : 0) * b;
        mixed[3] = a[3];
        return mixed;
    });
    const ImageBuffer source = first.upload(test::context());
    ImageBuffer other = second.upload(test::context());
    PixelChain blend;
    blend.expression("mix(rgb, other.xyz, mask.x)", {{"other", source}, {"mask", mask.frame()}});
    blend.set("other", other).apply(source, other);
    CHECK(max_error(other, expected) < 1e-5);

    const ImageBuffer small{test::context(), 3, 3};
    check_refused([&] { (void)blend.apply(small); }, {"'other' is 45x9", "3x3"});
    check_refused([&] { blend.set("mask", 1); }, {"'mask' is an image"});
    check_refused([&] { (void)expression(small, "r", {{"k", 1}, {"k", small}}); }, {"given twice"});
}

TEST_CASE("an empty foreground changes nothing") {
    const Image image = Image::random(20, 3);
    for (const Context& context : contexts()) {
        for (const auto& [width, height] : {std::pair{0, 0}, {0, 5}, {5, 0}}) {
            CHECK(max_error(composite_over(ImageBuffer{context, width, height}, image.upload(context)),
                            image) == 0);
        }
    }
}
