#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/random.hpp>

#include "algorithm/compose/fixtures.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace {

using PhiloxBlock = std::array<std::uint32_t, 4>;

struct KnownAnswer {
    PhiloxBlock counter;
    std::array<std::uint32_t, 2> key;
    PhiloxBlock bits;
};

/// The vectors that Random123 publishes for philox4x32 with 10 rounds.
constexpr std::array<KnownAnswer, 3> known_answers{{
    {{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {{~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
     {0xa4093822, 0x299f31d0},
     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
}};

PhiloxBlock host_philox(PhiloxBlock x, std::array<std::uint32_t, 2> key) {
    for (std::uint32_t round = 0; round < 10; ++round) {
        const auto high = [](std::uint64_t a, std::uint64_t b) {
            return static_cast<std::uint32_t>(a * b >> 32);
        };
        x = {high(x[2], 0xCD9E8D57) ^ x[1] ^ (key[0] + round * 0x9E3779B9), x[2] * 0xCD9E8D57,
             high(x[0], 0xD2511F53) ^ x[3] ^ (key[1] + round * 0xBB67AE85), x[0] * 0xD2511F53};
    }
    return x;
}

constexpr std::uint64_t random_seed = 0x0123'4567'89AB'CDEF;

std::uint32_t word_at(std::uint64_t position) {
    return host_philox(
        {static_cast<std::uint32_t>(position / 4), static_cast<std::uint32_t>(position >> 34), 0, 0},
        {0x89AB'CDEF, 0x0123'4567})[position % 4];
}

std::uint64_t long_word_at(std::uint64_t position) {
    return word_at(2 * position) | std::uint64_t{word_at(2 * position + 1)} << 32;
}

template <class T, class Reference>
void check_uniform(Reference reference) {
    for (const std::uint64_t first : {0ULL, 3ULL, (1ULL << 34) - 6}) {
        for (const std::size_t size : {0, 1, 2051}) {
            std::vector<T> expected(size);
            const test::Guarded numbers{test::context(), expected};
            std::ranges::generate(expected, [&, next = first]() mutable { return reference(next++); });
            clkit::fill_uniform(numbers.view(), {.seed = random_seed, .first = first});
            CHECK(numbers.holds(expected));
        }
    }
}

}  // namespace

TEST_CASE("Philox gives its published answers") {
    const clkit::Program program{test::context(), R"(
        #include <clkit/random.cl>
        kernel void block(uint4 counter, uint2 key, global uint4* bits) { *bits = clkit_philox(counter, key); })"};
    const clkit::Buffer<PhiloxBlock> bits{test::context(), 1};
    for (const KnownAnswer& known : known_answers) {
        CHECK(host_philox(known.counter, known.key) == known.bits);
        program.kernel("block")(clkit::Range{1}, known.counter, known.key, bits);
        CHECK(bits.read().front() == known.bits);
    }
}

TEST_SUITE("small") {
    TEST_CASE("uniform fills have the bits of Philox, from any position") {
        check_uniform<std::uint32_t>(word_at);
        check_uniform<std::uint64_t>(long_word_at);
        check_uniform<float>(
            [](std::uint64_t at) { return std::ldexp(static_cast<float>(word_at(at) >> 8), -24); });
    }
}

TEST_CASE("uniform doubles have 53 random bits") {
    if (!test::context().device().features().fp64) {
        return test::skip("the device has no doubles");
    }
    check_uniform<double>(
        [](std::uint64_t at) { return std::ldexp(static_cast<double>(long_word_at(at) >> 11), -53); });
}

TEST_CASE("a normal fill has the normal distribution") {
    constexpr std::size_t size = 100'000;
    const clkit::Buffer<float> numbers{test::context(), size};
    clkit::fill_normal(numbers, {.seed = random_seed});
    std::vector<float> values = numbers.read();
    REQUIRE(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }));
    const double neighbours = std::inner_product(values.begin() + 1, values.end(), values.begin(), 0.0);
    CHECK(std::abs(neighbours) < 4 * std::sqrt(size));

    // Kolmogorov and Smirnov's test, at a level of 0.001.
    std::ranges::sort(values);
    double distance = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const double expected = std::erfc(-values[i] / std::numbers::sqrt2) / 2;
        distance = std::max(distance, std::abs(expected - static_cast<double>(i) / size));
    }
    CHECK(distance < 1.95 / std::sqrt(size));
}

TEST_CASE("an expression draws random numbers, and its normal ones are finite for any bits") {
    const clkit::Buffer<float> results{test::context(), 2};
    clkit::copy(clkit::Expression<float>{test::context(), 2, "clkit_normal((uint4)((uint)-i, 0, 0, 0)).x"},
                results);
    const std::vector<float> values = results.read();
    CHECK(values[0] == doctest::Approx(std::sqrt(66 * std::numbers::ln2)));
    CHECK(std::abs(values[1]) < 0.001F);
}
