#include <clkit/algorithm/by_key.hpp>

#include "algorithm/compose/fixtures.hpp"

#include <functional>
#include <limits>
#include <numeric>
#include <string>

namespace {

template <class T>
struct HostRuns {
    test::Words keys;
    std::vector<T> totals;
};

template <class T, class Combine>
HostRuns<T> host_runs(const test::Words& keys, const std::vector<T>& values, Combine combine) {
    HostRuns<T> runs;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (i == 0 || keys[i] != keys[i - 1]) {
            runs.keys.push_back(keys[i]);
            runs.totals.push_back(values[i]);
        } else {
            runs.totals.back() = combine(runs.totals.back(), values[i]);
        }
    }
    return runs;
}

template <class T, class Combine, class... Operator>
void check_reduce_by_key(const clkit::Context& context, const test::Words& keys, const std::vector<T>& values,
                         Combine reference, const Operator&... combine) {
    INFO("size ", keys.size());
    const HostRuns<T> expected = host_runs(keys, values, reference);
    const test::Guarded distinct{context, test::Words(expected.keys.size(), 9)};
    const test::Guarded totals{context, std::vector<T>(expected.keys.size()), 3};
    CHECK(clkit::reduce_by_key(test::Guarded{context, keys}.view(), test::Guarded{context, values}.view(),
                               distinct.view(), totals.view(), combine...) == expected.keys.size());
    CHECK(distinct.holds(expected.keys));
    CHECK(totals.holds(expected.totals));
}

/// With the values as the output.
template <class T, class Combine, class... Operator>
void check_scans_by_key(const clkit::Context& context, const test::Words& keys, const std::vector<T>& values,
                        Combine reference, const Operator&... combine) {
    INFO("size ", keys.size());
    std::vector<T> inclusive(keys.size());
    std::vector<T> exclusive(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        exclusive[i] = i == 0 || keys[i] != keys[i - 1] ? T{} : inclusive[i - 1];
        inclusive[i] = reference(exclusive[i], values[i]);
    }
    const test::Guarded device_keys{context, keys};
    const test::Guarded in_place{context, values, 3};
    const test::Guarded output{context, values};
    clkit::exclusive_scan_by_key(device_keys.view(), in_place.view(), output.view(), combine...);
    clkit::inclusive_scan_by_key(device_keys.view(), in_place.view(), in_place.view(), combine...);
    CHECK(output.holds(exclusive));
    CHECK(in_place.holds(inclusive));
}

void check_unique_and_lengths(const clkit::Context& context, const test::Words& keys) {
    const HostRuns<std::uint32_t> expected = host_runs(keys, test::Words(keys.size(), 1), std::plus{});
    const test::Guarded device_keys{context, keys};
    const test::Guarded unique{context, test::Words(expected.keys.size(), 9)};
    const test::Guarded distinct{context, test::Words(expected.keys.size(), 9)};
    const test::Guarded lengths{context, test::Words(expected.keys.size())};
    CHECK(clkit::unique(device_keys.view(), unique.view()) == expected.keys.size());
    CHECK(clkit::run_lengths(device_keys.view(), distinct.view(), lengths.view()) == expected.keys.size());
    CHECK(unique.holds(expected.keys));
    CHECK(distinct.holds(expected.keys));
    CHECK(lengths.holds(expected.totals));
}

/// No two of the `host_keys` are equal, so each value is a total. Only `capacity` runs fit.
template <class Keys, class Key>
void check_single_runs(const Keys& keys, const std::vector<Key>& host_keys, std::size_t capacity) {
    INFO("capacity ", capacity);
    const clkit::Context& context = keys.context();
    const test::Words values = test::random_elements<std::uint32_t>(host_keys.size(), 1);
    const auto check = [&](const char* function, const test::Words& expected, const auto& enqueue) {
        const test::Guarded distinct{context, std::vector<Key>(capacity, 9)};
        const test::Guarded totals{context, test::Words(capacity, 9), 3};
        const auto count = test::count_of(context, 9);
        enqueue(distinct.view(), totals.view(), count);
        if (capacity < host_keys.size()) {
            test::check_refused<clkit::DataError>([&] { context.finish(); },
                                                  {function, std::to_string(host_keys.size()) + " runs"});
        }
        CHECK(count.read().front() == capacity);
        CHECK(distinct.holds(test::first(host_keys, capacity)));
        CHECK(totals.holds(test::first(expected, capacity)));
    };
    check("reduce_by_key", values, [&](const auto&... outputs) {
        clkit::reduce_by_key(keys, test::Guarded{context, values}.view(), outputs...);
    });
    check("run_lengths", test::Words(values.size(), 1),
          [&](const auto&... outputs) { clkit::run_lengths(keys, outputs...); });
}

}  // namespace

TEST_SUITE("small") {
    TEST_CASE("tiles that are full of runs, with outputs that end anywhere among them") {
        for (const clkit::Context& context : test::swept_contexts()) {
            const std::size_t tile = test::runs_tile<std::uint32_t>(context);
            test::Words keys(2 * tile + 77);
            std::iota(keys.begin(), keys.end(), 10);
            const test::Guarded device_keys{context, keys};
            // A group stores its runs in batches, and the later ones load their keys separately.
            const std::size_t in_last_batch = tile - 3;
            for (const std::size_t capacity : {std::size_t{0}, tile / 8, in_last_batch, tile,
                                               tile + in_last_batch, keys.size() - 1, keys.size()}) {
                check_single_runs(device_keys.view(), keys, capacity);
            }
        }
    }

    TEST_CASE("work by key, with runs within tiles and across them") {
        for (const clkit::Context& context : test::swept_contexts()) {
            const std::size_t tile = test::runs_tile<std::uint32_t>(context);
            for (const std::size_t size : test::sizes_around(context, tile)) {
                const test::Words values = test::random_elements<std::uint32_t>(size, 1);
                for (const test::Words& keys :
                     {test::keys_in_runs(size, 2), test::keys_in_runs(size, tile), test::Words(size)}) {
                    check_reduce_by_key(context, keys, values, std::plus{});
                    check_scans_by_key(context, keys, values, std::plus{});
                    check_unique_and_lengths(context, keys);
                }
            }
        }
    }
}

