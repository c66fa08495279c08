// Slices, null pointers and read-only memory as the arguments of users' kernels.
#include "support/support.hpp"

#include <atomic>
#include <future>
#include <numeric>
#include <optional>

using clkit::Buffer;
using clkit::Program;
using clkit::Range;
using test::check_refused;
using test::context;

namespace {

const Program& slice_program() {
    static const Program program{context(), R"(
        kernel void increment(global int* x) { x[get_global_id(0)] += 1; }
        kernel void address(global int* x, global ulong* out) { *out = (ulong)x; }
        kernel void through_alias(global int* a, global int* b) { a[1] = 50; b[1] = b[0] + 1; }
        kernel void add_after_write(global int* a, global int* b) { a[1] = 50; b[2] = b[0] + b[1]; }
        kernel void as_vectors(global int* x) { ((global int4*)x)[get_global_id(0)] += (int4)(1, 2, 3, 4); }
        kernel void through_union(global int* x) {
            union { global int* scalars; global int4* vectors; } both = {x};
            both.vectors[0] *= 2;
        }
        kernel void beside_cast(global int* a, global int* b, global int* c) { b[0] = a[0] + ((global int4*)c)->w; }
        kernel void add_optional(global int* x, global int* extra) { x[0] += extra ? extra[0] : 100; }

        kernel __attribute__((reqd_work_group_size(4, 1, 1))) void reverse(global int* x, local int* spare) {
            local int tile[4];
            const size_t own = get_local_id(0);
            tile[own] = x[get_global_id(0)];
            spare[own] = 10;
            barrier(CLK_LOCAL_MEM_FENCE);
            x[get_global_id(0)] = tile[3 - own] * spare[3 - own];
        }
    )"};
    return program;
}

const Program& slice_binary() {
    static const Program program = Program::from_binary(context(), slice_program().binary());
    return program;
}

Buffer<int> first_numbers(std::size_t count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return {context(), numbers};
}

}  // namespace

TEST_SUITE_BEGIN("slices");

TEST_CASE("a kernel gets a slice in place") {
    const Buffer<int> x = first_numbers(8);
    const Buffer<cl_ulong> addresses{context(), 2};
    const clkit::Kernel address = slice_program().kernel("address");
    address(Range{1}, x.slice(1, 7), addresses.slice(0, 1));
    address(Range{1}, x.slice(4, 1), addresses.slice(1, 1));
    const std::vector<cl_ulong> found = addresses.read();
    CHECK(found[1] - found[0] == 3 * sizeof(int));
}

TEST_CASE("overlapping slices see each other's writes") {
    const std::size_t aligned = context().device().limits().slice_alignment_bytes / sizeof(int);
    for (const std::size_t start : {std::size_t{0}, std::size_t{1}, aligned - 1, aligned}) {
        const Buffer<int> x = first_numbers(aligned + 4);
        std::vector<int> expected = x.read();
        expected[start + 1] = 50;
        expected[start + 2] = 51;
        slice_program().kernel("through_alias")(Range{1}, x.slice(start, 3), x.slice(start + 1, 3));
        CHECK(x.read() == expected);
    }
}

TEST_CASE("without source, slices that start together are shared, and other overlaps are refused") {
    if (context().device().is_remote()) {
        return test::skip("a remote device's binaries hold their source");
    }
    const Buffer<int> x = first_numbers(5);
    const clkit::Kernel kernel = slice_binary().kernel("through_alias");
    check_refused([&] { kernel(Range{1}, x.slice(1, 3), x.slice(2, 3)); },
                  {"overlaps parameter 'a'", "source"});
    slice_binary().kernel("add_after_write")(Range{1}, x.slice(2, 2), x.slice(2, 3));
    CHECK(x.read() == std::vector{0, 1, 2, 50, 52});
    kernel(Range{1}, x.slice(0, 2), x.slice(3, 2));
    CHECK(x.read() == std::vector{0, 50, 2, 50, 51});
}

