#include <clkit/algorithm/copy.hpp>

#include "support/support.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

using clkit::Access;
using clkit::Buffer;
using test::check_refused;
using test::context;

static_assert(!std::is_copy_constructible_v<Buffer<int>> &&
              std::is_nothrow_move_constructible_v<Buffer<int>>);

TEST_CASE("buffers are made from any contiguous range, with any options") {
    const std::vector expected{1, 2, 3};
    const int plain[] = {1, 2, 3};
    CHECK(Buffer<int>{context(), plain}.read() == expected);
    CHECK(Buffer{context(), std::array{1, 2, 3}}.read() == expected);
    for (const Access access : {Access::read_write, Access::read_only, Access::write_only}) {
        for (const auto placement : {clkit::Placement::device, clkit::Placement::host}) {
            const Buffer buffer{context(), expected, {access, placement}};
            CHECK(buffer.read() == expected);
            CHECK(buffer.clone().read() == expected);
            CHECK(buffer.clone().access() == access);
        }
    }
}

TEST_CASE("a clone is independent, and a moved-from buffer is empty") {
    Buffer first{context(), std::vector{1, 2}};
    const Buffer second = first.clone();
    first.write(std::vector{3, 4});
    const Buffer third = std::move(first);
    CHECK(second.read() == std::vector{1, 2});
    CHECK(third.read() == std::vector{3, 4});
    CHECK(first.read().empty());  // NOLINT(bugprone-use-after-move): under test.
}

TEST_CASE("moving into a view leaves the buffer whole") {
    Buffer buffer{context(), std::vector{1, 2}};
    const clkit::BufferView<int> view = static_cast<Buffer<int>&&>(buffer);
    CHECK(view.read() == std::vector{1, 2});
    CHECK(buffer.read() == std::vector{1, 2});
}

TEST_CASE("empty buffers do nothing") {
    const Buffer<float> none{context(), 0};
    none.write({});
    CHECK(none.read().empty());
    CHECK(none.map().empty());
    CHECK(none.clone().slice(0, 0).empty());
}

TEST_CASE("slices read, write and map their own part") {
    const Buffer buffer{context(), std::vector{0, 1, 2, 3, 4, 5}};
    buffer.slice(1, 4).slice(1, 2).write(std::vector{20, 30});
    buffer.slice(5, 1).map()[0] += 45;
    buffer.slice(0, 1).map_for_overwrite()[0] = 7;
    CHECK(buffer.read() == std::vector{7, 1, 20, 30, 4, 50});
    CHECK(buffer.read_only().slice(3, 2).read() == std::vector{30, 4});
    CHECK(buffer.slice(2, 2).as<std::array<int, 2>>().read() == std::vector{std::array{20, 30}});
    check_refused([&] { (void)buffer.slice(1, 2).as<double>(); }, {"offset 4", "8 bytes"});
}

TEST_CASE("non-blocking transfers complete when waited for or destroyed") {
    std::vector<int> input(100'000);
    std::iota(input.begin(), input.end(), 0);
    const Buffer<int> buffer{context(), input.size()};
    std::vector<int> waited(input.size());
    std::vector<int> dropped(input.size());
    const clkit::Transfer writing = buffer.write_async(input);
    const clkit::Transfer reading = buffer.read_async(waited);
    reading.wait();
    CHECK(waited == input);
    { const clkit::Transfer scoped = buffer.read_async(dropped); }
    CHECK(dropped == input);
}

TEST_CASE("wrapped host memory holds the last contents, whatever its alignment") {
    for (const std::size_t offset : {0, 1}) {
        alignas(4096) std::array<int, 1024> memory{};
        memory[offset] = 5;
        {
            const auto buffer = Buffer<int>::wrap(context(), std::span{memory}.subspan(offset, 1000));
            CHECK(buffer.slice(0, 1).read() == std::vector{5});
            clkit::fill(buffer, 9);
        }
        CHECK(std::ranges::count(memory, 9) == 1000);
        CHECK(memory[offset + 1000] == 0);
    }
}

TEST_CASE("a mapping blocks only the work that conflicts with it") {
    const Buffer buffer{context(), std::vector{1, 2}};
    {
        const auto reading = buffer.read_only().map();
        CHECK(buffer.read() == std::vector{reading[0], reading[1]});
        check_refused([&] { buffer.write(std::vector{3, 4}); }, {"write", "mapped"});
    }
    {
        const auto writing = buffer.map();
        check_refused([&] { (void)buffer.read(); }, {"read", "mapped"});
        check_refused([&] { (void)buffer.map(); }, {"map", "mapped"});
    }
    CHECK(buffer.read() == std::vector{1, 2});
}

TEST_CASE("reaching past the end is refused") {
    const Buffer buffer{context(), std::vector{1, 2, 3}};
    std::vector<int> four(4);
    check_refused([&] { buffer.read(four); }, {"read 4", "has 3", "past its end"});
    check_refused([&] { buffer.write(four); }, {"write 4", "has 3"});
    check_refused([&] { buffer.write(std::vector{9}); }, {"write 1", "slice()"});
    check_refused([&] { (void)buffer.slice(2, 2); }, {"offset 2", "past the end", "3 elements"});
    check_refused([&] { (void)buffer.slice(2, std::numeric_limits<std::size_t>::max()); }, {"past the end"});
    check_refused([&] { (void)buffer.slice(-1, 1); }, {"negative", "-1"});
    CHECK(buffer.read() == std::vector{1, 2, 3});
}

TEST_CASE("allocations beyond the limit are refused") {
    const std::uint64_t limit = context().device().limits().max_allocation_bytes;
    check_refused(
        [&] {
            return Buffer<char>{context(), limit + 1};
        },
        {"largest allocation", std::to_string(limit)});
    check_refused(
        [&] {
            return Buffer<float>{context(), std::numeric_limits<std::size_t>::max() / 4 + 2};
        },
        {"overflows"});
    CHECK(Buffer{context(), std::vector{1}}.read() == std::vector{1});
}
