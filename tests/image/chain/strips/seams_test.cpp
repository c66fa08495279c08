// No step may show where one strip ends and the next begins.
#include "image/chain/strips/both_routes.hpp"

namespace {

using clkit::PixelChain;
using Steps = std::vector<std::string>;

PixelChain chain_of(const Steps& steps) {
    PixelChain chain;
    for (const std::string& step : steps) {
        chain.step(step);
    }
    return chain;
}

/// With 16 bits, both routes use the same kernels, which halves the time for builds.
void check_seams(const std::string& input, const PixelChain& chain) {
    for (const std::size_t strip_bytes : {test::thinnest_strips, std::size_t{150'000}}) {
        CAPTURE(strip_bytes);
        test::check_routes_agree(
            {input, chain, ".png", {.save = {.png_bits = 16}, .strip_bytes = strip_bytes}});
    }
}

void check_seams(const std::string& input, std::initializer_list<Steps> chains) {
    for (const Steps& steps : chains) {
        INFO(steps.front(), " ... ", steps.back());
        check_seams(input, chain_of(steps));
    }
}

TEST_CASE("fused steps have no seams") {
    const std::string input = test::noisy_png(53, 779, 4, 16);
    check_seams(input, {{"gaussian-blur:2:mirror", "expression:rgb * y / height", "crop:41x500:x=3:y=201"}});
    if (!test::runs_sweep()) {
        return;
    }
    check_seams(input,
                {{"median:1:zero", "flip:horizontal", "resize:70x1301:lanczos:mirror"}, {"resize:9x41"}});
    check_seams(test::noisy_png(54, 1030, 3, 16), {{"resize:50%:area", "unsharp-mask"}});
}

TEST_CASE("steps that run by themselves have no seams") {
    if (!test::runs_sweep()) {
        return;
    }
    const std::string input = test::noisy_png(37, 1501, 4, 16);
    const PixelChain wide = chain_of({"bilateral:border=mirror", "erode:1,130", "box-blur:2,140:mirror"});
    const PixelChain steep = chain_of({"resize:5x4:bilinear:mirror"});
    const clkit::ImageBuffer image = clkit::load_image_from_memory(test::context(), input);
    for (const PixelChain& chain : {wide, steep}) {
        CHECK(std::ranges::none_of(chain.plan(image).passes, &clkit::ChainPass::is_fused));
        check_seams(input, chain);
    }
}

TEST_CASE("steps that need the whole image get it, and measure the same") {
    if (!test::runs_sweep()) {
        return;
    }
    check_seams(test::noisy_png(53, 401, 4, 16),
                {{"statistics", "rotate:90", "box-blur:0,2:wrap", "histogram"},
                 {"bilateral:border=mirror", "auto-levels", "rotate:10", "bilateral:border=mirror"}});
}

TEST_CASE("a layer lies where it does in the whole image") {
    if (!test::runs_sweep()) {
        return;
    }
    const clkit::ImageBuffer layer =
        clkit::load_image_from_memory(test::context(), test::noisy_png(40, 450, 4));
    check_seams(test::noisy_png(53, 779, 4, 16), PixelChain{}.composite_over(layer, {.x = -5, .y = 300}));
}

}  // namespace
