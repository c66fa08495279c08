// Per-pixel steps and compositing.
#include <clkit/image/color.hpp>

#include "image/color_step.hpp"
#include "image/contest.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/npp_pixels.hpp"
#include "cuda/pixels.hpp"
#endif

#include <algorithm>
#include <cmath>
#include <numeric>

namespace {

using namespace bench;
using clkit::ColorMatrix;
using clkit::PixelChain;

ColorStep saturate(float factor) {
    const float r = 0.2126F * (1 - factor);
    const float g = 0.7152F * (1 - factor);
    const float b = 0.0722F * (1 - factor);
    return {ColorStep::matrix, {{r + factor, g, b}, {r, g + factor, b}, {r, g, b + factor}}};
}

ColorStep bend(float factor) {
    return {ColorStep::power, {}, factor, std::pow(clkit::middle_gray, 1 - factor)};
}

ColorMatrix matrix_of(const ColorStep& step) {
    const auto& [r, g, b] = step.rows;
    return {{r[0], r[1], r[2], 0, r[3]}, {g[0], g[1], g[2], 0, g[3]}, {b[0], b[1], b[2], 0, b[3]}};
}

Color after_step(const Color& color, const ColorStep& step) {
    Color result = color;
    for (std::size_t channel = 0; const auto& row : step.rows) {
        const double c = color[channel];
        result[channel++] = step.kind == ColorStep::matrix
                                ? row[0] * color[0] + row[1] * color[1] + row[2] * color[2] + row[3]
                            : step.kind == ColorStep::power    ? step.gain * std::pow(c, step.value)
                            : step.kind == ColorStep::reinhard ? c / (1 + c)
                                                               : (c > step.value ? 1 : 0);
    }
    return result;
}

/// NPP and OpenCV do a matrix in one call. The other steps would take several, where anyone would write one
/// loop.
void time_matrix_calls([[maybe_unused]] Comparison& comparison, [[maybe_unused]] const Expected& expected,
                       [[maybe_unused]] const ColorMatrix& matrix) {
#ifdef CLKIT_CUDA_PEERS
    time_cuda(comparison, "NPP", expected,
              [&](auto& source, auto&, auto& result) { cuda::color_matrix(source, result, matrix); },
              {opaque_picture()});
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        const std::array rows{matrix.r, matrix.g, matrix.b, matrix.a};
        const cv::Matx<float, 4, 5> weights{rows[0].data()};
        time_opencv(comparison, expected,
                    [&](auto& source, auto& result) { cv::transform(source, result, weights); },
                    {opaque_picture()});
    }
#endif
}

void compare_steps(Comparison& comparison, const PixelChain& chain, const std::vector<ColorStep>& steps) {
    const Setup setup{opaque_picture()};
    const Expected expected = [&](int x, int y) {
        return std::accumulate(steps.begin(), steps.end(), opaque_picture().at(x, y), after_step);
    };
    time_clkit(
        comparison, expected, [&](auto& source, auto& result) { chain.apply(source, result); }, setup);
    if (steps.size() == 1 && steps.front().kind == ColorStep::matrix) {
        time_matrix_calls(comparison, expected, matrix_of(steps.front()));
    }
#ifdef CLKIT_CUDA_PEERS
    time_cuda(
        comparison, "CUDA", expected,
        [&](auto& source, auto&, auto& result) { cuda::by_hand::apply_steps(source, result, steps); }, setup);
#endif
    // A row stays in the cache from one step to the next.
    const auto filter_row = [&](int y, std::span<clkit::Pixel> row) {
        std::copy_n(&setup.input.pixels[y * row.size()], row.size(), row.begin());
        for (const ColorStep step : steps) {
            for (clkit::Pixel& pixel : row) {
                step.apply(pixel.r, pixel.g, pixel.b);
            }
        }
    };
    time_host_loop(comparison, expected, filter_row, setup);
}

void compare_composites(Comparison& comparison) {
    const Expected expected = [](int x, int y) {
        Color color = picture().at(x, y);
        const double uncovered = 1 - color.back();
        std::ranges::transform(color, opaque_picture().at(x, y), color.begin(),
                               [&](double front, double back) { return front + uncovered * back; });
        return color;
    };
    const clkit::ImageBuffer background = opaque_picture().upload();
    time_clkit(comparison, expected,
               [&](auto& source, auto& result) { clkit::composite_over(source, background, result); });
#ifdef CLKIT_CUDA_PEERS
    if (on_nvidia()) {
        const cuda::Image back = to_cuda(opaque_picture());
        time_cuda(comparison, "CUDA", expected, [&](auto& source, auto&, auto& result) {
            cuda::by_hand::composite_over(source, back, result);
        });
    }
#endif
}

const Suite suite{[] {
    const auto row = [](const std::string& name) { return "color/" + name + '/' + picture_size(); };
    const auto add_steps = [&](const char* name, const PixelChain& chain,
                               const std::vector<ColorStep>& steps) {
        add(row(name), [=](Comparison& comparison) { compare_steps(comparison, chain, steps); });
    };
    const ColorStep sepia{ColorStep::matrix, {{0.4F, 0.7F, 0.2F}, {0.3F, 0.6F, 0.1F}, {0.2F, 0.4F, 0.1F}}};
    const ColorStep tone{ColorStep::reinhard};
    add_steps("grayscale", PixelChain{}.grayscale(), {saturate(0)});
    add_steps("invert", PixelChain{}.invert(), {ColorStep::scale(-1, 1)});
    add_steps("exposure", PixelChain{}.exposure(1), {ColorStep::scale(2)});
    add_steps("contrast", PixelChain{}.contrast(1.2F), {bend(1.2F)});
    add_steps("saturation", PixelChain{}.saturation(0.7F), {saturate(0.7F)});
    add_steps("color_matrix", PixelChain{}.color_matrix(matrix_of(sepia)), {sepia});
    add_steps("threshold", PixelChain{}.threshold(0.4F), {saturate(0), {ColorStep::threshold, {}, 0.4F}});
    add_steps("tone_map", PixelChain{}.tone_map(), {tone});
    add_steps(
        "chain5",
        PixelChain{}.exposure(1).contrast(1.2F).saturation(0.7F).color_matrix(matrix_of(sepia)).tone_map(),
        {ColorStep::scale(2), bend(1.2F), saturate(0.7F), sepia, tone});
    add_steps("expression", PixelChain{}.expression("rgb * gain + lift", {{"gain", 0.5F}, {"lift", 0.25F}}),
              {ColorStep::scale(0.5F, 0.25F)});
    add(row("composite_over"), compare_composites);
}};

}  // namespace
