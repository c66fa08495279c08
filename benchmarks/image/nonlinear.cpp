// The neighbourhood filters that are not weighted sums, against NPP, CUDA kernels and OpenCV.
#include <clkit/image/denoise.hpp>
#include <clkit/image/edges.hpp>
#include <clkit/image/morphology.hpp>

#include "image/contest.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/pixels.hpp"
#endif

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr std::size_t alpha = 3;

Color each_channel(const std::function<double(std::size_t channel)>& value) {
    return {value(0), value(1), value(2), value(3)};
}

/// The value at `rank`, from 0 to 1, of each channel's sorted window.
Expected ranked(int radius, double rank) {
    return [=](int x, int y) {
        std::vector<Color> window;
        for (int row = y - radius; row <= y + radius; ++row) {
            for (int column = x - radius; column <= x + radius; ++column) {
                window.push_back(picture().at(column, row));
            }
        }
        const auto wanted = window.begin() + std::lround(rank * static_cast<double>(window.size() - 1));
        return each_channel([&](std::size_t channel) {
            std::ranges::nth_element(window, wanted, {}, [&](const Color& color) { return color[channel]; });
            return (*wanted)[channel];
        });
    };
}

void compare_medians(Comparison& comparison, int side) {
    const Expected expected = ranked(side / 2, 0.5);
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
    const Expected expected = ranked(radius, Dilates ? 1 : 0);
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

/// A weighted sum whose weights add up to 0, as clkit takes it when it keeps alpha.
double over_centre(const Color& sum, const Color& centre, std::size_t channel) {
    return centre[alpha] * sum[channel] - centre[channel] * sum[alpha];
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
    const Expected blurred = weighted_sum(square_of(gaussian(sigma)));
    const Expected expected = [&](int x, int y) {
        const Color centre = picture().at(x, y);
        const Color blur = blurred(x, y);
        return each_channel([&](std::size_t channel) {
            return std::max(0.0, centre[channel] - over_centre(blur, centre, channel));
        });
    };
    time_clkit(comparison, expected, [&](auto& source, auto& result) {
        clkit::unsharp_mask(source, result, {.sigma = static_cast<float>(sigma)});
    });
#ifdef CLKIT_CUDA_PEERS
    time_cuda_unsharp(comparison, expected, gaussian(sigma));
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        // OpenCV does less: it filters alpha like a colour.
        const Expected plain = [&](int x, int y) {
            return each_channel([&](std::size_t channel) {
                return 2 * picture().at(x, y)[channel] - blurred(x, y)[channel];
            });
        };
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
    const Expected along_x = weighted_sum({-1, 0, 1, -2, 0, 2, -1, 0, 1});
    const Expected along_y = weighted_sum({-1, -2, -1, 0, 0, 0, 1, 2, 1});
    const Expected expected = [&](int x, int y) {
        const Color centre = picture().at(x, y);
        return each_channel([&](std::size_t channel) {
            return channel == alpha ? centre[alpha]
                                    : std::hypot(over_centre(along_x(x, y), centre, channel),
                                                 over_centre(along_y(x, y), centre, channel)) /
                                          4;
        });
    };
    time_clkit(comparison, expected, [](auto& source, auto& result) { clkit::sobel(source, result); });
#ifdef CLKIT_CUDA_PEERS
    time_cuda(comparison, "CUDA", expected,
              [](auto& source, auto&, auto& result) { cuda::by_hand::sobel(source, result); });
#endif
    time_host_loop(comparison, expected, sobel_row);
}

constexpr float sigma_color = 0.5F;

/// `difference` is that between two pixels, as it weighs one channel.
Expected bilateral(int sigma, bool is_round, double (*difference)(const Color& change, std::size_t channel)) {
    return [=](int x, int y) {
        const int radius = 2 * sigma;
        const Color centre = picture().at(x, y);
        return each_channel([&](std::size_t channel) {
            double sum = 0;
            double total = 0;
            for (int down = -radius; down <= radius; ++down) {
                for (int across = -radius; across <= radius; ++across) {
                    const Color color = picture().at(x + across, y + down);
                    const Color change =
                        each_channel([&](std::size_t n) { return std::abs(color[n] - centre[n]); });
                    const double distance = std::hypot(across, down);
                    const double deviations =
                        std::hypot(distance / sigma, difference(change, channel) / sigma_color);
                    const double weight =
                        is_round && distance > radius ? 0 : std::exp(-deviations * deviations / 2);
                    sum += weight * color[channel];
                    total += weight;
                }
            }
            return sum / total;
        });
    };
}

/// OpenCV has no bilateral filter of four channels. `filter` times one of three, and returns its result.
[[maybe_unused]] void compare_without_alpha(
    const std::string& name, const Expected& expected,
    const std::function<std::vector<float>(const std::vector<float>&)>& filter) {
    std::vector<float> colors;
    colors.reserve(picture().pixels.size() * 3);
    for (const clkit::Pixel& pixel : picture().pixels) {
        colors.insert(colors.end(), {pixel.r, pixel.g, pixel.b});
    }
    colors = filter(colors);
    std::vector<clkit::Pixel> pixels(picture().pixels.size());
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        pixels[index] = {colors[3 * index], colors[3 * index + 1], colors[3 * index + 2], 0};
    }
    const Expected without_alpha = [&](int x, int y) {
        Color color = expected(x, y);
        color[alpha] = 0;
        return color;
    };
    require_pixels(pixels, picture().width, without_alpha, name, 1e-4);
}

void compare_bilateral(Comparison& comparison, int sigma) {
    const Expected expected = bilateral(sigma, true, [](const Color& change, std::size_t) {
        return change[0] + change[1] + change[2] + change[3];
    });
    time_clkit(comparison, expected, [&](auto& source, auto& result) {
        clkit::bilateral_filter(source, result, {static_cast<float>(sigma), sigma_color});
    });
#ifdef CLKIT_CUDA_PEERS
    // NPP's bilateral filter has three channels and a square window, and is slower than this kernel.
    time_cuda(comparison, "CUDA", expected, [&](auto& source, auto&, auto& result) {
        cuda::by_hand::bilateral(source, result, sigma, sigma_color);
    });
#endif
#ifdef CLKIT_CPU_PEERS
    if (on_cpu()) {
        const Expected opencv = bilateral(
            sigma, true, [](const Color& change, std::size_t) { return change[0] + change[1] + change[2]; });
        compare_without_alpha("OpenCV", opencv, [&](const std::vector<float>& colors) {
            const cv::Mat source = cv::Mat{colors}.reshape(3, picture().height);
            cv::Mat result;
            comparison.time("OpenCV, RGB", [&] {
                cv::bilateralFilter(source, result, 4 * sigma + 1, sigma_color, sigma, cv::BORDER_REPLICATE);
            });
            return std::vector<float>(result.ptr<float>(), result.ptr<float>() + colors.size());
        });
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
