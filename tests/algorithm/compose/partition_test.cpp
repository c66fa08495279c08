#include <clkit/algorithm/compact.hpp>

#include "algorithm/compose/fixtures.hpp"

#include <array>
#include <atomic>
#include <future>

namespace {

template <class T>
void check_partition(const clkit::Context& context, std::size_t size, unsigned flagged_of_32) {
    INFO("size ", size, ", flagged ", flagged_of_32);
    const std::vector<T> elements = test::random_elements<T>(size, 1);
    std::vector<std::uint8_t> flags = test::random_elements<std::uint8_t>(size, 2);
    std::vector<T> expected;
    std::vector<T> rest;
    for (std::size_t i = 0; i < size; ++i) {
        flags[i] = flags[i] % 32 < flagged_of_32 ? flags[i] | 2 : 0;
        (flags[i] != 0 ? expected : rest).push_back(elements[i]);
    }
    const test::Guarded output{context, elements};
    CHECK(clkit::partition(test::Guarded{context, elements}.view(), test::Guarded{context, flags}.view(),
                           output.view()) == expected.size());
    expected.insert(expected.end(), rest.begin(), rest.end());
    CHECK(output.holds(expected));
}

}  // namespace

TEST_SUITE("small") {
    TEST_CASE("partition keeps the order on both sides") {
        for (const clkit::Context& context : test::swept_contexts()) {
            for (const std::size_t size :
                 test::sizes_around(context, clkit::detail::compact_tile(context).size())) {
                for (const unsigned flagged : {0, 1, 12, 31, 32}) {
                    check_partition<std::uint32_t>(context, size, flagged);
                }
            }
        }
    }
}

TEST_CASE("partition moves elements of several words") {
    if (test::runs_sweep()) {
        check_partition<std::array<char, 3>>(test::context(), 20'001, 12);
        check_partition<std::array<char, 301>>(test::context(), 9001, 12);
    }
}

TEST_CASE("partition needs an output of the input's size") {
    const clkit::Buffer<std::uint32_t> memory{test::context(), 7};
    const auto input = memory.slice(0, 4);
    test::check_refused([&] { clkit::partition(input, input, memory.slice(4, 3)); },
                        {"partition", "'output' has 3"});
}

TEST_CASE("a compaction that waits throws its own overflow, whatever other threads wait for") {
    const clkit::Context& context = test::context();
    const clkit::Buffer<std::uint32_t> ones{context, test::Words(9, 1)};
    const clkit::Buffer<std::uint32_t> output{context, 4};
    std::atomic<bool> is_done = false;
    std::future<void> waiter = std::async(std::launch::async, [&] {
        while (!is_done) {
            context.finish();
        }
    });
    for (int round = 0; round < 50; ++round) {
        test::check_refused<clkit::DataError>([&] { return clkit::compact(ones, ones, output); },
                                              {"9 elements"});
    }
    is_done = true;
    CHECK_NOTHROW(waiter.get());
}
