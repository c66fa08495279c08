// Compares a Sorter's result, and what it leaves on both sides, with a stable sort on the host.
#pragma once

#include <clkit/algorithm/sorter.hpp>

#include "algorithm/sort/sort_check.hpp"

namespace test {

/// The even and the odd side of keys or of values, as slices at different offsets.
template <class T>
class Sides {
public:
    Sides(const clkit::Context& context, const std::vector<T>& input, std::size_t margin)
        : before_{input, random_elements<T>(input.size(), margin)},
          sides_{Guarded{context, before_[0], margin}, Guarded{context, before_[1], margin + 1}} {}

    [[nodiscard]] clkit::DoubleBuffer<T> views() const { return {sides_[0].view(), sides_[1].view()}; }

    /// The first `count` of the result are in `order`, and the rest of both sides is as it was.
    void check(clkit::Parity parity, const std::vector<std::uint32_t>& order, std::size_t count) const {
        const std::size_t result = parity == clkit::Parity::even ? 0 : 1;
        for (std::size_t side = 0; side < sides_.size(); ++side) {
            const std::vector<T> start =
                side == result ? permuted(before_[0], order) : sides_[side].view().read();
            std::vector<T> expected = before_[side];
            std::copy_n(start.begin(), count, expected.begin());
            CHECK(sides_[side].holds(expected));
        }
    }

private:
    std::array<std::vector<T>, 2> before_;
    std::array<Guarded<T>, 2> sides_;
};

/// `count` is at most the size of `input`.
template <class Value, class Key>
void check_sorter(const clkit::Context& context, const std::vector<Key>& input,
                  clkit::SortOptions options = {}, std::optional<std::uint32_t> count = {}) {
    const std::size_t size = input.size();
    const std::size_t sorted = count ? *count : size;
    INFO("portable ", context.options().portable, ", size ", size, ", count ", sorted, ", bits ",
         std::size_t{options.end_bit.value_or(8 * sizeof(Key))});
    const std::vector<std::uint32_t> order = stable_order(input, options, sorted);
    if (count) {
        options.count = Guarded{context, std::vector{*count}}.view();
    }
    const clkit::Sorter<Key, Value> sorter{context};
    const Sides keys{context, input, 1};
    const Sides values{context, random_elements<Value>(size, 2), 3};
    const Guarded scratch{context, random_elements<std::byte>(sorter.scratch_bytes(size), 3),
                          sorter.scratch_alignment()};

    context.release_scratch();
    const clkit::Parity parity = sorter.sort(keys.views(), values.views(), scratch.view(), options);
    CHECK(context.scratch_bytes() == 0);
    keys.check(parity, order, sorted);
    values.check(parity, order, sorted);
    CHECK(scratch.holds(scratch.view().read()));
}

}  // namespace test
