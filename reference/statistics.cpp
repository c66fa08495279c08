#include "reference/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clkit::reference {
namespace {

/// Calls `visit` with each value and its weight.
void for_each_value(const Image& image, std::size_t channel, const auto& visit) {
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const Color color = image.at(x, y);
            const double weight = channel == alpha_channel ? 1 : color[alpha_channel];
            if (weight > 0 && std::isfinite(color[channel] / weight)) {
                visit(color[channel] / weight, weight);
            }
        }
    }
}

}  // namespace

std::vector<double> sorted_values(const Image& image, std::size_t channel) {
    std::vector<double> values;
    for_each_value(image, channel, [&](double value, double /*weight*/) { values.push_back(value); });
    std::ranges::sort(values);
    return values;
}

Statistics statistics_of(const Image& image, std::size_t channel) {
    double least = std::numeric_limits<double>::infinity();
    double greatest = -least;
    double total_weight = 0;
    double sum = 0;
    for_each_value(image, channel, [&](double value, double weight) {
        least = std::min(least, value);
        greatest = std::max(greatest, value);
        total_weight += weight;
        sum += weight * value;
    });
    const double mean = sum / total_weight;
    double squares = 0;
    for_each_value(image, channel,
                   [&](double value, double weight) { squares += weight * (value - mean) * (value - mean); });
    return {static_cast<float>(least), static_cast<float>(greatest), static_cast<float>(mean),
            static_cast<float>(std::sqrt(squares / total_weight))};
}

Histogram histogram_of(const Image& image, const HistogramOptions& options) {
    const auto bins = static_cast<double>(options.bins);
    const auto count = [&](std::size_t channel) {
        std::vector<std::uint64_t> counts(options.bins);
        for_each_value(image, channel, [&](double value, double /*weight*/) {
            const double bin = (value - options.low) / (double{options.high} - options.low) * bins;
            ++counts[static_cast<std::size_t>(std::clamp(bin, 0.0, bins - 1))];
        });
        return counts;
    };
    return {count(0), count(1), count(2), count(alpha_channel)};
}

}  // namespace clkit::reference