TEST_CASE("a kernel with local memory and a required group size takes a slice") {
    const Buffer<int> x = first_numbers(10);
    slice_program().kernel("reverse")(Range{8}, x.slice(1, 8), clkit::Local<int>{4});
    CHECK(x.read() == std::vector{0, 40, 30, 20, 10, 80, 70, 60, 50, 9});
}

TEST_CASE("a kernel that casts to vectors gets an aligned pointer") {
    const Buffer<int> x = first_numbers(6);
    slice_program().kernel("as_vectors")(Range{1}, x.slice(1, 4));
    CHECK(x.read() == std::vector{0, 2, 4, 6, 8, 5});
    slice_program().kernel("through_union")(Range{1}, x.slice(1, 4));
    CHECK(x.read() == std::vector{0, 4, 8, 12, 16, 5});
}

TEST_CASE("slices may overlap beside a pointer that is cast") {
    const Buffer<int> x = first_numbers(4);
    slice_program().kernel("beside_cast")(Range{1}, x.slice(1, 2), x.slice(2, 2), first_numbers(4));
    CHECK(x.read() == std::vector{0, 1, 4, 3});
}

TEST_CASE("launches on a slice lose none of another thread's writes") {
    constexpr int rounds = 1000;
    for (const Program* program : {&slice_program(), &slice_binary()}) {
        const Buffer x{context(), std::vector<int>(4)};
        std::future on_slice = std::async(std::launch::async, [&, kernel = program->kernel("increment")] {
            for (int round = 0; round < rounds; ++round) {
                kernel(Range{2}, x.slice(1, 3));
            }
        });
        const clkit::Kernel on_whole = program->kernel("increment");
        for (int round = 0; round < rounds; ++round) {
            on_whole(Range{4}, x);
        }
        on_slice.get();
        CHECK(x.read() == std::vector{rounds, 2 * rounds, 2 * rounds, rounds});
    }
}

TEST_CASE("a program with variables of its own keeps them across slices") {
    constexpr const char* needed = "a driver with variables at program scope";
    // It aborts instead of refusing the program.
    if (context().device().platform_name() == "rusticl") {
        return test::lacks_hardware(needed);
    }
    std::optional<Program> program;
    try {
        program.emplace(context(), "global int calls = 0; kernel void k(global int* x) { x[0] = ++calls; }",
                        clkit::BuildOptions{}.flag("-cl-std=CL2.0"));
    } catch (const clkit::BuildError&) {
        return test::lacks_hardware(needed);
    }
    const Buffer x{context(), std::vector<int>(3)};
    for (std::size_t start = 0; start < 3; ++start) {
        program->kernel("k")(Range{1}, x.slice(start, 1));
    }
    CHECK(x.read() == std::vector{1, 2, 3});
}

TEST_CASE("nullptr stands for an optional buffer") {
    const Buffer<int> x = first_numbers(3);
    clkit::Kernel kernel = slice_program().kernel("add_optional");
    kernel(Range{1}, x, nullptr);
    kernel(Range{1}, x.slice(1, 1), nullptr);
    kernel.set(0, x.slice(2, 1)).set("extra", nullptr).launch(Range{1});
    CHECK(x.read() == std::vector{100, 101, 102});
    check_refused([&] { slice_program().kernel("reverse")(Range{4}, x, nullptr); }, {"spare", "nullptr"});
}

TEST_CASE("AssumeConst gives read-only memory to a kernel that never says const") {
    const Buffer<int> x = first_numbers(1);
    const Buffer fixed{context(), std::vector{7, 30}, {.access = clkit::Access::read_only}};
    for (const Program* program : {&slice_program(), &slice_binary()}) {
        const clkit::Kernel kernel = program->kernel("add_optional");
        check_refused([&] { kernel(Range{1}, x, fixed); }, {"extra", "read-only", "AssumeConst"});
        kernel(Range{1}, x, clkit::AssumeConst{fixed});
        kernel(Range{1}, x, clkit::AssumeConst{fixed.slice(1, 1).read_only()});
    }
    CHECK(x.read() == std::vector{74});
}

TEST_SUITE_END();
