// The Sorter, the sort's use of memory, and its refusals.
#include <clkit/algorithm/reduce.hpp>
#include <clkit/algorithm/sorter.hpp>

#include "algorithm/sort/sorter_check.hpp"

namespace {

using clkit::Buffer;
using clkit::Parity;
using std::uint32_t;
using test::check_refused;
using test::check_sorter;
using test::Pattern;
using Words = std::vector<uint32_t>;

}  // namespace

TEST_CASE("a Sorter works in the caller's memory and says where the result is") {
    for (const clkit::Context& context : test::contexts()) {
        std::vector<std::size_t> sizes = test::sizes_of_each_way(context);
        sizes.push_back(0);
        for (const std::size_t size : sizes) {
            const Words keys = test::make_keys<uint32_t>(size, Pattern::random);
            for (const int end_bit : {0, 8, 16, 24, 32}) {
                check_sorter<uint32_t>(context, keys, {.end_bit = end_bit});
                check_sorter<std::array<float, 21>>(context, keys, {.end_bit = end_bit});
            }
            check_sorter<uint32_t>(context, keys, {}, size / 3);
            check_sorter<std::array<float, 21>>(context, keys, {}, size / 3);
        }
    }
}

TEST_CASE("one buffer can hold all of a Sorter's memory, for one sort after another") {
    for (const clkit::Context& context : test::contexts()) {
        const clkit::Sorter<uint32_t> sorter{context};
        const std::size_t largest = 3 * test::several_tiles(context);
        const std::size_t scratch_words = sorter.scratch_bytes(largest) / sizeof(uint32_t);
        const Buffer<uint32_t> arena{context, scratch_words + 2 * largest};
        for (const std::size_t size : {largest, largest / 2, std::size_t{9}, largest - 1}) {
            const Words input = test::make_keys<uint32_t>(size, Pattern::random);
            const clkit::DoubleBuffer<uint32_t> keys{arena.slice(scratch_words, size),
                                                     arena.slice(scratch_words + size, size)};
            keys.even.write(input);
            const Parity parity = sorter.sort(keys, arena.slice(0, scratch_words).as<std::byte>());
            CHECK(test::same_bits((parity == Parity::even ? keys.even : keys.odd).read(),
                                  test::permuted(input, test::stable_order(input, {}))));
        }
    }
}

TEST_CASE("a sort borrows one copy of the data plus at most a quarter, and reuses it") {
    for (const clkit::Context& context : test::contexts()) {
        constexpr std::size_t size = 100'000;
        const Buffer keys{context, test::random_elements<uint32_t>(size, 1)};
        const auto check_scratch = [&](std::size_t element_size, const auto& sort) {
            context.release_scratch();
            sort();
            const std::size_t borrowed = context.scratch_bytes();
            CHECK(borrowed <= size * element_size * 5 / 4);
            sort();
            CHECK(context.scratch_bytes() == borrowed);
        };
        check_scratch(4, [&] { clkit::sort(keys); });
        check_scratch(8, [&] { clkit::sort(keys, Buffer<float>{context, size}); });
        check_scratch(37, [&] { clkit::sort(keys, Buffer<std::array<char, 33>>{context, size}); });

        context.release_scratch();
        clkit::sort(keys.slice(0, 500));
        CHECK(context.scratch_bytes() == 0);
    }
}

