// The neighbourhood filters that are not weighted sums, against NPP, CUDA kernels and OpenCV.
#include <clkit/image/denoise.hpp>
#include <clkit/image/edges.hpp>
#include <clkit/image/morphology.hpp>

#include "image/contest.hpp"
#include "reference/filter.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/pixels.hpp"
#endif

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr clkit::Border edge = clkit::Border::clamp;

void compare_medians(Comparison& comparison, int side) {
    const Expected expected = reference::median(picture().view(), side / 2, edge);
    time_clkit(comparison, expected,
               [&](auto& source, auto& result) { clkit::median_filter(source, result, side / 2); });
#ifdef CLKIT_CPU_PEERS
    time_opencv(comparison, expected,
                [&](auto& source, auto& result) { cv::medianBlur(source, result, side); });
#endif
#ifdef CLKIT_CUDA_PEERS
    time_cuda(comparison, "NPP", expected,
              [&](auto& source, auto& spare, auto& result) { cuda::median(source, spare, result, side); });
    if (side == 3) {
        time_cuda(comparison, "CUDA", expected,
                  [](auto& source, auto&, auto& result) { cuda::by_hand::median_3x3(source, result); });
    }
#endif
}

template <bool Dilates>
void compare_morphology(Comparison& comparison, int radius) {
    [[maybe_unused]] const int side = 2 * radius + 1;
    const Expected expected =
        (Dilates ? reference::dilate : reference::erode)(picture().view(), radius, edge);
    time_clkit(comparison, expected, [&](auto& source, auto& result) {
        Dilates ? clkit::dilate(source, result, radius) : clkit::erode(source, result, radius);
    });
#ifdef CLKIT_CUDA_PEERS
    constexpr cuda::Box box = Dilates ? cuda::Box::maximum : cuda::Box::minimum;
    time_cuda(comparison, "NPP", expected, [&](auto& source, auto& spare, auto& result) {
        cuda::filter_box(box, source, spare, result, side);
    });
    if (side >= cuda::by_hand::min_box_side) {
        time_cuda(comparison, "CUDA two passes", expected, [&](auto& source, auto& spare, auto& result) {
            cuda::by_hand::filter_box(box, source, spare, result, side);
        });
    } else if (side == 3 && !Dilates) {
        time_cuda(comparison, "CUDA", expected,
                  [](auto& source, auto&, auto& result) { cuda::by_hand::erode_3x3(source, result); });
    }
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        time_opencv(comparison, expected, [&](auto& source, auto& result) {
            cv::morphologyEx(source, result, Dilates ? cv::MORPH_DILATE : cv::MORPH_ERODE,
                             cv::Mat::ones(side, side, CV_8U));
        });
    }
#endif
}

#ifdef CLKIT_CUDA_PEERS
/// NPP's own unsharp mask visits the whole square, and is several times as slow as these.
void time_cuda_unsharp(Comparison& comparison, const Expected& expected, const std::vector<float>& line) {
    if (!on_nvidia()) {
        return;
    }
    const cuda::Array<float> weights{line};
    time_cuda(comparison, "NPP row+column+kernel", expected, [&](auto& source, auto& spare, auto& result) {
        cuda::filter_separably(source, spare, result, weights);
        cuda::by_hand::sharpen(source, result);
    });
    time_cuda(comparison, "CUDA two passes", expected, [&](auto& source, auto& spare, auto& result) {
        cuda::by_hand::unsharp_mask(source, spare, result, line);
    });
    if (const auto side = static_cast<int>(line.size()); side == cuda::by_hand::one_pass_unsharp_side) {
        const std::vector<float> square = square_of(line);
        time_cuda(comparison, "CUDA 2D", expected, [&](auto& source, auto&, auto& result) {
            cuda::by_hand::unsharp_mask(source, result, square, side);
        });
    }
}
#endif

void compare_unsharp(Comparison& comparison, int sigma) {
    const clkit::UnsharpOptions options{.sigma = static_cast<float>(sigma), .linear = true};
    const Expected expected = reference::unsharp_mask(picture().view(), options, edge);
    time_clkit(comparison, expected,
               [&](auto& source, auto& result) { clkit::unsharp_mask(source, result, options); });
#ifdef CLKIT_CUDA_PEERS
    time_cuda_unsharp(comparison, expected, gaussian(sigma));
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        // OpenCV does less: it filters alpha like a colour.
        using reference::operator+;
        using reference::operator*;
        const Expected input = picture().view();
        const Expected blurred = reference::gaussian_blur(input, sigma, edge);
        const Expected plain =
            input.derive([=](int x, int y) { return 2 * input.at(x, y) + -1 * blurred.at(x, y); });
        time_opencv(comparison, plain, [&](auto& source, auto& result) {
            cv::GaussianBlur(source, result, {6 * sigma + 1, 6 * sigma + 1}, sigma, sigma,
                             cv::BORDER_REPLICATE);
            cv::addWeighted(source, 2, result, -1, 0, result);
        });
    }
