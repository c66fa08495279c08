#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>
#include <clkit/algorithm/sorter.hpp>

#include "algorithm/compose/fixtures.hpp"
#include "algorithm/sort/segment_sort.hpp"
#include "reference/sort.hpp"

#include <array>
#include <functional>
#include <numeric>

namespace {

using test::offsets_of;

/// The elements after the last segment.
constexpr std::size_t unsegmented_end = 3;

std::vector<std::size_t> random_lengths(std::size_t count, std::size_t below) {
    std::vector<std::size_t> lengths = test::random_elements<std::size_t>(count, below);
    std::ranges::transform(lengths, lengths.begin(), [&](std::size_t length) { return length % below; });
    return lengths;
}

/// Segments of every kind of length, beside each other and by themselves.
std::vector<test::Words> layouts(const clkit::Context& context, std::size_t tile) {
    std::vector<std::size_t> mixed = random_lengths(tile / 20, 70);
    mixed.insert(mixed.begin() + 2, {tile, 0, tile + 1, tile - 1, 1, 3 * tile + 5, tile / 2, tile / 3});
    mixed.insert(mixed.begin() + 5, 2 * tile, 0);
    std::vector<test::Words> all{{0},
                                 {2, 2},
                                 offsets_of(0, {2 * tile}),
                                 offsets_of(37, mixed),
                                 offsets_of(0, random_lengths(2 * tile, 3))};
    if (clkit::kernel_path(context) == clkit::KernelPath::nvidia) {
        mixed.insert(mixed.end(), {1500 * tile, 5});
        all.insert(all.end(), {offsets_of(1, mixed), offsets_of(0, random_lengths(3000, 2 * tile))});
    }
    return all;
}

template <class T, class Combine, class... Operator>
void check_scans(const clkit::Context& context, const test::Words& offsets, const std::vector<T>& values,
                 Combine reference, const Operator&... combine) {
    INFO("segments ", offsets.size() - 1, ", size ", values.size());
    std::vector<T> inclusive = values;
    std::vector<T> exclusive = values;
    std::vector<T> totals(offsets.size() - 1);
    for (std::size_t segment = 0; segment < totals.size(); ++segment) {
        for (std::size_t i = offsets[segment]; i < offsets[segment + 1]; ++i) {
            exclusive[i] = totals[segment];
            inclusive[i] = totals[segment] = reference(totals[segment], values[i]);
        }
    }
    const clkit::SegmentOptions options{.segments = test::Guarded{context, offsets}.view()};
    const test::Guarded input{context, values, 3};
    const test::Guarded output{context, values};
    const test::Guarded results{context, test::random_elements<T>(totals.size(), 1)};
    if constexpr (sizeof...(Operator) == 0) {
        clkit::sum(input.view(), results.view(), options);
    } else {
        clkit::reduce(input.view(), results.view(), combine..., options);
    }
    clkit::exclusive_scan(input.view(), output.view(), combine..., options);
    clkit::inclusive_scan(input.view(), input.view(), combine..., options);
    CHECK(results.holds(totals));
    CHECK(output.holds(exclusive));
    CHECK(input.holds(inclusive));
}

template <class Key>
test::Words segmented_order(const std::vector<Key>& keys, const test::Words& offsets,
                            const clkit::SortOptions& options) {
    test::Words order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
        const std::uint32_t begin = offsets[segment];
        const std::vector<Key> part(keys.data() + begin, keys.data() + offsets[segment + 1]);
        std::ranges::transform(clkit::reference::stable_order(part, options), order.data() + begin,
                               [&](std::uint32_t origin) { return begin + origin; });
    }
    return order;
}

template <class Value, class Key>
void check_segmented_sort(const clkit::Context& context, const test::Words& offsets,
                          const std::vector<Key>& input, clkit::SortOptions options = {}) {
    INFO("segments ", offsets.size() - 1, ", size ", input.size());
    const test::Words order = segmented_order(input, offsets, options);
    const std::vector<Value> payload = test::random_elements<Value>(input.size(), 2);
    options.segments = test::Guarded{context, offsets}.view();
    const test::Guarded keys{context, input, 3};
    const test::Guarded values{context, payload};
    const test::Guarded indices{context, test::Words(input.size())};
    clkit::argsort(keys.view(), indices.view(), options);
    clkit::sort(keys.view(), values.view(), options);
    CHECK(indices.holds(order));
    CHECK(keys.holds(clkit::reference::permuted(input, order)));
    CHECK(values.holds(clkit::reference::permuted(payload, order)));
}

template <class Key>
std::size_t sort_tile(const clkit::Context& context) {
    return clkit::detail::max_short_segment(context,
                                            {clkit::detail::element_type_of<Key>(), sizeof(cl_uint)});
}

}  // namespace

