#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>

#include "algorithm/compose/fixtures.hpp"

#include <array>

namespace {

template <class T, class Reference>
void check_operator(const clkit::Context& context, const clkit::Operator<T>& combine, const T& identity,
                    Reference reference, const std::vector<T>& elements) {
    INFO("size ", elements.size());
    std::vector<T> prefixes(elements.size() + 1, identity);
    for (std::size_t i = 0; i < elements.size(); ++i) {
        prefixes[i + 1] = reference(prefixes[i], elements[i]);
    }
    const test::Guarded input{context, elements};
    CHECK(clkit::reduce(input.view(), combine) == prefixes.back());

    const test::Guarded output{context, elements, 2};
    clkit::exclusive_scan(input.view(), output.view(), combine);
    CHECK(output.holds({prefixes.begin(), prefixes.end() - 1}));
    clkit::inclusive_scan(input.view(), input.view(), combine);
    CHECK(input.holds({prefixes.begin() + 1, prefixes.end()}));
}

template <class T>
std::vector<std::size_t> operator_sizes(const clkit::Context& context) {
    return test::sizes_around(
        context, clkit::detail::operator_tile(context, clkit::detail::element_type_of<T>()).size());
}

}  // namespace

TEST_SUITE("small") {
    TEST_CASE("an operator on structs that does not commute") {
        for (const clkit::Context& context : test::swept_contexts()) {
            for (const std::size_t size : operator_sizes<test::Affine>(context)) {
                check_operator(context, test::composition(), {}, test::then, test::random_maps(size));
            }
        }
    }

    TEST_CASE("an exclusive scan into one more element ends with the total") {
        for (const clkit::Context& context : test::swept_contexts()) {
            for (const std::size_t size : test::sizes_around(context, test::word_tile(context))) {
                INFO("size ", size);
                const test::Words words = test::random_elements<std::uint32_t>(size + 1, 1);
                test::Words expected(size + 1);
                std::exclusive_scan(words.begin(), words.end(), expected.begin(), 7U);
                const test::Guarded offsets{context, words};
                clkit::exclusive_scan(offsets.view().slice(0, size), offsets.view(), 7);
                CHECK(offsets.holds(expected));
            }
        }
    }
}

TEST_CASE("operators on bytes and on vectors") {
    const clkit::Context& context = test::context();
    for (const std::size_t size : operator_sizes<std::uint8_t>(context)) {
        auto marks = test::random_elements<std::uint8_t>(size, 1);
        std::ranges::replace_if(
            marks, [](std::uint8_t mark) { return mark > 3; }, 0);
        check_operator<std::uint8_t>(
            context, {"b != 0 ? b : a", 0}, 0, [](std::uint8_t a, std::uint8_t b) { return b != 0 ? b : a; },
            marks);
    }
    const clkit_int2 lowest{INT32_MIN, INT32_MIN};
    for (const std::size_t size : operator_sizes<clkit_int2>(context)) {
        check_operator<clkit_int2>(
            context, {"max(a, b)", lowest}, lowest,
            [](clkit_int2 a, clkit_int2 b) {
                return clkit_int2{std::max(a.x, b.x), std::max(a.y, b.y)};
            },
            test::random_elements<clkit_int2>(size, 2));
    }
}

TEST_CASE("an operator on the largest elements, and with an expression") {
    if (!test::runs_sweep()) {
        return;
    }
    using Wide = std::array<std::uint64_t, 16>;
    const auto exclusive_or = [](Wide a, const Wide& b) {
        std::ranges::transform(a, b, a.begin(), std::bit_xor{});
        return a;
    };
    for (const clkit::Context& context : test::swept_contexts()) {
        for (const std::size_t size : operator_sizes<Wide>(context)) {
            check_operator<Wide>(context, {"a ^ b", {}}, {}, exclusive_or,
                                 test::random_elements<Wide>(size, 1));
        }
        constexpr std::uint32_t size = 50'001;
        test::Affine expected;
        for (std::uint32_t i = 0; i < size; ++i) {
            expected = test::then(expected, {3, i, 1});
        }
        const clkit::Expression<test::Affine> maps{
            context, size, "(Block){3, i, 1}", {}, test::affine_preamble()};
        CHECK(clkit::reduce(maps, test::composition()) == expected);
    }
}

TEST_CASE("bad operators are refused") {
    const clkit::Buffer<test::Affine> maps{test::context(), test::random_maps(3)};
    const auto reduce = [&](const char* text, const clkit::Preamble& preamble) {
        return clkit::reduce(maps, clkit::Operator<test::Affine>{text, {}, preamble});
    };
    test::check_refused([&] { reduce("a", {}); }, {"reduce", "Name their type"});
    test::check_refused<clkit::BuildError>([&] { reduce("combine(a, c)", test::affine_preamble()); },
                                           {"<operator 1>:1:12:"});
    test::check_refused<clkit::BuildError>([&] { reduce("a", {.type = "uint2"}); },
                                           {"uint2 has 12 bytes on the host"});
}
