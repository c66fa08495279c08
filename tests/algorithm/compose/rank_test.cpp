#include <clkit/algorithm/rank.hpp>

#include "algorithm/compose/fixtures.hpp"
#include "reference/sort.hpp"

namespace {

using clkit::reference::permuted;
using clkit::reference::stable_order;

/// The blocks of an input of this size are ranked first, if few elements are wanted.
constexpr std::size_t size_for_blocks = 270'001;

template <class T>
void check_top(const clkit::Context& context, const std::vector<T>& scores,
               std::initializer_list<std::size_t> ks, clkit::Order direction, std::size_t count = SIZE_MAX) {
    const test::Words order = stable_order(test::first(scores, count), {.order = direction});
    const auto input = clkit::counted(test::Guarded{context, scores}.view(), test::count_of(context, count));
    for (const std::size_t k : ks) {
        INFO("size ", scores.size(), ", count ", count, ", k ", k, ", order ", static_cast<int>(direction));
        const test::Words expected = test::first(order, k);
        const test::Guarded best{context, std::vector<T>(k, 9)};
        const test::Guarded where{context, test::Words(k, 9)};
        const test::Guarded found{context, test::Words{9}};
        clkit::top_k(input, best.view(), where.view(), {.order = direction, .found = found.view()});
        CHECK(where.holds(test::over(expected, test::Words(k, 9))));
        CHECK(best.holds(test::over(permuted(scores, expected), std::vector<T>(k, 9))));
        CHECK(found.view().read().front() == expected.size());
    }
}

template <class T>
void check_nth(const clkit::Context& context, const std::vector<T>& elements) {
    const std::vector<T> sorted = permuted(elements, stable_order(elements, {}));
    const test::Guarded input{context, elements};
    for (const std::size_t n : {std::size_t{0}, elements.size() / 2, elements.size() - 1}) {
        INFO("size ", elements.size(), ", n ", n);
        CHECK(test::same_bits<T>({clkit::nth_element(input.view(), n)}, {sorted[n]}));
    }
    CHECK(input.holds(elements));
}

}  // namespace

TEST_SUITE("small") {
    TEST_CASE("top_k and nth_element give parts of the stable sort, with ties and NaNs") {
        for (const clkit::Context& context : test::swept_contexts()) {
            const std::size_t size = 2 * clkit::detail::rank_tile(context).size() + 77;
            for (const auto& scores :
                 {test::few_values<float>(size, 1), test::random_elements<float>(size, 1)}) {
                check_top(context, scores, {0, 1, size / 3, size}, clkit::Order::descending);
                check_top(context, scores, {size / 2}, clkit::Order::ascending);
                check_nth(context, scores);
            }
            check_nth<float>(context, {-0.0F});
        }
    }
}

TEST_CASE("a small k among many, wherever the best lie") {
    for (const clkit::Context& context : test::swept_contexts()) {
        test::Words rising(size_for_blocks);
        std::iota(rising.begin(), rising.end(), 0);
        for (const test::Words& scores :
             {test::random_elements<std::uint32_t>(size_for_blocks, 1), rising,
              test::few_values<std::uint32_t>(size_for_blocks, 1), test::Words(size_for_blocks)}) {
            check_top(context, scores, {1, 131}, clkit::Order::descending);
        }
        for (const std::size_t count : {0, 7, 513, 99 * 512, 99 * 512 + 1, 200'001}) {
            check_top(context, rising, {100}, clkit::Order::descending, count);
        }
    }
}

TEST_CASE("top_k and nth_element take narrow and wide numbers") {
    if (!test::runs_sweep()) {
        return;
    }
    const clkit::Context& context = test::context();
    check_top(context, test::few_values<std::int8_t>(size_for_blocks, 1), {50}, clkit::Order::descending);
    check_top(context, test::random_elements<std::int64_t>(size_for_blocks, 1), {50},
              clkit::Order::ascending);
    check_nth(context, test::random_elements<double>(50'001, 1));
}

TEST_CASE("bad ranks are refused, or reported where only the device knows the length") {
    const clkit::Context& context = test::context();
    const clkit::Buffer<float> scores{context, std::vector<float>{3, 1, 2}};
    const test::Guarded result{context, std::vector<float>(4, 9)};
    test::check_refused([&] { clkit::top_k(scores, result.view()); }, {"top_k", "'best' has 4", "only 3"});
    test::check_refused([&] { clkit::top_k(scores, scores.slice(0, 2)); }, {"'scores' and 'best' overlap"});
    test::check_refused([&] { return clkit::nth_element(scores, 3); }, {"nth_element", "'n' is 3"});
    clkit::nth_element(clkit::counted(scores, test::count_of(context, 2)), 2, result.view().slice(0, 1));
    test::check_refused<clkit::DataError>([&] { context.finish(); }, {"nth_element", "3 elements"});
    test::check_refused<clkit::DataError>(
        [&] { return clkit::nth_element(clkit::counted(scores, test::count_of(context, 2)), 2); },
        {"nth_element", "3 elements"});
    CHECK(result.holds({9, 9, 9, 9}));
}
