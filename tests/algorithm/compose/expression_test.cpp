#include <clkit/algorithm/compact.hpp>
#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>

#include "algorithm/compose/fixtures.hpp"

#include <algorithm>
#include <array>

namespace {

using clkit::Buffer;
using clkit::Expression;
using std::uint32_t;
using test::check_refused;
using test::Guarded;
using test::random_elements;
using test::Words;

void check_expression_inputs(const clkit::Context& context, std::size_t size) {
    INFO("size ", size);
    const Words words = random_elements<uint32_t>(size, 1);
    const auto bytes = random_elements<std::uint8_t>(size, 2);
    const auto factor = static_cast<uint32_t>(size);
    Words values(size);
    Words kept;
    for (uint32_t i = 0; i < size; ++i) {
        values[i] = words[i] * factor + bytes[i] + i;
        if (bytes[i] < 100) {
            kept.push_back(values[i]);
        }
    }
    const Guarded x{context, words, 3};
    const Guarded y{context, bytes};
    const Expression<uint32_t> mixed{"x * k + y + i", {{"x", x.view()}, {"k", factor}, {"y", y.view()}}};
    const Guarded output{context, words};

    clkit::copy(mixed, output.view());
    CHECK(output.holds(values));
    CHECK(clkit::sum(mixed) == std::accumulate(values.begin(), values.end(), 0U));

    const Guarded exact{context, Words(kept.size())};
    CHECK(clkit::compact(mixed, Expression<int>{"y < 100", {{"y", y.view()}}}, exact.view()) == kept.size());
    CHECK(exact.holds(kept));

    std::partial_sum(values.begin(), values.end(), values.begin());
    clkit::inclusive_scan(mixed, x.view());
    CHECK(x.holds(values));
}

}  // namespace

TEST_SUITE("small") {
    TEST_CASE("an expression is the input of a copy, a sum, a compaction and a scan") {
        for (const clkit::Context& context : test::swept_contexts()) {
            for (const std::size_t size : test::sizes_around(context, test::word_tile(context))) {
                check_expression_inputs(context, size);
            }
        }
    }
}

TEST_CASE("an expression needs no buffer, and may be wider than its buffers") {
    const clkit::Context& context = test::context();
    constexpr std::int64_t size = 100'003;
    CHECK(clkit::sum(Expression<std::int64_t>{context, size, "-i"}) == -size * (size - 1) / 2);

    const Buffer<std::int8_t> bytes{context, std::vector<std::int8_t>{100, -100, 50}};
    CHECK(clkit::min(Expression<int>{"x * x * x", {{"x", bytes}}}) == -1'000'000);
}

TEST_CASE("an expression takes vectors and structs, and works in place") {
    const clkit::Context& context = test::context();
    // The fourth float is padding, which must not count.
    const Buffer<float> storage{context, std::vector<float>{1, 2, 2, 99, 0, 3, 4, 99}};
    const Buffer<float> x{context, std::vector<float>{10, 20}};
    clkit::copy(Expression<float>{"x + dot(v, v) * by.y + map.shift",
                                  {{"x", x},
                                   {"v", storage.as<clkit_float3>()},
                                   {"by", clkit_float2{0, 2}},
                                   {"map", test::Affine{.shift = 7}, "Block"}},
                                  {.source = test::affine_preamble().source}},
                x);
    CHECK(x.read() == std::vector<float>{35, 77});
}

TEST_CASE("a mistake in an expression is a BuildError that points into its text") {
    const Words before{1, 2, 3};
    const Buffer<uint32_t> x{test::context(), before};
    check_refused<clkit::BuildError>(
        [&] {
            clkit::inclusive_scan(Expression<uint32_t>{"x +\n  oops", {{"x", x}}}, x);
        },
        {"<expression 1> 'x +", "<expression 1>:2:3:", "oops"});
    check_refused<clkit::BuildError>(
        [&] {
            clkit::copy(Expression<uint32_t>{"x", {{"x", x}}, {.source = "int f() { return oops; }"}}, x);
        },
        {"<preamble 1>:1:18:"});
    CHECK(x.read() == before);
}

TEST_CASE("bad expressions are refused") {
    const clkit::Context& context = test::context();
    const Buffer<uint32_t> x{context, Words{1, 2, 3, 4}};
    const auto make = [](const std::vector<clkit::ExpressionArgument>& arguments) {
        return Expression<uint32_t>{"x", arguments};
    };
    check_refused([&] { make({{"x", 1}}); }, {"names no buffer"});
    check_refused([&] { make({{"x", x}, {"x", 1}}); }, {"'x' is given twice"});
    check_refused([&] { make({{"i", x}}); }, {"'i' is the index"});
    check_refused([&] { make({{"2x", x}}); }, {"'2x' is no identifier"});
    check_refused([&] { make({{"x", x}, {"y", x.slice(0, 3)}}); }, {"'y' has 3", "has 4"});
    check_refused([&] { make({{"x", x}, {"y", std::array<float, 3>{}}}); }, {"'y'", "name of its type"});
    check_refused([&] { make({{"x", x}, {"y", std::array<char, 400>{}, "Big"}}); }, {"416 bytes", "limit"});
    check_refused([&] { return Expression<test::Affine>{"x", {{"x", x}}}; }, {"Name their type"});

    check_refused([&] { clkit::copy(make({{"x", x}}), x.slice(0, 3)); }, {"copy", "'destination' has 3"});
    check_refused([&] { clkit::copy(make({{"x", x.slice(0, 3)}}), x.slice(1, 3)); }, {"'x'", "overlap"});
    check_refused(
        [&] {
            clkit::copy(make({{"x", x.as<std::uint8_t>().slice(0, 4)}}), x);
        },
        {"'x'", "overlap"});
    check_refused([&] { clkit::sum(make({{"x", x}}), x.slice(0, 1)); }, {"sum", "'x'", "overlap"});
    check_refused(
        [&] {
            clkit::copy(Expression<uint32_t>{test::contexts().back(), 4, "i"}, x);
        },
        {"'source'", "another Context"});
    CHECK(x.read() == Words{1, 2, 3, 4});
}

TEST_CASE("a preamble may use the names of the library's own functions, types, kernels and macros") {
    const clkit::Preamble clashing{.source =
                                       "// We define max ourselves.\n#define NUMBER 3\n#define ITEMS 2\n"
                                       "typedef int Share;\n"
                                       "Share item_id(int x) { return x * NUMBER; }\n"
                                       "int evaluate(int x) { return item_id(x) + ITEMS; }"};
    const clkit::Expression<int> values{test::context(), 3, "evaluate(i)", {}, clashing};
    const test::Guarded output{test::context(), std::vector<int>(3)};
    clkit::copy(values, output.view());
    CHECK(output.holds({2, 5, 8}));
    CHECK(clkit::reduce(values, clkit::Operator<int>{"max(a, b)", 0}) == 8);
}