TEST_CASE("an operator by key keeps the order of the values") {
    const clkit::Context& context = test::context();
    const std::size_t tile = test::runs_tile<test::Affine>(context);
    for (const std::size_t size : test::sizes_around(context, tile)) {
        check_reduce_by_key(context, test::keys_in_runs(size, tile), test::random_maps(size), test::then,
                            test::composition());
        check_scans_by_key(context, test::keys_in_runs(size, tile), test::random_maps(size), test::then,
                           test::composition());
    }
}

TEST_CASE("wide values, floats and bytes by key") {
    if (!test::runs_sweep()) {
        return;
    }
    const clkit::Context& context = test::context();
    constexpr std::size_t size = 100'003;
    check_reduce_by_key(context, test::keys_in_runs(size, 5000),
                        test::random_elements<std::uint64_t>(size, 1), std::plus{});
    check_reduce_by_key(context, test::keys_in_runs(size, 5000), std::vector<float>(size, 0.25F),
                        std::plus{});
    check_reduce_by_key(context, test::keys_in_runs(size, 5000), test::random_elements<std::uint8_t>(size, 1),
                        std::bit_xor<std::uint8_t>{}, clkit::Operator<std::uint8_t>{"a ^ b", 0});
}

TEST_CASE("unique and run_lengths compare floats as the sort does, and report runs that do not fit") {
    const clkit::Context& context = test::context();
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const clkit::Buffer<float> keys{context, std::vector<float>{-0.0F, 0, 0, 2, nan, -nan, 2}};
    const test::Guarded distinct{context, std::vector<float>(5, 9)};
    const test::Guarded lengths{context, test::Words(5, 9)};
    const clkit::Buffer<std::uint32_t> count{context, 1};

    clkit::run_lengths(keys, distinct.view().slice(0, 2), lengths.view().slice(0, 2), count);
    test::check_refused<clkit::DataError>([&] { context.finish(); }, {"run_lengths", "4 runs"});
    CHECK(count.read().front() == 2);
    CHECK(distinct.holds({-0.0F, 2, 9, 9, 9}));
    CHECK(lengths.holds({3, 1, 9, 9, 9}));

    CHECK(clkit::unique(keys, distinct.view()) == 4);
    CHECK(distinct.holds({-0.0F, 2, nan, 2, 9}));
    CHECK(clkit::run_lengths(keys, distinct.view(), lengths.view()) == 4);
    CHECK(lengths.holds({3, 1, 2, 1, 9}));
}

TEST_CASE("keys may be an expression") {
    const test::Guarded distinct{test::context(), std::vector<std::int8_t>(3)};
    CHECK(clkit::unique(clkit::Expression<std::int8_t>{test::context(), 5, "-(i / 2)"}, distinct.view()) ==
          3);
    CHECK(distinct.holds({0, -1, -2}));
}

TEST_CASE("wide keys from an expression may differ only in their upper halves") {
    for (const clkit::Context& context : test::swept_contexts()) {
        std::vector<std::uint64_t> keys(2 * test::runs_tile<std::uint32_t>(context) + 77);
        for (std::uint64_t i = 0; i < keys.size(); ++i) {
            keys[i] = i << 32;
        }
        check_single_runs(clkit::Expression<std::uint64_t>{context, keys.size(), "(ulong)i << 32"}, keys,
                          keys.size());
    }
}

TEST_CASE("offsets_by_key counts the keys below each number, also beyond the keys' type") {
    const clkit::Buffer<std::int8_t> keys{test::context(), std::vector<std::int8_t>{-7, 0, 0, 2, 127, 127}};
    test::Words expected(300, 4);
    std::ranges::copy(test::Words{1, 3, 3}, expected.begin());
    std::fill(expected.begin() + 128, expected.end(), 6);
    const test::Guarded offsets{test::context(), test::Words(expected.size())};
    clkit::offsets_by_key(keys, offsets.view());
    CHECK(offsets.holds(expected));
}

TEST_CASE("bad arguments to work by key are refused") {
    const clkit::Buffer<std::uint32_t> memory{test::context(), test::Words(16, 1)};
    const auto a = memory.slice(0, 4);
    const auto b = memory.slice(4, 4);
    const auto c = memory.slice(8, 4);
    test::check_refused([&] { return clkit::reduce_by_key(a, a.slice(0, 3), b, c); }, {"'values' has 3"});
    test::check_refused([&] { return clkit::reduce_by_key(a, a, b, c.slice(0, 3)); }, {"'totals' has 3"});
    test::check_refused([&] { return clkit::run_lengths(a, b, b); }, {"'distinct' and 'lengths' overlap"});
    test::check_refused([&] { return clkit::unique(a, a); }, {"unique", "'keys' and 'distinct' overlap"});
    test::check_refused([&] { clkit::unique(a, b, c); }, {"'count' must be one element"});
    test::check_refused([&] { clkit::inclusive_scan_by_key(a, b, a); }, {"'keys' and 'output' overlap"});
    test::check_refused([&] { clkit::offsets_by_key(a, a); }, {"offsets_by_key", "overlap"});
    CHECK(memory.read() == test::Words(16, 1));
}
