#include "image/filter/window_reference.hpp"

#include <algorithm>
#include <cmath>

namespace test::reference {
namespace {

using clkit::Border;
using clkit::Radius;

constexpr std::size_t alpha_channel = 3;

/// The value at `rank`, from 0 to 1, of each channel's sorted window.
HostImage ranked(const HostImage& image, Radius radius, double rank, Border border) {
    return {image.width(), image.height(), [&](int x, int y) {
                std::array<std::vector<double>, 4> channels;
                for (int row = y - radius.y; row <= y + radius.y; ++row) {
                    for (int column = x - radius.x; column <= x + radius.x; ++column) {
                        const Color color = image.at(column, row, border);
                        for (std::size_t channel = 0; channel < color.size(); ++channel) {
                            channels[channel].push_back(color[channel]);
                        }
                    }
                }
                Color result{};
                std::ranges::transform(channels, result.begin(), [&](std::vector<double>& values) {
                    const auto wanted =
                        values.begin() + std::lround(rank * static_cast<double>(values.size() - 1));
                    std::ranges::nth_element(values, wanted);
                    return *wanted;
                });
                return result;
            }};
}

std::vector<double> equal_weights(int radius) {
    std::vector<double> weights(2 * static_cast<std::size_t>(radius) + 1, 1 / (2.0 * radius + 1));
    return weights;
}

/// `pixel` over the centre's colour, and then as opaque as the centre.
Color over_centre(const Color& pixel, const Color& centre) {
    const double alpha = centre[alpha_channel];
    return alpha == 0 ? Color{} : alpha * (pixel + (1 - pixel[alpha_channel]) / alpha * centre);
}

}  // namespace

HostImage box_blur(const HostImage& image, Radius radius, Border border) {
    return filter_separably(image, equal_weights(radius.x), equal_weights(radius.y), border);
}

HostImage erode(const HostImage& image, Radius radius, Border border) {
    return ranked(ranked(image, {radius.x, 0}, 0, border), {0, radius.y}, 0, border);
}

HostImage dilate(const HostImage& image, Radius radius, Border border) {
    return ranked(ranked(image, {radius.x, 0}, 1, border), {0, radius.y}, 1, border);
}

HostImage median(const HostImage& image, int radius, Border border) {
    return ranked(image, radius, 0.5, border);
}

HostImage bilateral(const HostImage& image, const clkit::BilateralOptions& options, Border border) {
    const auto radius = static_cast<int>(std::ceil(2 * options.sigma_space));
    const auto gaussian = [](double offset, double sigma) {
        return std::exp(-0.5 * std::pow(offset / sigma, 2));
    };
    return {image.width(), image.height(), [&](int x, int y) {
                Color sum{};
                double total = 0;
                for (int down = -radius; down <= radius; ++down) {
                    for (int across = -radius; across <= radius; ++across) {
                        if (across * across + down * down > radius * radius) {
                            continue;
                        }
                        const Color color = image.at(x + across, y + down, border);
                        double difference = 0;
                        for (const double channel : color + -1 * image.at(x, y)) {
                            difference += std::abs(channel);
                        }
                        const double weight = gaussian(std::hypot(across, down), options.sigma_space) *
                                              gaussian(difference, options.sigma_color);
                        sum = sum + weight * color;
                        total += weight;
                    }
                }
                return 1 / total * sum;
            }};
}

HostImage convolve(const HostImage& image, const clkit::WeightMatrix& weights, Border border,
                   clkit::ConvolveAlpha alpha) {
    const bool keeps_alpha = alpha == clkit::ConvolveAlpha::keep;
    const auto width = static_cast<int>(weights.width());
    const auto height = static_cast<int>(weights.height());
    return {image.width(), image.height(), [&](int x, int y) {
                const Color centre = image.at(x, y);
                Color sum{};
                for (int index = 0; index < width * height; ++index) {
                    const Color color =
                        image.at(x + index % width - width / 2, y + index / width - height / 2, border);
                    sum = sum + weights.values()[index] * (keeps_alpha ? over_centre(color, centre) : color);
                }
                sum[alpha_channel] = (keeps_alpha ? centre : sum)[alpha_channel];
                return sum;
            }};
}

HostImage sobel(const HostImage& image, Border border) {
    constexpr auto keep = clkit::ConvolveAlpha::keep;
    const HostImage along_x = convolve(image, {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}, border, keep);
    const HostImage along_y = convolve(image, {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}}, border, keep);
    return {image.width(), image.height(), [&](int x, int y) {
                Color color = image.at(x, y);
                for (std::size_t channel = 0; channel < alpha_channel; ++channel) {
                    color[channel] = std::hypot(along_x.at(x, y)[channel], along_y.at(x, y)[channel]) / 4;
                }
                return color;
            }};
}

HostImage unsharp_mask(const HostImage& image, const clkit::UnsharpOptions& options, Border border) {
    const HostImage blurred = gaussian_blur(image, options.sigma, border);
    return {image.width(), image.height(), [&](int x, int y) {
                Color color = image.at(x, y);
                const Color detail = color + -1 * over_centre(blurred.at(x, y), color);
                for (std::size_t channel = 0; channel < alpha_channel; ++channel) {
                    if (std::abs(detail[channel]) >= options.threshold * color[alpha_channel]) {
                        color[channel] = std::max(0.0, color[channel] + options.amount * detail[channel]);
                    }
                }
                return color;
            }};
}

}  // namespace test::reference
