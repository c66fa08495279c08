// The sizes and distributions at which the sort for CPUs changes its way. Every other path must pass too.
#include "algorithm/sort/sort_check.hpp"

#include <functional>
#include <limits>

namespace {

using clkit::Order;
using std::uint32_t;
using std::uint64_t;
using namespace test;

/// Each digit is mostly 0, so every level has buckets of all lengths, and several that are partitioned again.
template <class Key>
std::vector<Key> sparse_keys(std::size_t size) {
    std::vector<Key> keys = random_elements<Key>(size, 0);
    for (uint64_t seed = 1; seed < 5; ++seed) {
        std::ranges::transform(keys, random_elements<Key>(size, seed), keys.begin(), std::bit_and{});
    }
    for (std::size_t index = 0; index < size; index += 2) {
        keys[index] = ~keys[index];
    }
    return keys;
}

/// Each is one of `values`.
template <class Key>
std::vector<Key> drawn_from(const std::vector<Key>& values, std::size_t size) {
    std::vector<Key> keys(size);
    std::ranges::transform(random_elements<uint32_t>(size, values.size()), keys.begin(),
                           [&](uint32_t bits) { return values[bits % values.size()]; });
    return keys;
}

}  // namespace

TEST_CASE("skewed keys are sorted through several levels of buckets") {
    constexpr uint32_t size = 150'001;
    check_positions(sparse_keys<uint32_t>(size));
    check_positions(sparse_keys<uint32_t>(size), {.order = Order::descending, .begin_bit = 3, .end_bit = 22});
    check_positions(sparse_keys<uint32_t>(size), {}, size / 2);
    check_positions(sparse_keys<uint64_t>(size));
    check_positions(sparse_keys<uint64_t>(size), {.begin_bit = 9});
}

TEST_CASE("long buckets are sorted by wide digits, some of which all keys share") {
    for (const uint32_t varying : {0x03FF'FFFFU, 0x0300'0FFFU, 0x03FF'F000U, 0x00FF'00FFU, 0x0300'0000U}) {
        CAPTURE(varying);
        std::vector<uint32_t> keys = random_elements<uint32_t>(40'000, varying);
        for (uint32_t& key : keys) {
            key &= varying;
        }
        check_positions(keys);
        check_positions(keys, {.end_bit = 27});
    }
}

TEST_CASE("a sort larger than the cache is stable") {
    // Keys are a function of their position, which spares the reference a sort of this size.
    constexpr uint32_t distinct = 1 << 16;
    constexpr uint32_t repeats = 33;
    constexpr uint32_t odd_multiplier = 40'503;
    std::vector<uint32_t> input(std::size_t{distinct} * repeats);
    std::vector<uint32_t> order(input.size());
    for (uint32_t position = 0; position < input.size(); ++position) {
        const uint32_t rank = position * odd_multiplier % distinct;
        input[position] = rank * (distinct + 1);
        order[rank * repeats + position / distinct] = position;
    }
    const clkit::Buffer keys{context(), input};
    const clkit::Buffer indices = clkit::argsort(keys);
    CHECK(same_bits(indices.read(), order));
}

TEST_CASE("keys that are in order, or are so only within each chunk") {
    constexpr uint32_t size = 8 * 16'384;
    std::vector<uint32_t> keys(size);
    std::iota(keys.begin(), keys.end(), 0);
    check_positions(keys);
    check_positions(keys, {.end_bit = 24});
    std::ranges::rotate(keys, keys.begin() + size / 2);
    check_positions(keys);
    check_positions(keys, {.end_bit = 24});
}

TEST_CASE("keys alone that take few values, up to more than a tally holds") {
    constexpr uint32_t size = 300'007;
    for (const std::size_t distinct : {2, 12, 13, 200, 292, 293, 2000}) {
        CAPTURE(distinct);
        const std::vector<uint32_t> keys = drawn_from(random_elements<uint32_t>(distinct, 1), size);
        check_keys(context(), keys);
        check_keys(context(), keys, {.order = Order::descending}, size / 3);
        // Keys that differ now tie.
        check_keys(context(), keys, {.begin_bit = 5, .end_bit = 14});
    }
    check_keys(context(), drawn_from(random_elements<uint64_t>(50, 1), size));

    // Only some chunks have a tally, and then only some buckets.
    std::vector<uint32_t> mixed = drawn_from(std::vector<uint32_t>{7, 0x0100'0000, 0x0100'0003, 9}, size);
    std::ranges::generate_n(mixed.begin(), 5000, [key = 0xF000'0000U]() mutable { return --key; });
    check_keys(context(), mixed);
}

TEST_CASE("zeros and NaNs keep their order among few values") {
    constexpr uint32_t size = 8 * 16'384;
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    check_keys(context(), drawn_from(std::vector{0.0F, -0.0F, 1.5F, nan, -nan, -2.0F}, size));
    // No chunk has both of a kind.
    std::vector<float> keys = drawn_from(std::vector{0.0F, 1.5F, nan}, size);
    std::ranges::transform(keys.begin() + size / 2, keys.end(), keys.begin() + size / 2, std::negate{});
    check_keys(context(), keys);
}
