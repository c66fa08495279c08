// Copy, fill, scan and sort with random sizes, offsets, types and options. The types are those of the other
// tests, so no new kernel is built.
#include <clkit/algorithm/copy.hpp>
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/scan.hpp>

#include "algorithm/sort/sort_check.hpp"
#include "property/dice.hpp"

namespace {

using clkit::Context;
using std::uint32_t;
using std::uint64_t;
using test::Dice;
using test::Guarded;
using test::random_elements;

template <std::size_t size>
using Bytes = std::array<std::uint8_t, size>;

/// Each case takes one of `checks`.
void check_any_of(int rounds, const std::vector<void (*)(Dice&, const Context&)>& checks) {
    test::for_random_cases(rounds,
                           [&](Dice& dice, const Context& context) { dice.one_of(checks)(dice, context); });
}

/// Within one buffer, so the two ends may lie apart, overlap or be the same.
template <class T>
void check_copy_and_fill(Dice& dice, const Context& context) {
    const std::size_t size = dice.size(sizeof(T) <= 8 ? 17 : 13);
    const std::size_t near = dice.offset();
    const std::size_t far = dice.offset() + (dice.flip() ? size : 0);
    const auto [from, to] = dice.flip() ? std::pair{near, far} : std::pair{far, near};
    std::vector<T> expected = random_elements<T>(std::max(from, to) + size + 1, dice.bits());
    const clkit::Buffer buffer{context, expected};
    clkit::copy(buffer.slice(from, size), buffer.slice(to, size));
    std::memmove(&expected[to], &expected[from], size * sizeof(T));
    INFO(size, " elements of ", sizeof(T), " bytes, copied between ", near, " and ", far);
    CHECK(buffer.read() == expected);

    // A value may repeat within itself, which fill() makes use of.
    T value = random_elements<T>(1, dice.bits())[0];
    const std::span bytes = std::as_writable_bytes(std::span{&value, 1});
    const std::size_t period = dice.flip() ? sizeof(T) : std::size_t{1} << dice.between(0, 4);
    for (std::size_t at = period; at < bytes.size(); ++at) {
        bytes[at] = bytes[at - period];
    }
    clkit::fill(buffer.slice(from, size), value);
    std::fill_n(&expected[from], size, value);
    CHECK(buffer.read() == expected);
}

/// Integers wrap around, and floats are small whole numbers, whose sums are exact in any order.
template <class T>
void check_scan(Dice& dice, const Context& context) {
    const auto draw = [&] {
        return std::is_integral_v<T> ? static_cast<T>(dice.bits()) : static_cast<T>(dice.between(-7, 7));
    };
    using Sum = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                            std::type_identity<T>>::type;
    const bool is_inclusive = dice.flip();
    const T initial = is_inclusive ? 0 : draw();
    std::vector<T> numbers(dice.size(19));
    std::vector<T> expected(numbers.size());
    Sum total = 0;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const Sum before = std::exchange(total, total + static_cast<Sum>(numbers[index] = draw()));
        expected[index] = static_cast<T>(static_cast<Sum>(initial) + (is_inclusive ? total : before));
    }

    const Guarded input{context, numbers, dice.offset()};
    const Guarded other{context, random_elements<T>(numbers.size(), 1), dice.offset()};
    const bool is_in_place = dice.flip();
    const Guarded<T>& output = is_in_place ? input : other;
    INFO(numbers.size(), " elements of ", sizeof(T), " bytes, inclusive ", is_inclusive, ", in place ",
         is_in_place);
    CHECK(clkit::sum(input.view()) == static_cast<T>(total));
    if (!numbers.empty()) {
        CHECK(clkit::min(input.view()) == std::ranges::min(numbers));
        CHECK(clkit::max(input.view()) == std::ranges::max(numbers));
    }
    if (is_inclusive) {
        clkit::inclusive_scan(input.view(), output.view());
    } else {
        clkit::exclusive_scan(input.view(), output.view(), initial);
    }
    CHECK(output.holds(expected));
    CHECK(input.holds(is_in_place ? expected : numbers));
}

