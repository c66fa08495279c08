#include <clkit/image/statistics.hpp>

#include <clkit/image/geometry.hpp>

#include "reference/statistics.hpp"
#include "support/exact_bins.hpp"
#include "support/images.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace {

using clkit::ImageBuffer;
using namespace test;

/// Random pixels, with some that are transparent or not finite.
Image spoiled_image(int width, int height) {
    const std::vector<Color> spoiled{{},
                                     {not_a_number, 0.5, std::numeric_limits<double>::infinity(), 1},
                                     {0.5, 0.5, 0.5, not_a_number},
                                     {-3, 7, 0, 1}};
    const Image random = Image::random(width, height);
    return {width, height,
            [&](int x, int y) { return y == 1 && x < std::ssize(spoiled) ? spoiled[x] : random.at(x, y); }};
}

void check_statistics(const clkit::Statistics& found, const clkit::Statistics& expected) {
    CHECK(found.min == doctest::Approx(expected.min).epsilon(1e-6));
    CHECK(found.max == doctest::Approx(expected.max).epsilon(1e-6));
    CHECK(found.mean == doctest::Approx(expected.mean).epsilon(1e-6));
    CHECK(found.standard_deviation == doctest::Approx(expected.standard_deviation).epsilon(1e-5));
}

/// A value within rounding of a bin's edge may fall on either side.
void check_bins(const std::vector<std::uint64_t>& found, const std::vector<double>& samples,
                const clkit::HistogramOptions& options) {
    REQUIRE(found.size() == options.bins);
    const auto count_below = [&](double value) {
        return static_cast<std::uint64_t>(std::ranges::lower_bound(samples, value) - samples.begin());
    };
    std::uint64_t so_far = 0;
    int wrong = 0;
    for (std::size_t bin = 1; bin < options.bins; ++bin) {
        const double edge = std::lerp(double{options.low}, double{options.high},
                                      static_cast<double>(bin) / static_cast<double>(options.bins));
        so_far += found[bin - 1];
        wrong += so_far < count_below(edge - 1e-6) || so_far > count_below(edge + 1e-6) ? 1 : 0;
    }
    CHECK(wrong == 0);
    CHECK(so_far + found.back() == samples.size());
}

}  // namespace

TEST_CASE("statistics and histograms match the reference, with the same bits on every run") {
    for (const Image& image : {spoiled_image(1, 1), spoiled_image(37, 5), spoiled_image(701, 403)}) {
        const std::array samples{sorted_values(image, 0), sorted_values(image, 1), sorted_values(image, 2),
                                 sorted_values(image, 3)};
        for (const clkit::Context& context : test::contexts()) {
            INFO(image.width(), "x", image.height(), ", portable ", context.options().portable);
            const ImageBuffer buffer = image.upload(context);
            const clkit::ChannelStatistics found = clkit::channel_statistics(buffer);
            for (int channel = 0;
                 const clkit::Statistics& statistics : {found.r, found.g, found.b, found.a}) {
                check_statistics(statistics, statistics_of(image, channel++));
            }
            for (const clkit::HistogramOptions& options :
                 {clkit::HistogramOptions{}, {1}, {77, 0.25F, 0.6F}, {2048}, {65536, -1, 2}}) {
                const clkit::Histogram counted = clkit::histogram(buffer, options);
                for (int channel = 0; const auto& bins : {counted.r, counted.g, counted.b, counted.a}) {
                    check_bins(bins, samples[channel++], options);
                }
                CHECK(clkit::histogram(buffer, options) == counted);
                CHECK(clkit::channel_statistics(buffer) == found);
            }
        }
    }
}

TEST_CASE("a value on a histogram's edge belongs to the upper bin, exactly") {
    for (const EqualBins<float>& exact : awkward_bins<float>()) {
        std::vector<clkit::Pixel> pixels;
        std::vector<std::uint64_t> expected(exact.count);
        for (const float value : exact.samples_at_edges(100)) {
            // Drivers may flush subnormals when they divide by alpha.
            if (std::fpclassify(value) != FP_SUBNORMAL) {
                pixels.push_back({value, value, value, 1});
                ++expected[exact.bin_of(value)];
            }
        }
        for (const clkit::Context& context : test::contexts()) {
            INFO(exact.count, " bins from ", exact.low, " to ", exact.high, ", portable ",
                 context.options().portable);
            ImageBuffer image{context, pixels.size(), 1};
            image.pixels().write(pixels);
            const clkit::Histogram counted =
                clkit::histogram(image, {expected.size(), exact.low, exact.high});
            CHECK(counted.r == expected);
            CHECK(counted.g == expected);
            CHECK(counted.b == expected);
        }
    }
}

TEST_CASE("translucent colours and 8-bit alphas on a histogram's edges belong to the upper bins") {
    constexpr std::size_t levels = 255;
    const Image alphas{levels, 1, [](int x, int) { return Color{0, 0, 0, static_cast<float>(x) / levels}; }};
    const Image ramps{256, 256, [](int x, int y) {
                          return Color{x * (y + 1) / 65536.0, 0, 0, (y + 1) / 256.0};
                      }};
    for (const clkit::Context& context : test::contexts()) {
        CHECK(clkit::histogram(alphas.upload(context), {.bins = levels}).a ==
              std::vector<std::uint64_t>(levels, 1));
        CHECK(clkit::histogram(ramps.upload(context)).r == std::vector<std::uint64_t>(256, 256));
    }
}

