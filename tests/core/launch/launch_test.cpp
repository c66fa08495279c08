#include "support/support.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <thread>

using clkit::Buffer;
using clkit::Kernel;
using clkit::Range;
using test::check_refused;
using test::context;

namespace {

Kernel launch_kernel(std::string_view name) {
    static const clkit::Program program{context(), R"(
        // Counts the work-items, and records the last one's ids and local sizes.
        void record(global uint* x) {
            atomic_inc(x);
            for (uint axis = 0; axis < 3; ++axis) {
                atomic_max(x + 1 + axis, (uint)get_global_id(axis));
                atomic_max(x + 4 + axis, (uint)get_local_size(axis));
            }
        }
        kernel void any_shape(global uint* x) { record(x); }
        kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed_shape(global uint* x) { record(x); }
        kernel void add(global const int* from, global int* to, int extra) {
            to[get_global_id(0)] = from[get_global_id(0)] + extra;
        }
    )"};
    return program.kernel(name);
}

using Shape = std::vector<cl_uint>;

Shape shape_of(const Range& range, std::string_view name = "any_shape") {
    const Buffer x{context(), Shape(7)};
    launch_kernel(name)(range, x);
    return x.read();
}

std::vector<int> counting(std::size_t count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

}  // namespace

TEST_CASE("a range runs exactly its work-items") {
    CHECK(shape_of(Range{1009})[0] == 1009);
    CHECK(shape_of(Range{8, 6}.local(4, 2)) == Shape{48, 7, 5, 0, 4, 2, 1});
    CHECK(shape_of(Range{4, 2, 3}.local(4, 2, 1).offset(10, 20, 30)) == Shape{24, 13, 21, 32, 4, 2, 1});
    CHECK(shape_of(Range::groups(3, 2).local(4, 2)) == Shape{48, 11, 3, 0, 4, 2, 1});
    CHECK(shape_of(Range{5, 3}.local(4, 2).rounded_up()) == Shape{32, 7, 3, 0, 4, 2, 1});
    CHECK(shape_of(Range::groups(2, 1), "fixed_shape") == Shape{16, 7, 1, 0, 4, 2, 1});
    CHECK(shape_of(Range{5, 0}) == Shape(7));
    const Buffer<int> none{context(), 0};
    CHECK(launch_kernel("add")(Range{none.size()}, none, none, 1).done());
}

TEST_CASE("ranges that the device cannot run are refused") {
    const std::size_t limit = context().device().limits().max_work_group_size;
    constexpr std::size_t largest = std::numeric_limits<std::size_t>::max();
    check_refused([] { shape_of(Range{100}.local(64)); }, {"'any_shape'", "100", "64", "rounded_up()"});
    check_refused([] { shape_of(Range{8, 8}.local(4)); }, {"2 dimensions", "local size has 1"});
    check_refused([] { shape_of(Range{8}.offset(1, 1)); }, {"offset has 2"});
    check_refused([] { shape_of(Range{8}.local(0)); }, {"local size 0"});
    check_refused([] { shape_of(Range::groups(8)); }, {"local()"});
    check_refused([] { shape_of(Range{-1}); }, {"negative"});
    check_refused([&] { shape_of(Range::groups(1, 1).local(limit, 2)); }, {"limit", std::to_string(limit)});
    check_refused([&] { shape_of(Range::groups(largest / 2).local(4)); }, {"limit"});
    check_refused([&] { shape_of(Range{2}.offset(largest)); }, {"limit"});
    check_refused(
        [] {
            shape_of(Range{8, 8}.local(2, 2), "fixed_shape");
        },
        {"2x2", "reqd_work_group_size", "4x2x1"});
    check_refused([] { shape_of(Range{8}, "fixed_shape"); }, {"reqd_work_group_size"});
    CHECK(shape_of(Range{1009})[0] == 1009);
}

TEST_CASE("slices bind at any offset") {
    constexpr std::size_t length = 100;
    const std::size_t aligned =
        std::max<std::size_t>(context().device().limits().slice_alignment_bytes, 1024) / sizeof(int);
    for (const auto& [from, to] : {std::pair{aligned, 2 * aligned},
                                   {1, aligned},
                                   {aligned, 3},
                                   {7, 7},
                                   {aligned, aligned},
                                   {0, length + 1},
                                   {aligned, 0}}) {
        const std::string offsets = "from " + std::to_string(from) + " to " + std::to_string(to);
        INFO(offsets);
        const std::vector<int> input = counting(3 * aligned);
        const Buffer x{context(), input};
        launch_kernel("add")(Range{length}, x.slice(from, length), x.slice(to, length), 5000);
        std::vector<int> expected = input;
        for (std::size_t index = 0; index < length; ++index) {
            expected[to + index] = input[from + index] + 5000;
        }
        CHECK(x.read() == expected);
    }
}

TEST_CASE("a temporary buffer lives until its kernel has run") {
    constexpr std::size_t length = 1009;
    const Kernel add = launch_kernel("add");
    const Buffer<int> result{context(), length};
    for (int round = 0; round < 20; ++round) {
        add(Range{length}, Buffer{context(), counting(length)}, result, round - 19);
    }
    CHECK(result.read() == counting(length));
}

TEST_CASE("threads share a kernel") {
    constexpr int rounds = 100;
    constexpr std::size_t length = 1009;
    const Kernel add = launch_kernel("add");
    std::vector<std::vector<int>> results(8);
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (int id = 0; id < std::ssize(results); ++id) {
        threads.emplace_back([&, id] {
            const Buffer x{context(), std::vector<int>(length)};
            for (int round = 0; round < rounds; ++round) {
                add(Range{length}, x, x, id);
            }
            results[id] = x.read();
        });
    }
    std::ranges::for_each(threads, &std::thread::join);
    for (int id = 0; id < std::ssize(results); ++id) {
        CHECK(results[id] == std::vector<int>(length, id * rounds));
    }
}
