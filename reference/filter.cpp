#include "reference/filter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clkit::reference {
namespace {

Image filter_along(const Image& image, const std::vector<double>& weights, std::int64_t step_x,
                   std::int64_t step_y, Border border) {
    return image.derive([=](int x, int y) {
        Color sum{};
        std::int64_t offset = -std::ssize(weights) / 2;
        for (const double weight : weights) {
            sum = sum + weight * image.at(x + offset * step_x, y + offset * step_y, border);
            ++offset;
        }
        return sum;
    });
}

/// The value at `rank`, from 0 to 1, of each channel's sorted window.
Image ranked(const Image& image, Radius radius, double rank, Border border) {
    return image.derive([=](int x, int y) {
        std::array<std::vector<double>, 4> channels;
        for (std::vector<double>& values : channels) {
            values.reserve((2 * static_cast<std::size_t>(radius.x) + 1) * (2 * radius.y + 1));
        }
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
            const auto wanted = values.begin() + std::lround(rank * static_cast<double>(values.size() - 1));
            std::ranges::nth_element(values, wanted);
            return *wanted;
        });
        return result;
    });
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

double sharpened(double value, double detail, const UnsharpOptions& options) {
    if (options.linear) {
        return std::max(std::min(value, 0.0), value + options.amount * detail);
    }
    const double darker = std::min(std::abs(value), std::abs(value - detail));
    const double brighter = std::max(std::abs(value), std::abs(value - detail));
    const double contrast = brighter == 0 ? 0 : (brighter - darker) / std::lerp(darker, brighter, 0.25);
    const double gain = 1 + options.amount * contrast;
    return std::abs(value) == brighter ? value * gain : value / gain;
}

}  // namespace

std::vector<double> gaussian_weights(double sigma) {
    const auto radius = static_cast<int>(std::ceil(3 * sigma));
    std::vector<double> weights;
    for (int offset = -radius; offset <= radius; ++offset) {
        weights.push_back(std::exp(-0.5 * std::pow(offset / sigma, 2)));
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) {
        weight /= total;
    }
    return weights;
}

Image filter_separably(const Image& image, const std::vector<double>& along_x,
                       const std::vector<double>& along_y, Border border) {
    return filter_along(filter_along(image, along_x, 1, 0, border), along_y, 0, 1, border);
}

Image gaussian_blur(const Image& image, double sigma, Border border) {
    const std::vector<double> weights = gaussian_weights(sigma);
    return filter_separably(image, weights, weights, border);
}

Image box_blur(const Image& image, Radius radius, Border border) {
    return filter_separably(image, equal_weights(radius.x), equal_weights(radius.y), border);
}

Image erode(const Image& image, Radius radius, Border border) {
    return ranked(ranked(image, {radius.x, 0}, 0, border), {0, radius.y}, 0, border);
}

Image dilate(const Image& image, Radius radius, Border border) {
    return ranked(ranked(image, {radius.x, 0}, 1, border), {0, radius.y}, 1, border);
}

Image median(const Image& image, int radius, Border border) {
    return ranked(image, radius, 0.5, border);
}

Image bilateral(const Image& image, const BilateralOptions& options, Border border) {
    const auto radius = static_cast<int>(std::ceil(2 * options.sigma_space));
    const auto square = [](double value) { return value * value; };
    return image.derive([=](int x, int y) {
        const Color centre = image.at(x, y);
        Color sum{};
        double total = 0;
        for (int down = -radius; down <= radius; ++down) {
            for (int across = -radius; across <= radius; ++across) {
                if (across * across + down * down > radius * radius) {
                    continue;
                }
                const Color color = image.at(x + across, y + down, border);
                double difference = 0;
                for (const double channel : color + -1 * centre) {
                    difference += std::abs(channel);
                }
                const double weight =
                    std::exp(-0.5 * ((square(across) + square(down)) / square(options.sigma_space) +
                                     square(difference / options.sigma_color)));
                sum = sum + weight * color;
                total += weight;
            }
        }
        return 1 / total * sum;
    });
}

Image convolve(const Image& image, const WeightMatrix& weights, Border border, ConvolveAlpha alpha) {
    const bool keeps_alpha = alpha == ConvolveAlpha::keep;
    const auto width = static_cast<int>(weights.width());
    const auto height = static_cast<int>(weights.height());
    return image.derive([=](int x, int y) {
        const Color centre = image.at(x, y);
        Color sum{};
        for (int index = 0; index < width * height; ++index) {
            const Color color =
                image.at(x + index % width - width / 2, y + index / width - height / 2, border);
            sum = sum + weights.values()[index] * (keeps_alpha ? over_centre(color, centre) : color);
        }
        sum[alpha_channel] = (keeps_alpha ? centre : sum)[alpha_channel];
        return sum;
    });
}

Image sobel(const Image& image, Border border) {
    constexpr auto keep = ConvolveAlpha::keep;
    const Image along_x = convolve(image, {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}}, border, keep);
    const Image along_y = convolve(image, {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}}, border, keep);
    return image.derive([=](int x, int y) {
        Color color = image.at(x, y);
        for (std::size_t channel = 0; channel < alpha_channel; ++channel) {
            color[channel] = std::hypot(along_x.at(x, y)[channel], along_y.at(x, y)[channel]) / 4;
        }
        return color;
    });
}

Image unsharp_mask(const Image& image, const UnsharpOptions& options, Border border) {
    const Image blurred = gaussian_blur(image, options.sigma, border);
    return image.derive([=](int x, int y) {
        Color color = image.at(x, y);
        const Color detail = color + -1 * over_centre(blurred.at(x, y), color);
        for (std::size_t channel = 0; channel < alpha_channel; ++channel) {
            if (std::abs(detail[channel]) >= options.threshold * color[alpha_channel]) {
                color[channel] = sharpened(color[channel], detail[channel], options);
            }
        }
        return color;
    });
}

}  // namespace clkit::reference
