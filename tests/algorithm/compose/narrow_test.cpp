#include <clkit/clkit.hpp>

#include "algorithm/compose/fixtures.hpp"
#include "algorithm/sort/sort_check.hpp"

namespace {

template <class T, class Total>
void check_narrow_sums(const clkit::Context& context) {
    const std::vector<T> numbers = test::random_elements<T>(2 * test::word_tile(context) + 77, 1);
    std::vector<Total> sums(numbers.size());
    std::inclusive_scan(numbers.begin(), numbers.end(), sums.begin(), std::plus{}, Total{});
    const test::Guarded input{context, numbers};
    const test::Guarded output{context, std::vector<Total>(numbers.size())};
    clkit::inclusive_scan(input.view(), output.view());
    CHECK(output.holds(sums));
    CHECK(clkit::sum<Total>(input.view()) == sums.back());
}

}  // namespace

TEST_CASE("a sum may be wider than its input, and that of bytes is by default") {
    for (const clkit::Context& context : test::swept_contexts()) {
        check_narrow_sums<std::int8_t, std::int64_t>(context);
    }
    const clkit::Buffer<std::int8_t> bytes{test::context(), std::vector<std::int8_t>(1000, -100)};
    CHECK(clkit::sum(bytes) == -100'000);
    static_assert(!clkit::detail::SummandsOf<clkit::Buffer<std::int8_t>, std::uint32_t>);
    CHECK(clkit::sum<float>(bytes) == -100'000);
    static_assert(!clkit::detail::SummandsOf<clkit::Buffer<std::int32_t>, float>);
    static_assert(!clkit::detail::SummandsOf<clkit::Buffer<double>, float>);
}

TEST_CASE("reductions and scans of 8 and 16 bits") {
    if (!test::runs_sweep()) {
        return;
    }
    for (const clkit::Context& context : test::contexts()) {
        check_narrow_sums<std::uint8_t, std::uint8_t>(context);
        check_narrow_sums<std::uint16_t, std::int32_t>(context);
        const std::vector<std::int16_t> numbers = test::random_elements<std::int16_t>(50'001, 1);
        const clkit::Buffer<std::int16_t> input{context, numbers};
        CHECK(clkit::min(input) == std::ranges::min(numbers));
        CHECK(clkit::argmax(input) == std::ranges::max_element(numbers) - numbers.begin());

        const clkit::Buffer<std::uint8_t> bytes{context, std::vector<std::uint8_t>(300, 255)};
        const test::Guarded totals{context, test::Words(1)};
        CHECK(clkit::reduce_by_key(bytes, bytes, clkit::Buffer<std::uint8_t>{context, 1}, totals.view()) ==
              1);
        CHECK(totals.holds({300 * 255}));
    }
}

TEST_CASE("sorts of keys of 8 and 16 bits") {
    const clkit::Context& context = test::context();
    for (const std::size_t size : {test::one_tile, test::several_tiles(context)}) {
        test::check_positions(test::random_elements<std::int8_t>(size, 1),
                              {.order = clkit::Order::descending});
        test::check_positions(test::random_elements<std::uint16_t>(size, 1), {.begin_bit = 3}, size - 9);
    }
    const std::vector<std::int8_t> keys = test::random_elements<std::int8_t>(test::several_tiles(context), 1);
    const clkit::Sorter<std::int8_t> sorter{context};
    const test::Guarded even{context, keys};
    const test::Guarded odd{context, keys};
    const clkit::Parity side = sorter.sort(
        {even.view(), odd.view()}, clkit::Buffer<std::byte>{context, sorter.scratch_bytes(keys.size())});
    CHECK(
        (side == clkit::Parity::even ? even : odd).holds(test::permuted(keys, test::stable_order(keys, {}))));
}

TEST_CASE("argsort takes an expression") {
    const clkit::Context& context = test::context();
    for (const std::size_t size : {test::one_tile, test::several_tiles(context)}) {
        test::Words reversed(size);
        std::iota(reversed.rbegin(), reversed.rend(), 0);
        const clkit::Expression<std::uint32_t> rising{context, size, "i"};
        CHECK(clkit::argsort(rising, {.order = clkit::Order::descending}).read() == reversed);
        CHECK(clkit::argsort(rising, {.order = clkit::Order::descending, .end_bit = 24}).read() == reversed);
    }
}