TEST_CASE("a small spread beside a large mean keeps its accuracy") {
    const Image image{700, 400, [](int x, int) { return Color{1000 + x % 2 * 0.25, 0.1F, 0, 1}; }};
    for (const clkit::Context& context : test::contexts()) {
        const clkit::ChannelStatistics found = clkit::channel_statistics(image.upload(context));
        CHECK(found.r.standard_deviation == doctest::Approx(0.125).epsilon(1e-3));
        CHECK(found.g == clkit::Statistics{0.1F, 0.1F, 0.1F, 0});
    }
}

TEST_CASE("empty and transparent images have no colour to measure") {
    for (const int width : {0, 3}) {
        const ImageBuffer image{test::context(), width, 2};
        CHECK(clkit::channel_statistics(image) == clkit::ChannelStatistics{});
        const clkit::Histogram counted = clkit::histogram(image, {.bins = 2});
        CHECK(counted.r == std::vector<std::uint64_t>{0, 0});
        CHECK(counted.a == std::vector<std::uint64_t>{image.pixels().size(), 0});
        CHECK(clkit::auto_levels(image).read() == image.read());
    }
}

TEST_CASE("find_levels finds the quantiles, even beside a very bright pixel") {
    const Image random = Image::random(201, 100);
    const Image image{
        201, 100, [&](int x, int y) {
            const auto [r, g, b, a] = random.at(x, y);
            return x + y == 0 ? Color{1e9, 1e4, -50, 1} : Color{r / 2 + a / 4, g / 4, b / 8 + a / 2, a};
        }};
    const ImageBuffer buffer = image.upload(test::context());
    const clkit::Levels each = clkit::find_levels(buffer, {.clip = 0.05F, .per_channel = true});
    for (int channel = 0; channel < 3; ++channel) {
        const std::vector<double> samples = sorted_values(image, channel);
        const double low = samples[samples.size() / 20];
        const double high = samples[samples.size() - 1 - samples.size() / 20];
        CHECK(std::abs(each.black[channel] - low) < (high - low) / 500);
        CHECK(std::abs(each.white[channel] - high) < (high - low) / 500);
    }
    const clkit::Levels alike = clkit::find_levels(buffer, {.clip = 0.05F});
    CHECK(alike.black == std::array{each.black[1], each.black[1], each.black[1]});
    CHECK(alike.white == std::array{each.white[0], each.white[0], each.white[0]});
}

TEST_CASE("auto_levels stretches straight colour and leaves what is flat") {
    const Image image{3, 1, [](int x, int) {
                          return (x == 1 ? 0.5 : 1) * Color{0.25 + x / 8.0, 0.25, x / 4.0, 1};
                      }};
    ImageBuffer buffer = image.upload(test::context());
    CHECK(max_error(clkit::auto_levels(buffer), {3, 1, [&](int x, int) {
                                                     const auto [r, g, b, a] = image.at(x, 0);
                                                     return Color{2 * r, 2 * g, 2 * b, a};
                                                 }}) < 1e-6);
    clkit::auto_levels(buffer, buffer, {.clip = 0, .per_channel = true});
    CHECK(max_error(buffer, {3, 1, [](int x, int) {
                                 return (x == 1 ? 0.5 : 1) * Color{x / 2.0, 0.25, x / 2.0, 1};
                             }}) < 1e-6);

    const Image overshot{2, 1, [](int x, int) { return Color{x - 0.25, x / 2.0, 0, 1}; }};
    CHECK(clkit::find_levels(overshot.upload(test::context())).black == std::array{0.0F, 0.0F, 0.0F});

    const Image one_color{99, 1, [](int x, int) { return (x + 1) / 99.0 * Color{0.3, 0.6, 0.1, 1}; }};
    CHECK(max_error(clkit::auto_levels(one_color.upload(test::context())), one_color) < 1e-6);
}

TEST_CASE("auto_levels leaves a resized cut-out of one colour") {
    const Image disc{200, 200, [](int x, int y) {
                         return (std::hypot(x - 100, y - 100) < 70 ? 1.0 : 0.0) * Color{0.2, 0.5, 0.3, 1};
                     }};
    const ImageBuffer buffer = disc.upload(test::context());
    for (int side = 70; side < 90; ++side) {
        CAPTURE(side);
        const clkit::Levels levels =
            clkit::find_levels(clkit::resize(buffer, side, side, clkit::Interpolation::lanczos));
        CHECK(levels.white == std::array{1.0F, 1.0F, 1.0F});
    }
}

TEST_CASE("statistics refuse bad options") {
    ImageBuffer image{test::context(), 4, 3};
    check_refused([&] { return clkit::histogram(image, {.bins = 0}); }, {"histogram", "'bins'", "65536"});
    check_refused([&] { return clkit::histogram(image, {.bins = 65537}); }, {"65537"});
    check_refused([&] { return clkit::histogram(image, {.low = 1, .high = 1}); }, {"'low'", "'high'"});
    check_refused([&] { return clkit::histogram(image, {.high = infinity}); }, {"inf"});
    check_refused([&] { return clkit::auto_levels(image, {.clip = not_a_number}); }, {"'clip'", "nan"});
    check_refused([&] { return clkit::auto_levels(image, {.clip = 0.5F}); }, {"'clip'", "0.5"});
    const auto mapping = image.map();
    check_refused([&] { return clkit::channel_statistics(image); }, {"channel_statistics", "mapped"});
}
