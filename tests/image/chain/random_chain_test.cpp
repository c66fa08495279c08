// Random chains between random frames. Each chain costs a build, so it is tried at several sizes and with
// several values.
#include "image/chain/frames.hpp"
#include "property/dice.hpp"
#include "reference/color.hpp"
#include "reference/geometry.hpp"

#include <fmt/format.h>

#include <functional>

namespace {

using namespace clkit;
using namespace test;

/// A chain, and what it should make of an image.
struct Case {
    const Context& context;
    PixelChain chain;
    Image expected;
    std::string text;
    /// How much the steps so far may have magnified an error.
    double gain = 1;
};

/// What decides a step's kernel. Its values are drawn anew for each size.
struct StepKind {
    int kind;
    Border border;
    int choice;
};

constexpr int color_kinds = 6;
constexpr int window_kinds = 9;
constexpr int geometry_kinds = 6;

void add_color(Case& to, const StepKind& step, Dice& dice) {
    namespace steps = reference::steps;
    const float value = dice.real(0.5F, 1.2F);
    const auto expect = [&](const reference::Step& color) { to.expected = stepped(to.expected, {color}); };
    const Image layer = Image::random(to.expected.width(), to.expected.height(), 7);
    switch (step.kind) {
        case 0: to.chain.exposure(value - 1); return expect(steps::exposure(value - 1));
        case 1: to.chain.saturation(value); return expect(steps::saturation(value));
        case 2: to.chain.invert(); return expect(steps::invert());
        case 3:
            to.chain.contrast(value + 0.5F);
            to.gain *= 3;
            return expect(steps::contrast(value + 0.5F));
        case 4: {
            const CompositeOptions options{dice.between(-20, 20), dice.between(-20, 20), value / 2};
            to.chain.composite_over(layer.upload(to.context), options);
            to.expected = composited(layer, to.expected, options);
            return;
        }
        default: {
            to.chain.expression("rgb * gain * (float)((x + 2 * y) % 3) * 0.5f + other.w * 0.1f",
                                {{"gain", value}, {"other", layer.upload(to.context)}});
            const Image before = to.expected;
            to.expected = before.derive([=](int x, int y) {
                const Color pixel = before.at(x, y);
                const double alpha = pixel[3];
                Color result = value * 0.5 * ((x + 2 * y) % 3) * pixel +
                               0.1 * alpha * layer.at(x, y)[3] * Color{1, 1, 1, 0};
                result = (alpha > 0 ? 1 : 0) * result;
                result[3] = alpha;
                return result;
            });
        }
    }
}

std::vector<float> draw_weights(Dice& dice, std::size_t count) {
    std::vector<float> weights(count);
    std::ranges::generate(weights, [&] { return dice.real(0.1F, 1.5F) / static_cast<float>(count); });
    return weights;
}

void add_window(Case& to, const StepKind& step, Dice& dice) {
    const Border border = step.border;
    const Radius radius{dice.between(0, 4), dice.between(0, 4)};
    const float sigma = dice.real(0.2F, 2.2F);
    const Image from = to.expected;
    switch (step.kind - color_kinds) {
        case 0:
            to.chain.gaussian_blur(sigma, border);
            to.expected = gaussian_blur(from, sigma, border);
            break;
        case 1:
            to.chain.box_blur(radius, border);
            to.expected = box_blur(from, radius, border);
            break;
        case 2:
            to.chain.erode(radius, border);
            to.expected = erode(from, radius, border);
            break;
        case 3:
            to.chain.dilate(radius, border);
            to.expected = dilate(from, radius, border);
            break;
        case 4:
            to.chain.sobel(border);
            to.expected = sobel(from, border);
            to.gain *= 2;
            break;
        case 5: {
            const int reach = 1 + step.choice % 2;
            to.chain.median_filter(reach, border);
            to.expected = median(from, reach, border);
            break;
        }
        case 6: {
            const UnsharpOptions options{sigma / 2, dice.real(0, 1), 0, step.choice % 2 == 0};
            to.chain.unsharp_mask(options, border);
            to.expected = unsharp_mask(from, options, border);
            to.gain *= 4;
            break;
        }
        default: {
            const ConvolveAlpha alpha = step.choice % 2 == 0 ? ConvolveAlpha::keep : ConvolveAlpha::filter;
            const std::vector<float> across = draw_weights(dice, 2 * radius.x + 1);
            const std::vector<float> down = draw_weights(dice, 2 * radius.y + 1);
            std::vector<float> all = draw_weights(dice, across.size() * down.size());
            const bool is_separable = step.kind - color_kinds == 7;
            for (std::size_t at = 0; is_separable && at < all.size(); ++at) {
                all[at] = across[at % across.size()] * down[at / across.size()];
            }
            const WeightMatrix weights{across.size(), down.size(), all};
            is_separable ? to.chain.convolve_separable(across, down, border, alpha)
                         : to.chain.convolve(weights, border, alpha);
            to.expected = convolve(from, weights, border, alpha);
            to.gain *= 2;
        }
    }
}

void add_geometry(Case& to, const StepKind& step, Dice& dice) {
    const Image from = to.expected;
    const int width = dice.between(1, from.width());
    const int height = dice.between(1, from.height());
    switch (step.kind - color_kinds - window_kinds) {
        case 0: {
            const Rect rect{dice.between<std::size_t>(0, from.width() - width),
                            dice.between<std::size_t>(0, from.height() - height),
                            static_cast<std::size_t>(width), static_cast<std::size_t>(height)};
            to.chain.crop(rect);
            to.expected = cropped(from, rect);
            break;
        }
        case 1: {
            const Flip direction = dice.flip() ? Flip::horizontal : Flip::vertical;
            to.chain.flip(direction);
            to.expected = flipped(from, direction);
            break;
        }
        case 2: {
            const int turns = dice.between(1, 3);
            to.chain.rotate_quarter_turns(turns);
            for (int turn = 0; turn < turns; ++turn) {
                to.expected = turned_clockwise(to.expected);
            }
            break;
        }
        default: {
            const bool halves = step.kind - color_kinds - window_kinds == 3;
            const auto method = halves ? Interpolation::area : static_cast<Interpolation>(step.choice);
            const int new_width = halves ? (from.width() + 1) / 2 : std::min(from.width() / 3 + width, 400);
            const int new_height =
                halves ? (from.height() + 1) / 2 : std::min(from.height() / 3 + height, 400);
            to.chain.resize(new_width, new_height, method, step.border);
            to.expected = resized(from, new_width, new_height, method, step.border);
            to.gain *= 2;
        }
    }
}

/// With padding, and sometimes so that no pixel is aligned.
DeviceFrame draw_frame(Dice& dice, const Context& context, int width, int height, PixelFormat format,
                       bool is_aligned) {
    const std::size_t unit = is_aligned                                                         ? 16
                             : format == PixelFormat::gray32f || format == PixelFormat::rgba32f ? 4
                             : format == PixelFormat::gray16 || format == PixelFormat::rgba16f  ? 2
                                                                                                : 1;
    const std::size_t row = Frame::size_bytes(width, 2, format) / (format == PixelFormat::nv12 ? 3 : 2);
    const FrameLayout layout{.pitch = row + unit * dice.between(0, 3)};
    return {context, HostFrame::random(width, height, format, layout, static_cast<unsigned>(dice.bits())),
            unit};
}

void check_random_chain(Dice& dice, const Context& context) {
    std::vector<StepKind> kinds(dice.between(1, 5));
    for (StepKind& step : kinds) {
        step = {dice.between(0, color_kinds + window_kinds + geometry_kinds - 1), dice.one_of(borders),
                dice.between(0, 5)};
    }
    const PixelFormat from = dice.one_of(pixel_formats);
    const PixelFormat to = dice.one_of(pixel_formats);
    const bool is_aligned = dice.between(0, 3) != 0;
    const bool is_even = dice.flip();
    // Longer than any tile along one side, or smaller than a window.
    for (const auto& [most_x, most_y] : {std::pair{500, 20}, {24, 300}, {110, 90}, {4, 4}}) {
        const int step = from == PixelFormat::nv12 || is_even ? 2 : 1;
        const DeviceFrame source =
            draw_frame(dice, context, dice.between(most_x / 3, most_x / step + 1) * step,
                       dice.between(most_y / 3, most_y / step + 1) * step, from, is_aligned);
        Case drawn{context,
                   {},
                   source.original().image(),
                   fmt::format("{}x{}", source.original().width, source.original().height)};
        for (const StepKind& kind : kinds) {
            (kind.kind < color_kinds                  ? add_color
             : kind.kind < color_kinds + window_kinds ? add_window
                                                      : add_geometry)(drawn, kind, dice);
            drawn.text += fmt::format(", kind {} choice {} border {}", kind.kind, kind.choice,
                                      static_cast<int>(kind.border));
        }
        const int width = drawn.expected.width();
        const int height = drawn.expected.height();
        const PixelFormat format =
            to == PixelFormat::nv12 && (width % 2 != 0 || height % 2 != 0) ? PixelFormat::rgba8 : to;
        const DeviceFrame result = draw_frame(dice, context, width, height, format, is_aligned);
        INFO(to_string(from), " to ", to_string(format), ", ", drawn.text, "\n",
             to_string(drawn.chain.plan(source.frame(), result.frame())));
        drawn.chain.apply(source.frame(), result.frame());
        const double allowed = allowed_error(format);
        CHECK(result.read().max_error(drawn.expected) <=
              (format == PixelFormat::gray16 || allowed < 0.5 ? allowed * drawn.gain : allowed));
    }
}

}  // namespace

TEST_CASE("random chains equal their definition") {
    for_random_cases(12, check_random_chain);
}
