// Ranges without local(), whose groups the library chooses.
#include "core/launch/kernel_state.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

using clkit::Buffer;
using clkit::Program;
using clkit::Range;
using test::check_refused;
using test::context;

namespace {

// Large enough that groups of one are too many on any device that the tests run on.
constexpr std::size_t large_prime = 1'000'003;

const Program& range_program() {
    static const Program program{context(), R"(
        bool is_consistent(uint axis, uint size, uint offset) {
            return get_global_size(axis) == size && get_global_offset(axis) == offset &&
                   get_num_groups(axis) * get_local_size(axis) == size &&
                   get_local_id(axis) < get_local_size(axis) && get_group_id(axis) < get_num_groups(axis) &&
                   get_global_id(axis) == offset + get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
        }

        // Adds 1 to its own element, or 100 if a work-item function is wrong. The last element takes strays.
        kernel void visit(global uint* visits, uint4 size, uint4 offset, uint dimensions) {
            const uint4 id = (uint4)(get_global_id(0), get_global_id(1), get_global_id(2), 0) - offset;
            barrier(CLK_GLOBAL_MEM_FENCE);
            const bool is_right = get_work_dim() == dimensions && is_consistent(0, size.x, offset.x) &&
                                  is_consistent(1, size.y, offset.y) && is_consistent(2, size.z, offset.z);
            const uint stray = size.x * size.y * size.z;
            const uint own = (id.z * size.y + id.y) * size.x + id.x;
            atomic_add(visits + (all(id.xyz < size.xyz) ? own : stray), is_right ? 1 : 100);
        }

        kernel void sum_groups(global uint* total) {
            local uint members;
            if (get_local_id(0) == 0) {
                members = 0;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            atomic_inc(&members);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (get_local_id(0) == 0) {
                atomic_add(total, members);
                atomic_add(total + 1, members != get_local_size(0));
            }
        }

        typedef struct { int base; int step; } Line;
        kernel void every_kind(global int* out, constant int* table, global const int* optional, Line line) {
            const int i = get_global_id(0);
            out[i] = table[i % 2] + line.base + line.step * i + (optional ? optional[0] : 0);
        }
    )"};
    return program;
}

void check_visits(const Range& range, const std::array<cl_uint, 4>& size, unsigned dimensions,
                  const std::array<cl_uint, 4>& offset = {}) {
    INFO(size[0], "x", size[1], "x", size[2]);
    const std::size_t count = std::size_t{size[0]} * size[1] * size[2];
    const Buffer visits{context(), std::vector<cl_uint>(count + 1)};
    range_program().kernel("visit")(range, visits, size, offset, dimensions);
    std::vector<cl_uint> expected(count, 1);
    expected.push_back(0);
    CHECK(visits.read() == expected);
}

}  // namespace

TEST_SUITE_BEGIN("any range");

TEST_CASE("a range of any size runs each work-item once, with consistent work-item functions") {
    check_visits(Range{large_prime}, {large_prime, 1, 1}, 1);
    check_visits(Range{large_prime}.offset(77), {large_prime, 1, 1}, 1, {77});
    check_visits(Range{1031, 701}.offset(3, 5), {1031, 701, 1}, 2, {3, 5});
    check_visits(Range{1031, 23, 29}.offset(0, 1, 9), {1031, 23, 29}, 3, {0, 1, 9});
    check_visits(Range{1031, 23, 29}.offset(0, 0, 1 << 30), {1031, 23, 29}, 3, {0, 0, 1 << 30});
    check_visits(Range{3, 200'003}, {3, 200'003, 1}, 2);
    check_visits(Range{1000, 600}, {1000, 600, 1}, 2);
    check_visits(Range{251}, {251, 1, 1}, 1);
    if (test::runs_sweep()) {
        check_visits(Range{2, 2, 200'003}.offset(0, 0, 4), {2, 2, 200'003}, 3, {0, 0, 4});
    }
}

TEST_CASE("a prime range is padded to large groups, whatever the kernel's parameters") {
    const Program with_image{context(), R"(
        kernel void sample(read_only image2d_t image, sampler_t sampler, global float4* out) {
            out[get_global_id(0)] = read_imagef(image, sampler, (float2)(get_global_id(0), 0));
        })"};
    for (const clkit::Kernel& kernel : {range_program().kernel("visit"), range_program().kernel("every_kind"),
                                        with_image.kernel("sample")}) {
        const clkit::detail::LaunchPlan& plan =
            clkit::detail::Internals::state(kernel)->planner.plan(context(), Range{large_prime});
        CHECK(plan.padded_entry != nullptr);
        CHECK(plan.padded_grid.group_size() >= 32);
    }
}

TEST_CASE("a kernel with local memory gets whole groups of a prime range") {
    constexpr cl_uint prime = 70'001;
    const Buffer total{context(), std::vector<cl_uint>(2)};
    range_program().kernel("sum_groups")(Range{prime}, total);
    CHECK(total.read() == std::vector<cl_uint>{prime, 0});
}

TEST_CASE("a padded range passes on slices, constants, structs and null pointers") {
    struct Line {
        int base;
        int step;
    };
    const Buffer out{context(), std::vector<int>(large_prime + 2, -1)};
    const Buffer table{context(), std::vector{0, 10, 20}};
    range_program().kernel("every_kind")(Range{large_prime}, out.slice(1, large_prime), table.slice(1, 2),
                                         nullptr, Line{5, 2});
    std::vector<int> expected(large_prime + 2, -1);
    for (std::size_t i = 0; i < large_prime; ++i) {
        expected[i + 1] = (i % 2 == 0 ? 10 : 20) + 5 + 2 * static_cast<int>(i);
    }
    CHECK(out.read() == expected);
}

TEST_CASE("a program without source runs a prime range too") {
    constexpr cl_uint prime = 70'001;
    const Program source{context(),
                         "kernel void k(global uint* x) { x[get_global_id(0)] = get_global_size(0); }"};
    const Buffer x{context(), std::vector<cl_uint>(prime + 1)};
    Program::from_binary(context(), source.binary()).kernel("k")(Range{prime}, x);
    std::vector<cl_uint> expected(prime, prime);
    expected.push_back(0);
    CHECK(x.read() == expected);
}

TEST_CASE("a range beyond the limit is refused at once") {
    const Buffer total{context(), std::vector<cl_uint>(2)};
    const clkit::Kernel kernel = range_program().kernel("sum_groups");
    for (const Range& range :
         {Range{SIZE_MAX}, Range{SIZE_MAX}.local(64).rounded_up(), Range{Range::max_items + 1},
          Range{1 << 20, 1 << 20, 2}, Range::groups(Range::max_items).local(2)}) {
        check_refused([&] { kernel(range, total); }, {"sum_groups", "limit of 1099511627776 work-items"});
    }
    check_refused([&] { kernel(Range{Range::max_items}.local(1), total); }, {"work-groups", "4294967295"});
}

TEST_CASE("large private arrays get groups that fit") {
    // llvmpipe ends a work-item's loops after 65,535 rounds.
    constexpr int length = 8192;
    const Program source{context(), R"(
        kernel void k(global int* x) {
            int own[LENGTH];
            for (int i = 0; i < LENGTH; ++i) {
                own[i] = i * x[get_global_id(0)];
            }
            barrier(CLK_GLOBAL_MEM_FENCE);
            x[get_global_id(0)] = own[x[get_global_id(0)]];
        })",
                         clkit::BuildOptions{}.define("LENGTH", length)};
    for (const Program& program : {source, Program::from_binary(context(), source.binary())}) {
        std::vector<int> numbers(length);
        std::iota(numbers.begin(), numbers.end(), 0);
        const Buffer x{context(), numbers};
        program.kernel("k")(Range{length}, x);
        std::ranges::transform(numbers, numbers.begin(), [](int number) { return number * number; });
        CHECK(x.read() == numbers);
    }
}

TEST_SUITE_END();
