// Blurs and convolutions, against each way that NPP offers, CUDA kernels and OpenCV.
#include <clkit/image/blur.hpp>
#include <clkit/image/convolution.hpp>

#include "image/contest.hpp"
#include "reference/filter.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

/// Beyond this side, peers that visit the whole square take too long to be contenders.
[[maybe_unused]] constexpr int max_square_side = 25;
/// Up to this side, one pass over the square can beat the two passes of a separable filter.
[[maybe_unused]] constexpr int max_one_pass_side = 13;

/// Of both signs. They read the same backwards, because NPP flips them.
std::vector<float> random_weights(std::size_t count) {
    const std::vector<std::uint32_t> words = random_words(count);
    std::vector<float> weights(count);
    for (std::size_t index = 0; index < count; ++index) {
        const auto byte = static_cast<float>(words[std::min(index, count - 1 - index)] % 256);
        weights[index] = (byte / 64 - 1) / static_cast<float>(count);
    }
    return weights;
}

#ifdef CLKIT_CUDA_PEERS
void time_npp_lines(Comparison& comparison, const Expected& expected, const std::vector<float>& line) {
    if (on_nvidia()) {
        const cuda::Array<float> weights{line};
        time_cuda(comparison, "NPP row+column", expected, [&](auto& source, auto& spare, auto& result) {
            cuda::filter_separably(source, spare, result, weights);
        });
    }
}

void time_lines_by_hand(Comparison& comparison, const Expected& expected, const std::vector<float>& line) {
    time_cuda(comparison, "CUDA two passes", expected, [&](auto& source, auto& spare, auto& result) {
        cuda::by_hand::filter_separably(source, spare, result, line);
    });
}

void time_square_by_hand(Comparison& comparison, const Expected& expected, const std::vector<float>& square,
                         int side) {
    time_cuda(comparison, "CUDA 2D", expected, [&](auto& source, auto&, auto& result) {
        cuda::by_hand::convolve(source, result, square, side);
    });
}

void time_npp_square(Comparison& comparison, const Expected& expected, const std::vector<float>& square,
                     int side) {
    if (on_nvidia() && side <= max_square_side) {
        const cuda::Array<float> weights{square};
        time_cuda(comparison, "NPP 2D", expected,
                  [&](auto& source, auto&, auto& result) { cuda::convolve(source, result, weights, side); });
    }
}
#endif

void compare_gaussians(Comparison& comparison, int sigma) {
    const std::vector<float> line = gaussian(sigma);
    [[maybe_unused]] const auto side = static_cast<int>(line.size());
    const Expected expected = reference::gaussian_blur(picture().view(), sigma, clkit::Border::clamp);
    time_clkit(comparison, expected, [&](auto& source, auto& result) {
        clkit::gaussian_blur(source, result, static_cast<float>(sigma));
    });
#ifdef CLKIT_CUDA_PEERS
    time_npp_lines(comparison, expected, line);
    if (on_nvidia() && side <= max_square_side) {
        const cuda::Array<float> weights{line};
        time_cuda(comparison, "NPP Gauss", expected,
                  [&](auto& source, auto&, auto& result) { cuda::gaussian_blur(source, result, weights); });
    }
    time_npp_square(comparison, expected, square_of(line), side);
    time_lines_by_hand(comparison, expected, line);
    if (side <= max_one_pass_side) {
        time_square_by_hand(comparison, expected, square_of(line), side);
    }
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        time_opencv(comparison, expected, [&](auto& source, auto& result) {
            cv::GaussianBlur(source, result, {side, side}, sigma, sigma, cv::BORDER_REPLICATE);
        });
    }
#endif
}

void compare_boxes(Comparison& comparison, int radius) {
    [[maybe_unused]] const int side = 2 * radius + 1;
    const Expected expected = reference::box_blur(picture().view(), radius, clkit::Border::clamp);
    time_clkit(comparison, expected,
               [&](auto& source, auto& result) { clkit::box_blur(source, result, radius); });
#ifdef CLKIT_CUDA_PEERS
    const std::vector<float> line(side, 1 / static_cast<float>(side));
    time_cuda(comparison, "NPP box", expected, [&](auto& source, auto& spare, auto& result) {
        cuda::filter_box(cuda::Box::mean, source, spare, result, side);
    });
    if (side >= cuda::by_hand::min_box_side) {
        time_npp_lines(comparison, expected, line);
        time_cuda(comparison, "CUDA two passes", expected, [&](auto& source, auto& spare, auto& result) {
            cuda::by_hand::filter_box(cuda::Box::mean, source, spare, result, side);
        });
    } else {
        time_square_by_hand(comparison, expected, square_of(line), side);
    }
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        time_opencv(comparison, expected, [&](auto& source, auto& result) {
            cv::blur(source, result, {side, side}, {-1, -1}, cv::BORDER_REPLICATE);
        });
    }
#endif
}

void compare_convolutions(Comparison& comparison, int side) {
    const std::vector<float> square = random_weights(static_cast<std::size_t>(side) * side);
    const clkit::WeightMatrix weights{side, side, square};
    const Expected expected =
        reference::convolve(picture().view(), weights, clkit::Border::clamp, clkit::ConvolveAlpha::filter);
    time_clkit(comparison, expected, [&](auto& source, auto& result) {
        clkit::convolve(source, result, weights, clkit::Border::clamp, clkit::ConvolveAlpha::filter);
    });
#ifdef CLKIT_CUDA_PEERS
    time_npp_square(comparison, expected, square, side);
    time_square_by_hand(comparison, expected, square, side);
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu() || side <= 5) {
        time_opencv(comparison, expected, [&](auto& source, auto& result) {
            cv::filter2D(source, result, -1, cv::Mat{square}.reshape(1, side), {-1, -1}, 0,
                         cv::BORDER_REPLICATE);
        });
    }
#endif
}

void compare_separable(Comparison& comparison, int side) {
    const std::vector<float> line = random_weights(side);
    const std::vector<double> exact(line.begin(), line.end());
    const Expected expected =
        reference::filter_separably(picture().view(), exact, exact, clkit::Border::clamp);
    time_clkit(comparison, expected, [&](auto& source, auto& result) {
        clkit::convolve_separable(source, result, line, line, clkit::Border::clamp,
                                  clkit::ConvolveAlpha::filter);
    });
#ifdef CLKIT_CUDA_PEERS
    time_npp_lines(comparison, expected, line);
    time_lines_by_hand(comparison, expected, line);
    time_square_by_hand(comparison, expected, square_of(line), side);
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        time_opencv(comparison, expected, [&](auto& source, auto& result) {
            cv::sepFilter2D(source, result, -1, line, line, {-1, -1}, 0, cv::BORDER_REPLICATE);
        });
    }
#endif
}

const Suite suite{[] {
    add_rows("blur", "sigma", {1, 2, 4, 8, 16}, compare_gaussians);
    add_rows("box", "radius", {1, 8, 32, 128}, compare_boxes);
    add_rows("convolve", "side", {3, 5, 11, 21}, compare_convolutions);
    add_rows("separable", "side", {9}, compare_separable);
}};

}  // namespace
}  // namespace bench
