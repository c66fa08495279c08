#include <clkit/algorithm/merge.hpp>

#include "algorithm/compose/fixtures.hpp"
#include "reference/sort.hpp"

#include <array>

namespace {

/// The stable sort of both inputs, one after the other, is their merge.
template <class Key, class Value>
void check_merge(const clkit::Context& context, std::vector<Key> keys, std::size_t a_size) {
    INFO("sizes ", a_size, " and ", keys.size() - a_size);
    std::stable_sort(keys.data(), keys.data() + a_size, clkit::reference::key_less<Key>);
    std::stable_sort(keys.data() + a_size, keys.data() + keys.size(), clkit::reference::key_less<Key>);
    const std::vector<Value> values = test::random_elements<Value>(keys.size(), 3);
    const test::Words order = clkit::reference::stable_order(keys, {});
    const auto all_keys = test::Guarded{context, keys}.view();
    const auto all_values = test::Guarded{context, values}.view();
    const std::size_t b_size = keys.size() - a_size;
    const test::Guarded merged{context, keys};
    const test::Guarded moved{context, values};
    clkit::merge(all_keys.slice(0, a_size), all_values.slice(0, a_size), all_keys.slice(a_size, b_size),
                 all_values.slice(a_size, b_size), merged.view(), moved.view());
    CHECK(merged.holds(clkit::reference::permuted(keys, order)));
    CHECK(moved.holds(clkit::reference::permuted(values, order)));
}

}  // namespace

TEST_SUITE("small") {
    TEST_CASE("a merge is stable, for any two lengths") {
        for (const clkit::Context& context : test::swept_contexts()) {
            const std::size_t tile = clkit::detail::merge_tile(context, {.size = sizeof(float)}).size();
            for (const std::size_t size : {std::size_t{0}, std::size_t{1}, tile, 3 * tile + 77}) {
                for (const std::size_t a_size : {std::size_t{0}, size / 50, size / 2, size}) {
                    check_merge<float, std::uint32_t>(context, test::few_values<float>(size, 1), a_size);
                    check_merge<float, std::uint32_t>(context, test::random_elements<float>(size, 1), a_size);
                }
            }
        }
    }
}

TEST_CASE("a merge takes narrow and wide keys, and values of several words") {
    if (!test::runs_sweep()) {
        return;
    }
    for (const clkit::Context& context : test::contexts()) {
        check_merge<std::int8_t, std::array<char, 6>>(context, test::few_values<std::int8_t>(30'001, 1),
                                                      9000);
        check_merge<std::int64_t, std::int64_t>(context, test::random_elements<std::int64_t>(300'001, 1),
                                                99'000);
    }
}

TEST_CASE("a merge reads expressions and counts, and stays within its views if the keys are not sorted") {
    for (const clkit::Context& context : test::swept_contexts()) {
        const clkit::Expression<std::uint32_t> threes{context, 20'000, "3 * i"};
        const test::Guarded keys{context, test::Words{1, 3, 100}};
        const test::Guarded output{context, test::Words(20'003, 9)};
        const test::Guarded count{context, test::Words{0}};
        clkit::merge(clkit::counted(threes, test::count_of(context, 3)), keys.view(), output.view(),
                     count.view());
        CHECK(output.holds(test::over<std::uint32_t>({0, 1, 3, 3, 6, 100}, test::Words(20'003, 9))));
        CHECK(count.holds({6}));

        // Every key is a multiple of 3, and the margins hardly are.
        test::Words shuffled = test::random_elements<std::uint32_t>(30'000, 1);
        std::ranges::transform(shuffled, shuffled.begin(),
                               [](std::uint32_t key) { return key % 20'000 * 3; });
        const test::Guarded mixed{context, test::Words(50'000, 1)};
        clkit::merge(threes, test::Guarded{context, shuffled}.view(), mixed.view());
        const test::Words result = mixed.view().read();
        CHECK(std::ranges::all_of(result, [](std::uint32_t key) { return key % 3 == 0 && key < 60'000; }));
        CHECK(mixed.holds(result));
    }
}

TEST_CASE("bad arguments to a merge are refused") {
    const clkit::Buffer<std::uint32_t> memory{test::context(), 16};
    const auto a = memory.slice(0, 2);
    const auto output = memory.slice(4, 4);
    test::check_refused([&] { clkit::merge(a, a, memory.slice(4, 3)); }, {"merge", "have 2 and 2"});
    test::check_refused([&] { clkit::merge(a, a, memory.slice(0, 4)); }, {"'a' and 'output' overlap"});
    test::check_refused([&] { clkit::merge(a, a, a, memory.slice(0, 1), output, memory.slice(8, 4)); },
                        {"'b_values' has 1"});
}