/// Besides the fixed patterns, keys in which only some bits vary, so that whole digits are equal or skewed.
template <class Key>
std::vector<Key> draw_keys(Dice& dice, std::size_t size) {
    if (dice.flip()) {
        return test::make_keys<Key>(size, dice.one_of(test::all_patterns));
    }
    uint64_t varying = dice.bits();
    for (int thinned = dice.between(0, 2); thinned > 0; --thinned) {
        varying &= dice.bits();
    }
    for (int byte = 0; byte < 8; ++byte) {
        varying &= dice.between(0, 2) == 0 ? ~(uint64_t{0xFF} << 8 * byte) : ~uint64_t{0};
    }
    const uint64_t fixed = dice.bits();
    std::vector<Key> keys(size);
    for (Key& key : keys) {
        key = std::bit_cast<Key>(static_cast<test::BitsOf<Key>>(fixed ^ (dice.bits() & varying)));
    }
    return keys;
}

/// `Value` is void for keys alone.
template <class Key, class Value>
void check_sort(Dice& dice, const Context& context) {
    constexpr int key_bits = 8 * sizeof(Key);
    const std::vector<Key> input = draw_keys<Key>(dice, dice.size(dice.between(0, 7) == 0 ? 19 : 15));
    clkit::SortOptions options{.order = dice.flip() ? clkit::Order::ascending : clkit::Order::descending};
    if (dice.flip()) {
        const int begin = dice.between(0, key_bits);
        options.begin_bit = begin;
        options.end_bit = dice.between(begin, key_bits);
    }
    auto count = static_cast<uint32_t>(input.size());
    if (dice.between(0, 2) == 0) {
        count = dice.between(0U, count + count / 4 + 1);
        options.count = Guarded{context, std::vector{count}, dice.offset()}.view();
    }
    const std::vector<uint32_t> order = test::stable_order(input, options, count);

    INFO(count, " of ", input.size(), " keys of ", key_bits, " bits, order ", static_cast<int>(options.order),
         ", bits ", std::size_t{options.begin_bit}, " to ", std::size_t{options.end_bit.value_or(key_bits)});
    const Guarded keys{context, input, dice.offset()};
    if constexpr (std::is_void_v<Value>) {
        clkit::sort(keys.view(), options);
    } else {
        const std::vector<Value> payload = random_elements<Value>(input.size(), dice.bits());
        const Guarded values{context, payload, dice.offset()};
        clkit::sort(keys.view(), values.view(), options);
        CHECK_MESSAGE(values.holds(test::permuted(payload, order)), "values of ", sizeof(Value), " bytes");
    }
    CHECK(keys.holds(test::permuted(input, order)));
}

}  // namespace

TEST_CASE("copy acts like memmove, and fill like std::fill") {
    check_any_of(300,
                 {check_copy_and_fill<std::uint8_t>, check_copy_and_fill<std::uint16_t>,
                  check_copy_and_fill<uint32_t>, check_copy_and_fill<uint64_t>, check_copy_and_fill<Bytes<3>>,
                  check_copy_and_fill<Bytes<32>>, check_copy_and_fill<Bytes<84>>});
}

TEST_CASE("scans and reductions equal a loop on the host") {
    check_any_of(
        150, {check_scan<uint32_t>, check_scan<std::int32_t>, check_scan<std::int64_t>, check_scan<float>});
}

TEST_CASE("sort equals std::stable_sort") {
    check_any_of(
        200, {check_sort<uint32_t, void>, check_sort<uint32_t, uint32_t>, check_sort<uint32_t, Bytes<3>>,
              check_sort<uint32_t, Bytes<16>>, check_sort<std::int32_t, uint32_t>, check_sort<float, void>,
              check_sort<float, uint32_t>, check_sort<std::int64_t, void>, check_sort<double, uint64_t>});
}