TEST_SUITE("small") {
    TEST_CASE("sums and scans of segments of any mix of lengths") {
        for (const clkit::Context& context : test::swept_contexts()) {
            for (const test::Words& offsets : layouts(context, test::runs_tile<std::uint32_t>(context))) {
                check_scans(context, offsets,
                            test::random_elements<std::uint32_t>(offsets.back() + unsegmented_end, 1),
                            std::plus{});
            }
        }
    }

    TEST_CASE("a sort of segments of any mix of lengths is stable") {
        for (const clkit::Context& context : test::swept_contexts()) {
            for (const test::Words& offsets : layouts(context, sort_tile<float>(context))) {
                check_segmented_sort<std::uint32_t>(context, offsets,
                                                    test::few_values<float>(offsets.back(), 1),
                                                    {.order = clkit::Order::descending});
            }
        }
    }

    TEST_CASE("bad offsets are reported, and nothing outside the views changes") {
        for (const clkit::Context& context : test::swept_contexts()) {
            const test::Words elements = test::random_elements<std::uint32_t>(9001, 1);
            test::Words noise = test::random_elements<std::uint32_t>(2000, 2);
            test::Words noise_within = noise;
            std::ranges::transform(noise, noise_within.begin(),
                                   [](std::uint32_t word) { return word % 9001; });
            for (const test::Words& bad :
                 {test::Words{0, 9002}, {0, 50, 40, 9001}, {9001, 0}, noise, noise_within}) {
                const auto offsets = test::Guarded{context, bad}.view();
                const test::Guarded data{context, elements};
                const test::Guarded totals{context, test::Words(bad.size() - 1)};
                clkit::sum(data.view(), totals.view(), {.segments = offsets});
                clkit::inclusive_scan(data.view(), data.view(), {.segments = offsets});
                clkit::sort(data.view().as<float>(), test::Guarded{context, elements}.view(),
                            {.segments = offsets});
                test::check_refused<clkit::DataError>([&] { context.finish(); },
                                                      {"sum: an offset", "inclusive_scan: an", "sort: an"});
                CHECK(data.holds(elements));
                CHECK(totals.holds(totals.view().read()));
            }
        }
    }
}

TEST_CASE("an operator by segment keeps the order of the values") {
    for (const clkit::Context& context : test::swept_contexts()) {
        const test::Words offsets = layouts(context, test::runs_tile<test::Affine>(context))[3];
        check_scans(context, offsets, test::random_maps(offsets.back()), test::then, test::composition());
    }
}

TEST_CASE("long segments take a wider sum, and the least of an expression") {
    for (const clkit::Context& context : test::swept_contexts()) {
        const std::size_t tile = test::runs_tile<float>(context);
        const test::Words offsets =
            offsets_of(5, {tile - 9, 5 * tile + 1, 0, 0, 2 * tile, 3, tile / 2, 60 * tile - 2});
        const auto numbers = test::random_elements<std::int8_t>(offsets.back(), 1);
        std::vector<std::int64_t> sums(offsets.size() - 1);
        std::vector<std::int32_t> least(sums.size(), INT32_MAX);
        for (std::size_t segment = 0; segment < sums.size(); ++segment) {
            for (std::uint32_t i = offsets[segment]; i < offsets[segment + 1]; ++i) {
                sums[segment] += numbers[i];
                least[segment] = std::min(least[segment], numbers[i] - static_cast<std::int32_t>(i));
            }
        }
        const clkit::SegmentOptions options{.segments = test::Guarded{context, offsets}.view()};
        const test::Guarded input{context, numbers, 1};
        const test::Guarded wide{context, std::vector<std::int64_t>(sums.size(), 1)};
        const test::Guarded found{context, std::vector<std::int32_t>(sums.size())};
        clkit::sum(input.view(), wide.view(), options);
        clkit::min(clkit::Expression<std::int32_t>{"x - i", {{"x", input.view()}}}, found.view(), options);
        CHECK(wide.holds(sums));
        CHECK(found.holds(least));
    }
}

TEST_CASE("segments take every kind of key, value and range of bits") {
    if (!test::runs_sweep()) {
        return;
    }
    for (const clkit::Context& context : test::contexts()) {
        const test::Words offsets = layouts(context, sort_tile<std::int64_t>(context))[3];
        const std::size_t size = offsets.back() + unsegmented_end;
        check_segmented_sort<std::uint32_t>(context, offsets, test::random_elements<std::int64_t>(size, 1),
                                            {.begin_bit = 40, .end_bit = 61});
        check_segmented_sort<std::array<char, 37>>(context, offsets,
                                                   test::random_elements<std::int8_t>(size, 1));
        check_segmented_sort<std::array<char, 6>>(context, offsets,
                                                  test::random_elements<std::uint32_t>(size, 1));
    }
}

TEST_CASE("the device may count the segments, and an empty one has the identity") {
    const clkit::Context& context = test::context();
    const clkit::Buffer<std::uint32_t> offsets{context, test::Words{0, 2, 2, 4, 99}};
    const clkit::Segments three{offsets, test::count_of(context, 3)};
    const test::Guarded numbers{context, test::Words{5, 3, 8, 7, 1}};
    const test::Guarded least{context, test::Words(4, 9)};
    clkit::min(numbers.view(), least.view(), {.segments = three});
    clkit::sort(numbers.view(), {.segments = three});
    CHECK(least.holds({3, UINT32_MAX, 7, 9}));
    CHECK(numbers.holds({3, 5, 7, 8, 1}));
}

TEST_CASE("bad arguments with segments are refused") {
    const clkit::Context& context = test::context();
    const clkit::Buffer<std::uint32_t> memory{context, test::Words(16)};
    const auto data = memory.slice(0, 4);
    const auto offsets = memory.slice(4, 4);
    test::check_refused([&] { clkit::sum(data, memory.slice(8, 4), {.segments = offsets}); },
                        {"sum", "3 segments"});
    test::check_refused([&] { clkit::sort(data, {.segments = memory.slice(4, 0)}); },
                        {"sort", "n + 1 offsets"});
    test::check_refused([&] { clkit::sort(data, {.segments = data}); }, {"'segments' and 'keys' overlap"});
    test::check_refused(
        [&] {
            return clkit::Sorter<std::uint32_t>{context}.sort(
                {data, memory.slice(8, 4)}, memory.slice(0, 0).as<std::byte>(), {.segments = offsets});
        },
        {"takes no segments"});
}
