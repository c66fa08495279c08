#include <clkit/algorithm/histogram.hpp>

#include <clkit/algorithm/copy.hpp>

#include "kernels/headers.hpp"
#include "support/exact_bins.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <utility>

namespace {

using clkit::Buffer;
using clkit::Context;

/// Elements around a slice that must stay as they are.
constexpr std::size_t guard = 3;
constexpr int guard_value = 77;

struct Shape {
    std::size_t items;
    std::size_t bins;
};

/// Small whole numbers, whose sums are exact in any order.
template <class T>
std::vector<T> random_weights(std::size_t count) {
    std::vector<T> weights(count);
    std::mt19937 random{1};
    for (T& weight : weights) {
        weight = static_cast<T>(std::uniform_int_distribution{-4, 8}(random));
    }
    return weights;
}

/// Some lie just outside the bins, at the ends of their type, or a multiple of 2^32 from a bin.
template <class Index>
std::vector<Index> random_indices(std::size_t count, std::size_t bins) {
    using Limits = std::numeric_limits<Index>;
    const std::array strays{static_cast<Index>(bins), static_cast<Index>(-1), Limits::min(), Limits::max(),
                            static_cast<Index>(std::uint64_t{1} << 32)};
    std::vector<Index> indices(count);
    std::mt19937 random{2};
    for (Index& index : indices) {
        index = random() % 8 == 0 || bins == 0 ? strays[random() % strays.size()]
                                               : static_cast<Index>(random() % bins);
    }
    return indices;
}

template <class Index, class T>
void check_sums(const Context& context, const Shape& shape) {
    INFO(shape.items, " items into ", shape.bins, " bins, portable ", context.options().portable);
    const std::vector<Index> indices = random_indices<Index>(1 + shape.items, shape.bins);
    const std::vector<T> weights = random_weights<T>(2 + shape.items);
    std::vector<T> scattered(guard + shape.bins + guard, guard_value);
    const Buffer buffer{context, scattered};
    std::vector<T> binned = scattered;
    std::fill_n(binned.begin() + guard, shape.bins, T{});
    for (std::size_t item = 0; item < shape.items; ++item) {
        if (const Index index = indices[1 + item];
            std::cmp_greater_equal(index, 0) && std::cmp_less(index, shape.bins)) {
            scattered[guard + index] += weights[2 + item];
            binned[guard + index] += weights[2 + item];
        }
    }

    const auto index_view = Buffer{context, indices}.slice(1, shape.items).read_only();
    const auto weight_view = Buffer{context, weights}.slice(2, shape.items);
    clkit::scatter_add(index_view, weight_view, buffer.slice(guard, shape.bins));
    CHECK(buffer.read() == scattered);
    clkit::histogram(index_view, weight_view, buffer.slice(guard, shape.bins));
    CHECK(buffer.read() == binned);
}

std::size_t many() {
    return test::is_simulated() ? 5003 : 1'200'007;
}

bool skips_doubles() {
    const bool skips = atomic_backend(test::context(), clkit::AtomicOperation::add, clkit::AtomicType::f64) ==
                       clkit::AtomicBackend::none;
    if (skips) {
        test::skip("the device has no f64 atomics");
    }
    return skips;
}

template <class Sample>
void check_range(const Context& context) {
    constexpr std::size_t bin_count = 16;
    constexpr clkit::HistogramRange range{.low = -3, .high = 5};
    constexpr Sample infinity = std::numeric_limits<Sample>::infinity();
    std::vector<Sample> samples{std::numeric_limits<Sample>::quiet_NaN(),
                                infinity,
                                -infinity,
                                std::nextafter(Sample{-3}, -infinity),
                                std::nextafter(Sample{5}, infinity),
                                std::nextafter(Sample{5}, -infinity)};
    // Eighths hit every edge of a bin, and both ends.
    while (samples.size() < 3000) {
        samples.push_back(static_cast<Sample>(samples.size() % 81) / 8 - 4);
    }
    const std::vector<float> weights = random_weights<float>(samples.size());
    std::vector<float> expected(bin_count);
    for (std::size_t item = 0; item < samples.size(); ++item) {
        for (std::size_t bin = 0; bin < bin_count; ++bin) {
            const double start = range.low + 0.5 * static_cast<double>(bin);
            if (samples[item] >= start &&
                (samples[item] < start + 0.5 || (bin + 1 == bin_count && samples[item] == range.high))) {
                expected[bin] += weights[item];
            }
        }
    }
    const Buffer<float> bins{context, bin_count};
    clkit::histogram(Buffer{context, samples}, Buffer{context, weights}, bins, range);
    CHECK(bins.read() == expected);
}

template <class Sample>
void check_edges(const Context& context, const test::EqualBins<Sample>& exact) {
    INFO(exact.count, " bins from ", exact.low, " to ", exact.high, ", portable ",
         context.options().portable);
    const std::vector<Sample> samples = exact.samples_at_edges(test::is_simulated() ? 10 : 300);
    // Different weights keep two misplaced samples from making up for each other.
    std::vector<std::uint32_t> weights(samples.size());
    std::ranges::generate(weights, std::minstd_rand{});
    std::vector<std::uint32_t> expected(exact.count);
    for (std::size_t item = 0; item < samples.size(); ++item) {
        if (samples[item] >= exact.low && samples[item] <= exact.high) {
            expected[exact.bin_of(samples[item])] += weights[item];
        }
    }
    const Buffer<std::uint32_t> bins{context, expected.size()};
    clkit::histogram(Buffer{context, samples}, Buffer{context, weights}, bins, {exact.low, exact.high});
    CHECK(bins.read() == expected);
}

template <class Sample>
void check_edges(const Context& context) {
    for (const test::EqualBins<Sample>& exact : test::awkward_bins<Sample>()) {
        check_edges(context, exact);
    }
    if (!test::is_simulated()) {
        check_edges<Sample>(context, {0, 1, 1'000'000});
        check_edges<Sample>(context, {static_cast<Sample>(-0.1), 3, 1 << 24});
    }

    // Few of these are exact in binary.
    std::vector<Sample> hundredths(100);
    for (std::size_t bin = 0; bin < hundredths.size(); ++bin) {
        hundredths[bin] = static_cast<Sample>(bin) / 100;
    }
    const std::vector<std::uint32_t> ones(hundredths.size(), 1);
    const Buffer<std::uint32_t> bins{context, ones.size()};
    clkit::histogram(Buffer{context, hundredths}, Buffer{context, ones}, bins, {0, 1});
    CHECK(bins.read() == ones);
}

/// The items take `used` of the bins in turn. The sums start at `start`, or with 0 are a histogram's.
void check_long_sums(const Context& context, const Shape& shape, std::size_t used, float weight,
                     float start = 0) {
    INFO(shape.items, " times ", weight, " into ", used, " of ", shape.bins, " bins, portable ",
         context.options().portable);
    std::vector<std::uint8_t> indices(shape.items);
    for (std::size_t item = 0; item < shape.items; ++item) {
        indices[item] = static_cast<std::uint8_t>(item % used);
    }
    const Buffer<float> weights{context, shape.items};
    clkit::fill(weights, weight);
    const Buffer bins{context, std::vector(shape.bins, start)};
    if (start == 0) {
        clkit::histogram(Buffer{context, indices}, weights, bins);
    } else {
        clkit::scatter_add(Buffer{context, indices}, weights, bins);
    }
    const std::vector<float> sums = bins.read();
    const std::size_t items_per_bin = shape.items / used;
    const double expected = start + static_cast<double>(items_per_bin) * weight;
    // A GPU adds few bins in tables, whose chains are longer.
    const bool is_in_tables = shape.bins < 100'000 && clkit::kernel_path(context) != clkit::KernelPath::cpu;
    // Without a native add, a crowd of work-items merges its values in pairs, and the last merges round.
    const bool merges =
        !is_in_tables && context.options().portable && context.device().type() == clkit::DeviceType::gpu;
    const double error_in_counts = merges ? 1e-5 : 0;
    const double tolerance = expected * (weight == 1 && start == 0 ? error_in_counts
                                         : is_in_tables            ? 1e-3
                                                                   : 1e-4);
    for (std::size_t bin = 0; bin < used; ++bin) {
        CHECK(std::abs(sums[bin] - expected) <= tolerance);
    }
    CHECK(std::all_of(sums.begin() + static_cast<std::ptrdiff_t>(used), sums.end(),
                      [&](float sum) { return sum == start; }));
}

}  // namespace

