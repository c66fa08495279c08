// A reduction chooses its loads by the width, the alignment and the size of each buffer.
#include <clkit/algorithm/reduce.hpp>

#include "algorithm/compose/fixtures.hpp"

#include <algorithm>
#include <numeric>

namespace {

/// More than a GPU's cache keeps.
constexpr std::size_t streamed_bytes = std::size_t{33} << 20;

/// A long segment, an empty one, tiles that are full of short ones, and long ones of odd lengths.
test::Words long_and_short_segments(std::size_t size) {
    constexpr std::size_t short_length = 100;
    std::vector<std::size_t> lengths{size / 3, 0, 7};
    lengths.insert(lengths.end(), size / 4 / short_length, short_length);
    lengths.insert(lengths.end(), {size / 4, size / 8 + 1});
    return test::offsets_of(0, lengths);
}

/// Gives each group of a reduction by segment several tiles, without which it loads no quads. On a large GPU,
/// such an input also streams.
template <class T>
std::size_t size_of_long_chunks(const clkit::Context& context) {
    const std::size_t chunks =
        clkit::detail::defaults(context).runs.chunks_per_unit * context.device().limits().compute_units;
    return 4 * chunks * test::runs_tile<T>(context);
}

/// With no `combine`, it calls sum().
template <class T, class Input, class... Operator>
void check_sums(const clkit::Context& context, const Input& input, const std::vector<T>& numbers,
                const Operator&... combine) {
    const test::Words offsets = long_and_short_segments(numbers.size());
    std::vector<T> sums(offsets.size() - 1);
    for (std::size_t segment = 0; segment < sums.size(); ++segment) {
        sums[segment] = std::reduce(&numbers[offsets[segment]], &numbers[offsets[segment + 1]]);
    }
    const test::Guarded totals{context, std::vector<T>(sums.size(), 1)};
    const clkit::SegmentOptions options{.segments = test::Guarded{context, offsets}.view()};
    if constexpr (sizeof...(combine) == 0) {
        clkit::sum(input, totals.view(), options);
        CHECK(clkit::sum(input) == std::reduce(numbers.begin(), numbers.end()));
    } else {
        clkit::reduce(input, totals.view(), combine..., options);
    }
    CHECK(totals.holds(sums));
}

/// A quad of elements is aligned from here.
constexpr std::size_t aligned_start = 4;

struct Halves {
    std::uint32_t low;
    std::uint32_t high;
};

/// Only the last buffer begins at `start`.
void check_every_width(const clkit::Context& context, std::size_t size, std::size_t start) {
    INFO("size ", size, ", start ", start);
    const auto a = test::random_elements<std::int8_t>(size, 1);
    const auto b = test::random_elements<std::uint16_t>(size, 2);
    const auto c = test::random_elements<std::uint32_t>(size, 3);
    const auto d = test::random_elements<std::uint32_t>(2 * size, 4);
    std::vector<std::uint64_t> numbers(size);
    for (std::size_t i = 0; i < size; ++i) {
        numbers[i] = (d[2 * i] ^ i) * c[i] + (d[2 * i + 1] ^ b[i]) * static_cast<std::uint64_t>(a[i]);
    }
    const clkit::Expression<std::uint64_t> mixed{
        "(d.low ^ i) * c + (d.high ^ b) * (ulong)a",
        {{"a", test::Guarded{context, a, aligned_start}.view()},
         {"b", test::Guarded{context, b, aligned_start}.view()},
         {"c", test::Guarded{context, c, aligned_start}.view()},
         {"d", test::Guarded{context, d, 2 * start}.view().as<Halves>(), "Halves"}},
        {.source = "typedef struct { uint low, high; } Halves;"}};
    check_sums(context, mixed, numbers);
}

}  // namespace

TEST_CASE_TEMPLATE("reductions of more numbers than a GPU's cache keeps", T, std::uint32_t, std::uint64_t) {
    const std::vector<T> numbers = test::random_elements<T>(streamed_bytes / sizeof(T), 1);
    const auto greatest = static_cast<std::size_t>(std::ranges::max_element(numbers) - numbers.begin());
    for (const clkit::Context& context : test::swept_contexts()) {
        const clkit::Buffer input{context, numbers};
        check_sums(context, input, numbers);
        CHECK(clkit::argmax(input) == greatest);
        const std::size_t counted = numbers.size() - 1001;
        check_sums(context, clkit::counted(input, test::count_of(context, counted)),
                   test::first(numbers, counted));
        if (test::runs_sweep()) {
            check_sums(context, input, numbers, clkit::Operator<T>{"a + b", 0});
        }
    }
}

TEST_CASE("a reduction computes an expression of buffers of every width, wherever they start") {
    if (!test::runs_sweep()) {
        return;
    }
    for (const clkit::Context& context : test::swept_contexts()) {
        for (const std::size_t start : {aligned_start, aligned_start + 1}) {
            check_every_width(context, 20 * test::runs_tile<std::uint64_t>(context), start);
            check_every_width(context, size_of_long_chunks<std::uint64_t>(context), start);
        }
    }
}

TEST_CASE("a reduction computes an expression of a buffer of vectors") {
    if (!test::runs_sweep()) {
        return;
    }
    const clkit::Context context = test::contexts().back();
    const test::Words words =
        test::random_elements<std::uint32_t>(4 * size_of_long_chunks<float>(context), 1);
    test::Words numbers(words.size() / 4);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = words[4 * i] ^ words[4 * i + 3];
    }
    const clkit::Buffer storage{context, words};
    check_sums(context, clkit::Expression<std::uint32_t>{"v.x ^ v.w", {{"v", storage.as<clkit_uint4>()}}},
               numbers);
}

TEST_CASE("the sums of an expression of floats have the same bits wherever its buffer starts") {
    if (!test::runs_sweep()) {
        return;
    }
    for (const clkit::Context& context : test::contexts()) {
        const test::Words numbers =
            test::random_elements<std::uint32_t>(size_of_long_chunks<float>(context), 1);
        const test::Guarded one_segment{context, test::offsets_of(0, {numbers.size()})};
        const auto sums_from = [&](std::size_t start) {
            const clkit::Expression<float> floats{"(float)x",
                                                  {{"x", test::Guarded{context, numbers, start}.view()}}};
            const clkit::Buffer<float> sums{context, 2};
            clkit::sum(floats, sums.slice(0, 1));
            clkit::sum(floats, sums.slice(1, 1), {.segments = one_segment.view()});
            return sums.read();
        };
        const std::vector<float> aligned = sums_from(aligned_start);
        CHECK(sums_from(aligned_start + 1) == aligned);
        const double exact = std::accumulate(numbers.begin(), numbers.end(), 0.0);
        CHECK(aligned[0] == doctest::Approx(exact).epsilon(1e-5));
        CHECK(aligned[1] == doctest::Approx(exact).epsilon(1e-5));
    }
}