#endif
}

void sobel_row(int y, std::span<clkit::Pixel> result) {
    const Picture& input = picture();
    const auto row = [&](int at) {
        return &input.pixels[std::clamp(at, 0, input.height - 1) * result.size()];
    };
    const clkit::Pixel* const above = row(y - 1);
    const clkit::Pixel* const level = row(y);
    const clkit::Pixel* const below = row(y + 1);
    for (int x = 0; x < input.width; ++x) {
        const int left = std::max(x - 1, 0);
        const int right = std::min(x + 1, input.width - 1);
        const auto slopes = [&](float clkit::Pixel::*c) {
            const float falling = below[right].*c - above[left].*c;
            const float rising = above[right].*c - below[left].*c;
            return std::pair{falling + rising + 2 * (level[right].*c - level[left].*c),
                             falling - rising + 2 * (below[x].*c - above[x].*c)};
        };
        const auto of_alpha = slopes(&clkit::Pixel::a);
        const auto length = [&](float clkit::Pixel::*c) {
            const auto of_color = slopes(c);
            const float dx = level[x].a * of_color.first - level[x].*c * of_alpha.first;
            const float dy = level[x].a * of_color.second - level[x].*c * of_alpha.second;
            return std::sqrt(dx * dx + dy * dy) / 4;
        };
        result[x] = {length(&clkit::Pixel::r), length(&clkit::Pixel::g), length(&clkit::Pixel::b),
                     level[x].a};
    }
}

void compare_sobel(Comparison& comparison, int /*side*/) {
    const Expected expected = reference::sobel(picture().view(), edge);
    time_clkit(comparison, expected, [](auto& source, auto& result) { clkit::sobel(source, result); });
#ifdef CLKIT_CUDA_PEERS
    time_cuda(comparison, "CUDA", expected,
              [](auto& source, auto&, auto& result) { cuda::by_hand::sobel(source, result); });
#endif
    time_host_loop(comparison, expected, sobel_row);
}

#ifdef CLKIT_CPU_PEERS
/// OpenCV has no bilateral filter of four channels, so it does less.
void time_opencv_bilateral(Comparison& comparison, const clkit::BilateralOptions& options) {
    constexpr double tolerance = 1e-4;  // It takes its weights from a table.
    const Picture& input = picture();
    cv::Mat source;
    cv::Mat result;
    cv::cvtColor(to_mat(input), source, cv::COLOR_RGBA2RGB);
    const int side = 4 * static_cast<int>(options.sigma_space) + 1;
    comparison.time("OpenCV, RGB", [&] {
        cv::bilateralFilter(source, result, side, options.sigma_color, options.sigma_space,
                            cv::BORDER_REPLICATE);
    });
    cv::Mat with_alpha;
    cv::cvtColor(result, with_alpha, cv::COLOR_RGB2RGBA);
    const Expected opaque = input.view().derive([view = input.view()](int x, int y) {
        Color color = view.at(x, y);
        color[reference::alpha_channel] = 1;
        return color;
    });
    require_pixels({with_alpha.ptr<clkit::Pixel>(), input.pixels.size()}, input.width,
                   reference::bilateral(opaque, options, edge), "OpenCV", tolerance);
}
#endif

void compare_bilateral(Comparison& comparison, int sigma) {
    const clkit::BilateralOptions options{.sigma_space = static_cast<float>(sigma), .sigma_color = 0.5F};
    const Expected expected = reference::bilateral(picture().view(), options, edge);
    time_clkit(comparison, expected,
               [&](auto& source, auto& result) { clkit::bilateral_filter(source, result, options); });
#ifdef CLKIT_CUDA_PEERS
    // NPP's bilateral filter has three channels and a square window, and is slower than this kernel.
    time_cuda(comparison, "CUDA", expected, [&](auto& source, auto&, auto& result) {
        cuda::by_hand::bilateral(source, result, sigma, options.sigma_color);
    });
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        time_opencv_bilateral(comparison, options);
    }
#endif
}

const Suite suite{[] {
    add_rows("unsharp", "sigma", {1, 4}, compare_unsharp);
    add_rows("sobel", "side", {3}, compare_sobel);
    add_rows("median", "side", {3, 5}, compare_medians);
    add_rows("bilateral", "sigma", {2}, compare_bilateral);
    add_rows("erode", "radius", {1, 40}, compare_morphology<false>);
    add_rows("dilate", "radius", {8}, compare_morphology<true>);
}};

}  // namespace
}  // namespace bench