TEST_CASE("scatter_add and histogram match a loop for any number of items and bins") {
    for (const Context& context : test::contexts()) {
        for (const Shape& shape :
             {Shape{0, 5}, Shape{9, 0}, Shape{1, 1}, Shape{2049, 3}, Shape{100, 1000}, Shape{many(), 1},
              Shape{many(), 256}, Shape{many(), 1001}, Shape{many(), 11'000}, Shape{many(), 300'000}}) {
            check_sums<std::int32_t, float>(context, shape);
        }
    }
}

TEST_CASE("scatter_add and histogram take other types") {
    for (const Context& context : test::contexts()) {
        check_sums<std::uint8_t, std::uint32_t>(context, {many(), 200});
        check_sums<std::int16_t, std::int32_t>(context, {4000, 70'000});
        if (!skips_doubles()) {
            check_sums<std::int64_t, double>(context, {many(), 37});
        }
    }
}

TEST_CASE("a histogram over a range includes both ends and skips the rest") {
    for (const Context& context : test::contexts()) {
        check_range<float>(context);
    }
    if (!skips_doubles()) {
        check_range<double>(test::context());
    }
}

TEST_CASE("a sample on an edge belongs to the upper bin, exactly") {
    for (const Context& context : test::contexts()) {
        const Buffer<float> bins{context, 2};
        clkit::histogram(Buffer{context, std::vector{0.0F, 41.0F}}, Buffer{context, std::vector{1.0F, 1.0F}},
                         bins, {0, 82});
        CHECK(bins.read() == std::vector{1.0F, 1.0F});
        check_edges<float>(context);
    }
    if (!skips_doubles()) {
        check_edges<double>(test::context());
    }
}

TEST_CASE("a float bin counts exactly past 2^24 items") {
    if (test::is_simulated()) {
        return test::skip("too many items for a simulator");
    }
    const Context& portable = test::contexts().back();
    check_long_sums(portable, {50'000'000, 1'000'000}, 1, 1);
    if (clkit::kernel_path(test::context()) != clkit::kernel_path(portable)) {
        check_long_sums(test::context(), {50'000'000, 1'000'000}, 1, 1);
    }
    check_long_sums(test::context(), {3 << 23, 2}, 1, 1);
}

TEST_CASE("a float bin's sum does not drift") {
    const std::size_t items = test::is_simulated() ? 6000 : 3'000'000;
    for (const Context& context : test::contexts()) {
        for (const std::size_t bins : {4, 2000, 1'000'000}) {
            check_long_sums(context, {items, bins}, 1, 0.1F);
            check_long_sums(context, {items, bins}, 4, 0.7F);
            check_long_sums(context, {items, bins}, 2, 1, 1 << 24);
        }
    }
}

TEST_CASE("infinities and NaNs reach their bins through partial sums") {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    for (const Context& context : test::contexts()) {
        std::vector<std::uint8_t> indices(many());
        for (std::size_t item = 0; item < indices.size(); ++item) {
            indices[item] = static_cast<std::uint8_t>(item % 3);
        }
        std::vector<float> weights(indices.size(), 0.1F);
        weights[300] = infinity;
        weights[301] = -infinity;
        weights[302] = NAN;
        const Buffer<float> bins{context, 1'000'000};
        clkit::histogram(Buffer{context, indices}, Buffer{context, weights}, bins);
        const std::vector<float> sums = bins.slice(0, 3).read();
        CHECK(sums[0] == infinity);
        CHECK(sums[1] == -infinity);
        CHECK(std::isnan(sums[2]));
    }
}

TEST_CASE("scatter_add and histogram refuse bad arguments and leave the destination") {
    const Context& context = test::context();
    const Buffer indices{context, std::vector{0, 1, 2}};
    const std::vector original{1.0f, 2.0f, 3.0f};
    const Buffer weights{context, original};
    const Buffer bins{context, original};
    test::check_refused([&] { clkit::scatter_add(indices, weights.slice(0, 2), bins); },
                        {"scatter_add", "'indices' has 3", "'values' has 2"});
    test::check_refused([&] { clkit::histogram(indices, bins, bins); }, {"'weights' and 'bins' overlap"});
    test::check_refused(
        [&] {
            clkit::histogram(indices, Buffer{test::contexts().back(), original}, bins);
        },
        {"'weights'", "another Context"});
    test::check_refused(
        [&] {
            clkit::scatter_add(indices, weights,
                               Buffer<float>{context, 3, {.access = clkit::Access::write_only}});
        },
        {"'destination'", "write-only"});
    for (const clkit::HistogramRange range : {clkit::HistogramRange{1, 1},
                                              {2, 1},
                                              {0, NAN},
                                              {0, 1e39},
                                              {-3e38, 3e38},
                                              {1, 1 + 1e-12},
                                              {0, 1e-44}}) {
        test::check_refused([&] { clkit::histogram(weights, weights, bins, range); },
                            {"histogram: the range", "float"});
    }
    test::check_refused(
        [&] {
            clkit::histogram(weights, weights, Buffer<float>{context, (1 << 24) + 1}, {0, 1});
        },
        {"limit of 16777216"});
    CHECK(bins.read() == original);
}
