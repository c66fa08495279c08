// Histograms, statistics and auto-levels, against CUB, CUDA kernels and plain loops.
#include <clkit/image/statistics.hpp>

#include "image/color_step.hpp"
#include "image/contest.hpp"
#include "reference/color.hpp"
#include "reference/statistics.hpp"
#include "support/parallel.hpp"

#ifdef CLKIT_CUDA_PEERS
#include "cuda/histogram.hpp"
#include "cuda/pixels.hpp"
#include "cuda/statistics.hpp"
#endif

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace {

using namespace bench;

constexpr std::size_t channels = 4;
constexpr std::size_t green = 1;
constexpr int bins = opaque_levels;

using Channels = std::array<float, channels>;

std::span<const clkit::Pixel> opaque_pixels(std::size_t begin, std::size_t end) {
    return std::span{opaque_picture().pixels}.subspan(begin, end - begin);
}

void time_measurement(Comparison& comparison, const std::function<void(const clkit::ImageBuffer&)>& measure) {
    const clkit::ImageBuffer source = opaque_picture().upload();
    clkit::ImageBuffer spare{context(), source.width(), source.height()};
    comparison.time("clkit", [&] { measure(source); });
    time_copy(comparison, source, spare);
}

/// One channel's bins after another's.
std::vector<std::uint32_t> count_on_host() {
    const auto count_part = [](std::size_t begin, std::size_t end) {
        std::vector<std::uint32_t> counts(channels * bins);
        for (const clkit::Pixel& pixel : opaque_pixels(begin, end)) {
            for (std::size_t channel = 0; const float value : std::bit_cast<Channels>(pixel)) {
                ++counts[channel++ * bins + std::clamp(static_cast<int>(value * bins), 0, bins - 1)];
            }
        }
        return counts;
    };
    std::vector<std::uint32_t> total(channels * bins);
    for (auto& part : in_parts(opaque_picture().pixels.size(), count_part)) {
        std::ranges::transform(part.get(), total, total.begin(), std::plus{});
    }
    return total;
}

void compare_histograms(Comparison& comparison) {
    const clkit::Histogram expected = reference::histogram_of(opaque_picture().view());
    const auto check = [&](const char* who, std::span<const std::uint32_t> counts) {
        for (std::size_t channel = 0;
             const auto* wanted : {&expected.r, &expected.g, &expected.b, &expected.a}) {
            require(std::ranges::equal(counts.subspan(channel++ * bins, bins), *wanted), who);
        }
    };
    time_measurement(comparison,
                     [&](auto& source) { require(clkit::histogram(source) == expected, "clkit"); });
#ifdef CLKIT_CUDA_PEERS
    if (on_nvidia()) {
        const cuda::Image image = to_cuda(opaque_picture());
        const cuda::Array<std::uint32_t> counts{channels * bins};
        // CUB leaves out the end of its range, and the first pixel is white.
        const Action enqueue = cuda::cub_histogram(image, 1 + float{opaque_darkest} / 2, counts);
        comparison.time("CUB", [&] {
            enqueue();
            check("CUB", counts.read());
        });
        const cuda::Meter meter{image, bins};
        comparison.time("CUDA", [&] { check("CUDA", meter.histogram(0, 1)); });
    }
#endif
    if (on_cpu()) {
        comparison.time("host loop", [&] { check("host loop", count_on_host()); });
    }
}

struct Moments {
    Channels least{};
    Channels greatest{};
    Color sum{};
    Color sum_of_squares{};

    Moments() {
        least.fill(std::numeric_limits<float>::infinity());
        greatest.fill(-std::numeric_limits<float>::infinity());
    }

    void add(std::size_t channel, float low, float high, double values, double squares) {
        least[channel] = std::min(least[channel], low);
        greatest[channel] = std::max(greatest[channel], high);
        sum[channel] += values;
        sum_of_squares[channel] += squares;
    }
};

Moments moments_on_host() {
    const auto measure_part = [](std::size_t begin, std::size_t end) {
        Moments moments;
        for (const clkit::Pixel& pixel : opaque_pixels(begin, end)) {
            for (std::size_t channel = 0; const float value : std::bit_cast<Channels>(pixel)) {
                moments.add(channel++, value, value, value, value * value);
            }
        }
        return moments;
    };
    Moments total;
    for (auto& call : in_parts(opaque_picture().pixels.size(), measure_part)) {
        const Moments part = call.get();
        for (std::size_t channel = 0; channel < channels; ++channel) {
            total.add(channel, part.least[channel], part.greatest[channel], part.sum[channel],
                      part.sum_of_squares[channel]);
        }
    }
    return total;
}

void compare_statistics(Comparison& comparison) {
    constexpr double tolerance = 1e-5;
    const auto count = static_cast<double>(opaque_picture().pixels.size());
    const clkit::Statistics expected = reference::statistics_of(opaque_picture().view(), green);
    const auto check = [&](const char* who, double low, double high, double mean, double deviation) {
        require(low == expected.min && high == expected.max && std::abs(mean - expected.mean) < tolerance &&
                    std::abs(deviation - expected.standard_deviation) < tolerance,
                who);
    };
    const auto check_sums = [&](const char* who, double low, double high, double sum, double squares) {
        check(who, low, high, sum / count, std::sqrt((squares - sum * sum / count) / count));
    };
    time_measurement(comparison, [&](auto& source) {
        const clkit::Statistics found = clkit::channel_statistics(source).g;
        check("clkit", found.min, found.max, found.mean, found.standard_deviation);
    });
#ifdef CLKIT_CUDA_PEERS
    if (on_nvidia()) {
        const cuda::Meter meter{to_cuda(opaque_picture()), bins};
        comparison.time("CUDA", [&] {
            const cuda::Summary found = meter.summary();
            check_sums("CUDA", found.least.g, found.greatest.g, found.sum.g, found.sum_of_squares.g);
        });
    }
#endif
    if (on_cpu()) {
        comparison.time("host loop", [&] {
            const Moments found = moments_on_host();
            check_sums("host loop", found.least[green], found.greatest[green], found.sum[green],
                       found.sum_of_squares[green]);
        });
    }
}

#ifdef CLKIT_CUDA_PEERS
constexpr int level_bins = 1024;

/// The step that stretches the colours to [0, 1]. To clip, it takes the levels from a histogram of their
/// range.
ColorStep find_stretch(const cuda::Meter& meter, float clip) {
    const cuda::Summary summary = meter.summary();
    float low = std::min({summary.least.r, summary.least.g, summary.least.b});
    float high = std::max({summary.greatest.r, summary.greatest.g, summary.greatest.b});
    if (clip > 0) {
        std::vector<std::uint32_t> counts = meter.histogram(low, high);
        std::ptrdiff_t first = level_bins;
        std::ptrdiff_t last = 0;
        for (std::size_t channel = 0; channel + 1 < channels; ++channel) {
            const auto below = std::span{counts}.subspan(channel * level_bins, level_bins);
            std::partial_sum(below.begin(), below.end(), below.begin());
            const auto clipped = static_cast<std::uint32_t>(double{clip} * below.back());
            first = std::min(first, std::ranges::upper_bound(below, clipped) - below.begin());
            last = std::max(last, std::ranges::lower_bound(below, below.back() - clipped) - below.begin());
        }
        const float width = (high - low) / level_bins;
        high = low + (static_cast<float>(last) + 0.5F) * width;
        low += (static_cast<float>(first) + 0.5F) * width;
    }
    return ColorStep::scale(1 / (high - low), -low / (high - low));
}
#endif

void compare_auto_levels(Comparison& comparison, float clip) {
    // Clipping leaves out the one white pixel.
    const double range = (clip > 0 ? 1 - opaque_darkest : 1) - opaque_darkest;
    const Expected expected = reference::stepped(
        opaque_picture().view(),
        {reference::steps::on_each_color([range](double c) { return (c - opaque_darkest) / range; })});
    const Setup setup{.input = opaque_picture(), .tolerance = clip > 0 ? 1e-3 : 1e-5};
    time_clkit(
        comparison, expected,
        [&](auto& source, auto& result) { clkit::auto_levels(source, result, {.clip = clip}); }, setup);
#ifdef CLKIT_CUDA_PEERS
    if (on_nvidia()) {
        const cuda::Meter meter{to_cuda(opaque_picture()), level_bins};
        time_cuda(
            comparison, "CUDA", expected,
            [&](auto& source, auto&, auto& result) {
                cuda::by_hand::apply_steps(source, result, std::array{find_stretch(meter, clip)});
            },
            setup);
    }
#endif
#ifdef CLKIT_CPU_PEERS
    if (clip == 0 && on_cpu()) {
        time_opencv(
            comparison, expected,
            [](auto& source, auto& result) { cv::normalize(source, result.getMat(), 0, 1, cv::NORM_MINMAX); },
            setup);
    }
#endif
}

const Suite suite{[] {
    const auto row = [](const std::string& name) { return "color/" + name + '/' + picture_size(); };
    add(row("histogram"), compare_histograms);
    add(row("statistics"), compare_statistics);
    add(row("auto_levels") + "/unclipped",
        [](Comparison& comparison) { compare_auto_levels(comparison, 0); });
    add(row("auto_levels"),
        [](Comparison& comparison) { compare_auto_levels(comparison, clkit::AutoLevelsOptions{}.clip); });
}};

}  // namespace
