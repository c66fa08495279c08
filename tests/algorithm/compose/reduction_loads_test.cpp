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

template <class T, class Input>
void check_sums(const clkit::Context& context, const Input& input, const std::vector<T>& numbers) {
    const test::Words offsets = long_and_short_segments(numbers.size());
    std::vector<T> sums(offsets.size() - 1);
    for (std::size_t segment = 0; segment < sums.size(); ++segment) {
        sums[segment] = std::reduce(&numbers[offsets[segment]], &numbers[offsets[segment + 1]]);
    }
    const test::Guarded totals{context, std::vector<T>(sums.size(), 1)};
    clkit::sum(input, totals.view(), {.segments = test::Guarded{context, offsets}.view()});
    CHECK(totals.holds(sums));
    CHECK(clkit::sum(input) == std::reduce(numbers.begin(), numbers.end()));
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
    const auto d = test::random_elements<std::uint64_t>(size, 4);
    const auto e = test::random_elements<std::uint32_t>(2 * size, 5);
    std::vector<std::uint64_t> numbers(size);
    for (std::size_t i = 0; i < size; ++i) {
        numbers[i] =
            (d[i] ^ i) * c[i] + (d[i] ^ b[i]) * static_cast<std::uint64_t>(a[i]) + (e[2 * i] & ~e[2 * i + 1]);
    }
    const clkit::Expression<std::uint64_t> mixed{
        "(d ^ i) * c + (d ^ b) * (ulong)a + (e.low & ~e.high)",
        {{"a", test::Guarded{context, a, aligned_start}.view()},
         {"b", test::Guarded{context, b, aligned_start}.view()},
         {"c", test::Guarded{context, c, aligned_start}.view()},
         {"d", test::Guarded{context, d, aligned_start}.view()},
         {"e", test::Guarded{context, e, 2 * start}.view().as<Halves>(), "Halves"}},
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
    }
}

TEST_CASE("a reduction computes an expression of buffers of every width, wherever they start") {
    if (!test::runs_sweep()) {
        return;
    }
    for (const clkit::Context& context : test::swept_contexts()) {
        const bool streams = clkit::kernel_path(context) == clkit::KernelPath::nvidia;
        for (const std::size_t start : {aligned_start, aligned_start + 1}) {
            check_every_width(context, 20 * test::runs_tile<std::uint64_t>(context), start);
            if (streams) {
                check_every_width(context, streamed_bytes / sizeof(std::uint64_t), start);
            }
        }
    }
}

TEST_CASE("a reduction computes an expression of a buffer of vectors") {
    if (!test::runs_sweep()) {
        return;
    }
    const clkit::Context context = test::contexts().back();
    const test::Words words = test::random_elements<std::uint32_t>(40 * test::runs_tile<float>(context), 1);
    test::Words numbers(words.size() / 4);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = words[4 * i] ^ words[4 * i + 3];
    }
    const clkit::Buffer storage{context, words};
    check_sums(context, clkit::Expression<std::uint32_t>{"v.x ^ v.w", {{"v", storage.as<clkit_uint4>()}}},
               numbers);
}

TEST_CASE("the sum of an expression of floats has the same bits wherever its buffer starts") {
    const clkit::Context& context = test::context();
    const auto numbers = test::random_elements<std::int32_t>(10 * test::word_tile(context), 1);
    const auto sum_from = [&](std::size_t start) {
        return clkit::sum(
            clkit::Expression<float>{"(float)x", {{"x", test::Guarded{context, numbers, start}.view()}}});
    };
    const float aligned = sum_from(aligned_start);
    CHECK(sum_from(aligned_start + 1) == aligned);
    CHECK(aligned == doctest::Approx(std::accumulate(numbers.begin(), numbers.end(), 0.0)).epsilon(1e-3));
}
