// The results of sort and argsort.
#include "algorithm/sort/sort_check.hpp"

#include <set>
#include <thread>

namespace {

using clkit::Buffer;
using clkit::Order;
using std::uint32_t;
using std::uint64_t;
using test::check_sort;
using test::one_tile;
using test::Pattern;
using test::several_tiles;
using test::sizes_of_each_way;
using Words = std::vector<uint32_t>;

template <std::size_t size>
using Bytes = std::array<std::uint8_t, size>;

/// The sizes at which a sort changes how it divides its work, and their neighbours.
std::set<std::size_t> edge_sizes(const clkit::Context& context, std::size_t key_size,
                                 std::size_t value_size) {
    const SortEdges edges = sort_edges(context, key_size, value_size);
    const auto wave_of = [&](const clkit::detail::TileShape& tile) { return edges.wave * tile.size(); };
    std::set<std::size_t> sizes{0, 1, 2};
    for (const std::size_t edge :
         {std::size_t{32}, edges.single.group_size, edges.single.size(), edges.pass.size(),
          2 * edges.pass.size(), 9 * edges.pass.size(),
          test::sort_defaults(context).onesweep.histogram_tile.size(), edges.small_pass.size(),
          wave_of(edges.small_pass), wave_of(edges.medium_pass), wave_of(edges.pass),
          test::sort_defaults(context).small.counting_tile.group_size, edges.max_counted_keys,
          test::sort_defaults(context).small.merge_ways * edges.single.size(),
          test::sort_defaults(context).small.max_merged_keys, edges.min_chunk_length}) {
        sizes.insert({std::max<std::size_t>(edge, 1) - 1, edge, edge + 1});
    }
    return sizes;
}

template <class Key, class Value>
void check_patterns_and_orders() {
    for (const clkit::Context& context : test::contexts()) {
        for (const std::size_t size : sizes_of_each_way(context)) {
            for (const Pattern pattern : test::all_patterns) {
                check_sort<Key, Value>(context, size, pattern);
                check_sort<Key, Value>(context, size, pattern, {.order = Order::descending});
            }
        }
    }
}

template <class Key, class Value>
void check_bit_ranges(std::initializer_list<std::pair<int, int>> ranges) {
    for (const clkit::Context& context : test::contexts()) {
        for (const std::size_t size : sizes_of_each_way(context)) {
            for (const auto& [begin, end] : ranges) {
                for (const Order order : {Order::ascending, Order::descending}) {
                    const clkit::SortOptions options{.order = order, .begin_bit = begin, .end_bit = end};
                    check_sort<Key, Value>(context, size, Pattern::random, options);
                    check_sort<Key, Value>(context, size, Pattern::extremes, options);
                }
            }
        }
    }
}

template <class Value>
void check_values() {
    for (const clkit::Context& context : test::contexts()) {
        for (const std::size_t size : sizes_of_each_way(context)) {
            check_sort<uint32_t, Value>(context, size, Pattern::few);
            check_sort<uint32_t, Value>(context, size, Pattern::random, {.end_bit = 24}, size - 100);
        }
    }
}

template <class Key>
void check_argsort(const clkit::Context& context, std::size_t size, clkit::SortOptions options,
                   std::size_t count) {
    INFO("portable ", context.options().portable, ", size ", size, ", count ", count);
    const std::vector<Key> input = test::make_keys<Key>(size, Pattern::random);
    Words expected = test::stable_order(input, options, count);
    std::fill(expected.begin() + static_cast<std::ptrdiff_t>(count), expected.end(), 7);
    if (count != size) {
        options.count = Buffer{context, Words{static_cast<uint32_t>(count)}};
    }
    const test::Guarded keys{context, input};
    const test::Guarded indices{context, Words(size, 7), 2};
    clkit::argsort(keys.view().read_only(), indices.view(), options);
    CHECK(indices.holds(expected));
    CHECK(keys.holds(input));
}

}  // namespace

TEST_CASE("NaN sorts last") {
    for (const clkit::Context& context : test::contexts()) {
        const Buffer keys{context, std::vector{3.0F, NAN, -1.0F, 2.0F}};
        const Buffer values{context, Words{0, 1, 2, 3}};
        clkit::sort(keys, values);
        CHECK(test::same_bits(keys.read(), {-1.0F, 2.0F, 3.0F, NAN}));
        CHECK(values.read() == Words{2, 3, 0, 1});
    }
}

TEST_CASE("a descending sort is stable") {
    for (const clkit::Context& context : test::contexts()) {
        Buffer keys{context, Words{2, 1, 2, 1}};
        CHECK(clkit::argsort(keys, {.order = clkit::Order::descending}).read() == Words{0, 2, 1, 3});
        Buffer values{context, Words{0, 1, 2, 3}};
        clkit::sort(keys, values, {.order = clkit::Order::descending});
        CHECK(values.read() == Words{0, 2, 1, 3});
        clkit::sort(values, {.order = clkit::Order::descending});
        CHECK(values.read() == Words{3, 2, 1, 0});
    }
}

TEST_CASE("a slice or a device count sorts only its part") {
    for (const clkit::Context& context : test::contexts()) {
        const Buffer sliced{context, Words{9, 8, 3, 1, 2, 0}};
        clkit::sort(sliced.slice(2, 3));
        CHECK(sliced.read() == Words{9, 8, 1, 2, 3, 0});

        const Buffer counted{context, Words{5, 3, 4, 1, 0}};
        const Buffer counters{context, Words{1, 3, 5}};
        clkit::sort(counted, {.count = counters.slice(1, 1)});
        CHECK(counted.read() == Words{3, 4, 5, 1, 0});
    }
}