TEST_CASE("bad arguments to a sort are refused, and the data stays") {
    const clkit::Context& context = test::context();
    const Words input{5, 4, 3, 2, 1, 0};
    const Buffer keys{context, input};
    const Buffer values{context, input};
    const Buffer foreign{test::contexts().back(), input};
    const Buffer constant{context, input, {.access = clkit::Access::read_only}};

    check_refused([&] { clkit::sort(keys, values.slice(0, 5)); }, {"sort", "'keys' has 6", "'values' has 5"});
    check_refused([&] { clkit::sort(keys, keys); }, {"'keys' and 'values' overlap"});
    check_refused([&] { clkit::sort(keys.slice(0, 4), keys.slice(2, 4)); }, {"overlap"});
    check_refused([&] { clkit::sort(keys, {.begin_bit = 9, .end_bit = 8}); },
                  {"begin_bit is 9", "end_bit is 8"});
    check_refused([&] { clkit::sort(keys, {.end_bit = 33}); }, {"end_bit is 33", "32 bits"});
    check_refused([&] { clkit::sort(keys, {.begin_bit = -1}); }, {"-1"});
    check_refused([&] { clkit::sort(keys, {.count = values}); }, {"'count' must be one element"});
    check_refused([&] { clkit::sort(keys, {.count = keys.slice(5, 1)}); }, {"'count' and 'keys' overlap"});
    check_refused([&] { clkit::sort(keys, {.count = foreign.slice(0, 1)}); }, {"'count'", "another Context"});
    check_refused([&] { clkit::sort(keys, foreign); }, {"'values'", "another Context"});
    check_refused([&] { clkit::sort(keys, constant); }, {"'values'", "read-only"});
    check_refused([&] { clkit::argsort(keys, keys); }, {"argsort", "'keys' and 'indices' overlap"});
    check_refused([&] { clkit::argsort(keys, values.slice(0, 2)); }, {"'indices' has 2"});
    {
        const auto mapping = values.map();
        check_refused([&] { clkit::sort(keys, values); }, {"'values'", "mapped"});
    }
    CHECK(keys.read() == input);
    CHECK(values.read() == input);
    CHECK(clkit::argsort(constant).read() == input);
}

TEST_CASE("bad arguments to a Sorter are refused, and the data stays") {
    const clkit::Context& context = test::context();
    const Words input = test::make_keys<uint32_t>(test::several_tiles(context), Pattern::random);
    const clkit::Sorter<uint32_t> sorter{context};
    const std::size_t needed = sorter.scratch_bytes(input.size());
    const Buffer even{context, input};
    const Buffer<uint32_t> odd{context, input.size()};
    const Buffer<std::byte> scratch{context, needed + 4};
    const auto sort = [&](const clkit::BufferView<uint32_t>& other,
                          const clkit::BufferView<std::byte>& memory) {
        return [&sorter, &even, other, memory] { return sorter.sort({even, other}, memory); };
    };

    check_refused(sort(odd, scratch.slice(0, needed - 1)), {"'scratch' has", std::to_string(needed)});
    check_refused(sort(odd, scratch.slice(4, needed)), {"scratch_alignment()"});
    check_refused(sort(even, scratch), {"'keys.even' and 'keys.odd' overlap"});
    check_refused(sort(odd, odd.as<std::byte>()), {"'keys.odd' and 'scratch' overlap"});
    check_refused(sort(odd.slice(0, 3), scratch), {"'keys.odd' has 3"});
    check_refused([&] { return sorter.scratch_bytes(clkit::max_sort_size + 1); }, {"limit of 2000000000"});
    CHECK(sorter.scratch_bytes(clkit::max_sort_size) < clkit::max_sort_size * sizeof(uint32_t) / 4);
    CHECK(even.read() == input);
}

TEST_CASE("the largest sort, which reaches past 4 GiB") {
    if (!doctest::getContextOptions()->no_skip) {
        return test::lacks_hardware("17 GB on the device; it runs only with --no-skip");
    }
    for (const clkit::Context& context : test::contexts()) {
        constexpr std::size_t size = clkit::max_sort_size;
        if (context.device().limits().max_allocation_bytes < (size + 1) * sizeof(uint32_t)) {
            return test::skip("the device cannot allocate 8 GB at once");
        }
        // Multiplying by a number that shares no factor with the size shuffles 0 to size - 1.
        const clkit::Program program{context, R"(
            kernel void shuffled(global uint* x, ulong size) { x[get_global_id(0)] = get_global_id(0) * 2654435761ul % size; }
            kernel void misplaced(global uint* x) { x[get_global_id(0)] = x[get_global_id(0)] != get_global_id(0); })"};
        const Buffer<uint32_t> memory{context, size + 1};
        check_refused([&] { clkit::sort(memory); }, {"2000000001 keys", "limit"});
        const auto keys = memory.slice(0, size);
        program.kernel("shuffled")(clkit::Range{size}, keys, size);
        CHECK(clkit::max(keys) == size - 1);
        clkit::sort(keys);
        program.kernel("misplaced")(clkit::Range{size}, keys);
        CHECK(clkit::sum(keys) == 0);
        context.release_scratch();
    }
}
