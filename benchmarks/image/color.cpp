// Per-pixel steps and compositing.
#include <clkit/image/color.hpp>

#include "image/color_step.hpp"
#include "image/contest.hpp"
#include "reference/color.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/npp_pixels.hpp"
#include "cuda/pixels.hpp"
#endif

#include <algorithm>
#include <cmath>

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

#ifdef CLKIT_CPU_PEERS
void run_in_opencv(const ColorStep& step, const cv::Mat& source, const cv::Mat& result) {
    const ColorMatrix matrix = matrix_of(step);
    const std::array rows{matrix.r, matrix.g, matrix.b, matrix.a};
    switch (step.kind) {
        case ColorStep::matrix: return cv::transform(source, result, cv::Matx<float, 4, 5>{rows[0].data()});
        case ColorStep::power:
            cv::pow(source, step.value, result);
            return run_in_opencv(ColorStep::scale(step.gain), result, result);
        case ColorStep::reinhard:
            cv::add(source, cv::Scalar{1, 1, 1, 0}, result);
            return cv::divide(source, result, result);
        case ColorStep::threshold: cv::threshold(source, result, step.value, 1, cv::THRESH_BINARY);
    }
}

/// Takes turns between `spare` and `result`, and ends in `result`.
void run_in_opencv(const std::vector<ColorStep>& steps, const cv::Mat& source, const cv::Mat& spare,
                   const cv::Mat& result) {
    const cv::Mat* from = &source;
    for (std::size_t left = steps.size(); const ColorStep& step : steps) {
        const cv::Mat* const to = left-- % 2 == 1 ? &result : &spare;
        run_in_opencv(step, *from, *to);
        from = to;
    }
}
#endif

/// The same steps for clkit, for the reference and for the peers.
void compare_steps(Comparison& comparison, const PixelChain& chain,
                   const std::vector<reference::Step>& definition, const std::vector<ColorStep>& steps) {
    const Setup setup{opaque_picture()};
    const Expected expected = reference::stepped(opaque_picture().view(), definition);
    time_clkit(
        comparison, expected, [&](auto& source, auto& result) { chain.apply(source, result); }, setup);
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        const cv::Mat spare(setup.height, setup.width, CV_32FC4);
        time_opencv(
            comparison, expected,
            [&](auto& source, auto& result) {
                run_in_opencv(steps, source.getMat(), spare, result.getMat());
            },
            setup);
    }
#endif
#ifdef CLKIT_CUDA_PEERS
    // NPP does a matrix in one call. The other steps would take several, where anyone would write one kernel.
    if (steps.size() == 1 && steps.front().kind == ColorStep::matrix) {
        const ColorMatrix matrix = matrix_of(steps.front());
        time_cuda(
            comparison, "NPP", expected,
            [&](auto& source, auto&, auto& result) { cuda::color_matrix(source, result, matrix); }, setup);
    }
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
    const Expected expected = reference::composited(picture().view(), opaque_picture().view());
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
                               const std::vector<reference::Step>& definition,
                               const std::vector<ColorStep>& steps) {
        add(row(name), [=](Comparison& comparison) { compare_steps(comparison, chain, definition, steps); });
    };
    namespace exact = reference::steps;
    const ColorStep sepia{ColorStep::matrix, {{0.4F, 0.7F, 0.2F}, {0.3F, 0.6F, 0.1F}, {0.2F, 0.4F, 0.1F}}};
    const ColorMatrix matrix = matrix_of(sepia);
    const ColorStep tone{ColorStep::reinhard};
    add_steps("grayscale", PixelChain{}.grayscale(), {exact::saturation(0)}, {saturate(0)});
    add_steps("invert", PixelChain{}.invert(), {exact::invert()}, {ColorStep::scale(-1, 1)});
    add_steps("exposure", PixelChain{}.exposure(1), {exact::exposure(1)}, {ColorStep::scale(2)});
    add_steps("contrast", PixelChain{}.contrast(1.2F), {exact::contrast(1.2)}, {bend(1.2F)});
    add_steps("saturation", PixelChain{}.saturation(0.7F), {exact::saturation(0.7)}, {saturate(0.7F)});
    add_steps("color_matrix", PixelChain{}.color_matrix(matrix), {exact::color_matrix(matrix)}, {sepia});
    add_steps("threshold", PixelChain{}.threshold(0.4F), {exact::threshold(0.4)},
              {saturate(0), {ColorStep::threshold, {}, 0.4F}});
    add_steps("tone_map", PixelChain{}.tone_map(), {exact::tone_map()}, {tone});
    add_steps("chain5",
              PixelChain{}.exposure(1).contrast(1.2F).saturation(0.7F).color_matrix(matrix).tone_map(),
              {exact::exposure(1), exact::contrast(1.2), exact::saturation(0.7), exact::color_matrix(matrix),
               exact::tone_map()},
              {ColorStep::scale(2), bend(1.2F), saturate(0.7F), sepia, tone});
    add_steps("expression", PixelChain{}.expression("rgb * gain + lift", {{"gain", 0.5F}, {"lift", 0.25F}}),
              {exact::on_each_color([](double c) { return c * 0.5 + 0.25; })},
              {ColorStep::scale(0.5F, 0.25F)});
    add(row("composite_over"), compare_composites);
}};

}  // namespace