TEST_CASE("sizes around every tile") {
    for (const clkit::Context& context : test::contexts()) {
        for (const std::size_t size : edge_sizes(context, 4, 0)) {
            check_sort<uint32_t>(context, size, Pattern::random);
        }
        for (const std::size_t size : edge_sizes(context, 4, 4)) {
            check_sort<uint32_t, uint32_t>(context, size, Pattern::extremes);
            check_sort<float, uint32_t>(context, size, Pattern::extremes, {.order = Order::descending});
        }
        for (const std::size_t size : edge_sizes(context, 8, 0)) {
            check_sort<uint64_t>(context, size, Pattern::random);
        }
    }
}

TEST_CASE("millions of keys") {
    if (!test::runs_sweep()) {
        return;
    }
    for (const clkit::Context& context : test::contexts()) {
        check_sort<uint32_t>(context, 4'000'037, Pattern::random);
        check_sort<uint32_t, uint32_t>(context, 3'000'017, Pattern::few);
        check_sort<float, uint32_t>(context, 1'100'003, Pattern::random, {.order = Order::descending});
        check_sort<uint64_t>(context, 1'100'003, Pattern::random);
    }
}

TEST_CASE("every type of key, pattern and order") {
    if (!test::runs_sweep()) {
        return;
    }
    check_patterns_and_orders<uint32_t, void>();
    check_patterns_and_orders<uint32_t, uint32_t>();
    check_patterns_and_orders<std::int32_t, uint32_t>();
    check_patterns_and_orders<float, void>();
    check_patterns_and_orders<float, uint32_t>();
    check_patterns_and_orders<uint64_t, void>();
    check_patterns_and_orders<std::int64_t, void>();
    check_patterns_and_orders<double, uint64_t>();
}

TEST_CASE("any range of bits ends in the caller's buffer") {
    check_bit_ranges<uint32_t, uint32_t>(
        {{0, 8}, {0, 16}, {0, 24}, {0, 32}, {8, 24}, {0, 0}, {32, 32}, {5, 6}});
    check_bit_ranges<uint32_t, void>({{12, 32}, {0, 19}});
    check_bit_ranges<std::int32_t, uint32_t>({{21, 32}, {3, 31}});
    check_bit_ranges<float, uint32_t>({{16, 32}, {31, 32}, {3, 30}});
    check_bit_ranges<uint64_t, void>({{32, 64}, {27, 46}, {1, 64}});
    check_bit_ranges<double, uint64_t>({{43, 64}});
}

TEST_CASE("values of any size follow their keys") {
    if (!test::runs_sweep()) {
        return;
    }
    check_values<Bytes<3>>();
    check_values<std::uint16_t>();
    check_values<Bytes<16>>();
    check_values<Bytes<33>>();
    check_values<Bytes<84>>();
}

TEST_CASE("an indirect count is clamped, and the rest stays") {
    for (const clkit::Context& context : test::contexts()) {
        std::vector<std::size_t> sizes = sizes_of_each_way(context);
        sizes.push_back(5 * several_tiles(context));
        for (const std::size_t size : sizes) {
            for (const std::size_t count : {std::size_t{0}, std::size_t{1}, size / 3, size - 1, size,
                                            size + 1, std::size_t{UINT32_MAX}}) {
                check_sort<uint32_t>(context, size, Pattern::random, {}, count);
                check_sort<uint32_t, uint32_t>(context, size, Pattern::few, {.end_bit = 8}, count);
            }
        }
    }
}

TEST_CASE("argsort leaves the keys alone") {
    for (const clkit::Context& context : test::contexts()) {
        std::vector<std::size_t> sizes = sizes_of_each_way(context);
        sizes.insert(sizes.end(), {0, 1});
        for (const std::size_t size : sizes) {
            check_argsort<float>(context, size, {.order = Order::descending}, size);
            for (const int end : {0, 8, 16, 24}) {
                check_argsort<uint32_t>(context, size, {.end_bit = end}, size);
                check_argsort<uint32_t>(context, size, {.end_bit = end}, size / 2);
            }
        }
    }
}

TEST_CASE("threads sort on one context at once") {
    for (const clkit::Context& context : test::contexts()) {
        std::array<bool, 4> is_correct{};
        std::vector<std::thread> threads;
        threads.reserve(is_correct.size());
        for (std::size_t number = 0; number < is_correct.size(); ++number) {
            threads.emplace_back([&, number] {
                const Words input =
                    test::make_keys<uint32_t>(several_tiles(context) + number, Pattern::random);
                const Words expected = test::permuted(input, test::stable_order(input, {}));
                std::array<Buffer<uint32_t>, 3> buffers{
                    {{context, input}, {context, input}, {context, input}}};
                for (const Buffer<uint32_t>& keys : buffers) {
                    clkit::sort(keys);
                }
                is_correct[number] =
                    std::ranges::all_of(buffers, [&](const auto& keys) { return keys.read() == expected; });
            });
        }
        for (std::thread& thread : threads) {
            thread.join();
        }
        CHECK(is_correct == std::array{true, true, true, true});
    }
}

// Short enough for a simulator that checks every access.
TEST_SUITE("small") {
    TEST_CASE("each kernel of the portable sort") {
        const clkit::Context& context = test::contexts().back();
        const std::size_t tile = sort_edges(context, 4, 4).pass.size();
        check_sort<uint32_t>(context, one_tile, Pattern::random);
        check_sort<float, uint32_t>(context, one_tile, Pattern::extremes, {.order = Order::descending});
        check_sort<uint32_t, uint32_t>(context, 2 * tile + 5, Pattern::random, {.end_bit = 13}, 2 * tile + 1);
        check_sort<double, uint64_t>(context, tile + 1, Pattern::random, {.begin_bit = 57});
        check_sort<uint32_t, Bytes<84>>(context, 100, Pattern::few);
    }
}
