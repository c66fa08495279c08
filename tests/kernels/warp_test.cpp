#include "kernels/formats.hpp"
#include "kernels/headers.hpp"

#include <array>
#include <functional>
#include <iostream>
#include <random>

namespace {

using clkit::AtomicOperation;
using clkit::Buffer;
using clkit::Context;
using clkit::Range;
using clkit::WarpBackend;
using Word = std::uint32_t;
using Words = std::vector<Word>;

constexpr std::size_t warp_width = 32;
constexpr std::size_t group_count = 2;

/// The shape of a work-group.
struct Group {
    std::size_t x;
    std::size_t y = 1;
    std::size_t z = 1;

    [[nodiscard]] std::size_t size() const { return x * y * z; }
    [[nodiscard]] std::size_t items() const { return size() * group_count; }
    [[nodiscard]] Range range() const { return Range::groups(group_count, 1, 1).local(x, y, z); }
};

/// A run of work-items: a warp or a group.
struct Span {
    std::size_t first;
    std::size_t count;
};

Span group_of(std::size_t item, const Group& group) {
    return {item - item % group.size(), group.size()};
}

Span warp_of(std::size_t item, const Group& group) {
    const std::size_t first = item - item % group.size() % warp_width;
    return {first, std::min(warp_width, group.size() - first % group.size())};
}

/// The portable context too, unless it has the same back end.
std::vector<Context> contexts() {
    const bool is_same = warp_backend(test::context()) == WarpBackend::local_memory;
    return is_same ? std::vector{test::context()} : test::contexts();
}

constexpr std::string_view warp_source{
#include "warp_source.inc"
};

/// The kernel `exchange` on AMD's back end, whose instructions are imitated with sub-groups of a wave's size.
clkit::Kernel imitated_amd_kernel(const Context& context, int wave_size) {
    const std::string source = R"(
        #undef CLKIT_DETAIL_WARP_BACKEND
        #define CLKIT_DETAIL_WARP_BACKEND 3
        #define __builtin_amdgcn_mbcnt_lo(mask, sum) (min(get_sub_group_local_id(), 32u) + (sum))
        #define __builtin_amdgcn_mbcnt_hi(mask, sum) (max(get_sub_group_local_id(), 32u) - 32 + (sum))
        #define __builtin_amdgcn_ds_bpermute(address, value) sub_group_shuffle(value, (address) / 4)
        #define __builtin_amdgcn_uicmp(a, b, not_equal) as_ulong(sub_group_ballot((a) != (b)).s01)
        )" + std::string{warp_source.substr(0, warp_source.find("CLKIT_WARP_KERNEL"))} +
                               R"(
        kernel __attribute__((intel_reqd_sub_group_size(WAVE_SIZE))) void exchange(
            global const uint* values, global const uint* operands, uint width, global uint* rows) { EXCHANGE })";
    return clkit::Program{context, source, clkit::BuildOptions{}.define("WAVE_SIZE", wave_size)}.kernel(
        "exchange");
}

clkit::Kernel kernel(const Context& context, const std::string& name) {
    return test::program(context, warp_source).kernel(name);
}

Words random_words(std::size_t count, unsigned seed) {
    Words words(count);
    std::ranges::generate(words,
                          [random = std::mt19937{seed}]() mutable { return static_cast<Word>(random()); });
    return words;
}

/// In the order of the kernel's rows.
enum Row { backend, lane_id, lane_count, warp_id, by_index, up, down, by_xor, ballot, any, all, row_count };

std::int64_t source_position(Row row, std::int64_t position, std::int64_t operand) {
    switch (row) {
        case up: return position - operand;
        case down: return position + operand;
        case by_xor: return position ^ operand;
        default: return operand;
    }
}

/// Returns the back end that ran.
WarpBackend check_exchange(const clkit::Kernel& exchange, const Group& group, Word width) {
    const Context& context = exchange.context();
    INFO(exchange.name(), " by ", to_string(warp_backend(context)), ", group ", group.x, "x", group.y, "x",
         group.z, ", width ", width);
    // Bit 2 is the vote: unanimous in the first warp, and absent from the last.
    Words values = random_words(group.items(), width);
    Words operands = random_words(group.items(), width + 1);
    for (std::size_t item = 0; item < group.items(); ++item) {
        const Span warp = warp_of(item, group);
        values[item] |= warp.first == 0 ? 4U : 0U;
        values[item] &= warp.first + warp.count == group.items() ? ~4U : ~0U;
        operands[item] = item % 16 == 5 ? operands[item] : operands[item] % (width + 2);
    }
    const Buffer<Word> buffer{context, row_count * group.items()};
    exchange(group.range(), Buffer{context, values}, Buffer{context, operands}, width, buffer);
    const Words rows = buffer.read();

    for (std::size_t item = 0; item < group.items(); ++item) {
        INFO("item ", item, ", operand ", operands[item]);
        const auto result = [&](Row row) { return rows[row * group.items() + item]; };
        const Span warp = warp_of(item, group);
        const std::size_t lane = item - warp.first;
        REQUIRE(result(backend) == rows[0]);
        REQUIRE(result(lane_id) == lane);
        REQUIRE(result(lane_count) == warp.count);
        REQUIRE(result(warp_id) == item % group.size() / warp_width);
        for (const Row row : {by_index, up, down, by_xor}) {
            const std::int64_t position =
                source_position(row, static_cast<std::int64_t>(lane % width), operands[item]);
            const std::size_t source =
                position >= 0 && position < width ? lane - lane % width + position : lane;
            // A lane that the last warp lacks has no value.
            REQUIRE_MESSAGE((source >= warp.count || result(row) == values[warp.first + source]), "row ",
                            row);
        }
        Word votes = 0;
        for (std::size_t voter = 0; voter < warp.count; ++voter) {
            votes |= (values[warp.first + voter] >> 2 & 1) << voter;
        }
        REQUIRE(result(ballot) == votes);
        REQUIRE(result(any) == Word{votes != 0});
        REQUIRE(result(all) == Word{std::cmp_equal(std::popcount(votes), warp.count)});
    }
    return static_cast<WarpBackend>(rows[0]);
}

struct Collective {
    std::string name;
    std::function<Word(Word, Word)> combine;
    Word identity;
};

Collective on_floats(const std::string& name, AtomicOperation operation, float identity) {
    using test::Single;
    return {name,
            [operation](Word a, Word b) {
                return Single::encode(test::combine(operation, Single::decode(a), Single::decode(b)));
            },
            Single::encode(identity)};
}

std::vector<Collective> collectives() {
    const auto is_less = [](Word a, Word b) {
        return static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
    };
    return {on_floats("add_f32", AtomicOperation::add, 0),
            on_floats("min_f32", AtomicOperation::min, INFINITY),
            on_floats("max_f32", AtomicOperation::max, -INFINITY),
            {"add_i32", std::plus{}, 0},
            {"min_i32", [=](Word a, Word b) { return std::min(a, b, is_less); }, 0x7fffffff},
            {"max_i32", [=](Word a, Word b) { return std::max(a, b, is_less); }, 0x80000000},
            {"add_u32", std::plus{}, 0},
            {"min_u32", [](Word a, Word b) { return std::min(a, b); }, 0xffffffff},
            {"max_u32", [](Word a, Word b) { return std::max(a, b); }, 0}};
}

/// Reduce, inclusive scan and exclusive scan of the warp, then of the group.
Words collect(const Context& context, const std::string& name, const Group& group, const Words& values) {
    const Buffer<Word> rows{context, 6 * group.items()};
    kernel(context, "collect_" + name)(group.range(), Buffer{context, values}, rows);
    return rows.read();
}

void check_collective(const Context& context, const Collective& collective, const Group& group) {
    INFO(collective.name, " by ", to_string(warp_backend(context)), ", group ", group.x, "x", group.y, "x",
         group.z);
    Words values = random_words(group.items(), 3);
    for (std::size_t item = 0; item < values.size(); ++item) {
        if (collective.name == "add_f32") {
            values[item] = test::Single::encode(values[item] % 2001 - 1000.0);  // Exact in any order.
        } else if (collective.name.ends_with("f32") && item % 7 == 2) {
            values[item] |= test::Single::quiet_nan;
        }
    }
    Words expected;
    for (const auto span_of : {warp_of, group_of}) {
        Words inclusive = values;
        Words exclusive(values.size(), collective.identity);
        for (std::size_t item = 0; item < values.size(); ++item) {
            if (item != span_of(item, group).first) {
                exclusive[item] = inclusive[item - 1];
                inclusive[item] = collective.combine(exclusive[item], values[item]);
            }
        }
        for (std::size_t item = 0; item < values.size(); ++item) {
            expected.push_back(inclusive[span_of(item, group).first + span_of(item, group).count - 1]);
        }
        expected.insert(expected.end(), inclusive.begin(), inclusive.end());
        expected.insert(expected.end(), exclusive.begin(), exclusive.end());
    }
    const Words rows = collect(context, collective.name, group, values);
    const auto is_same = [&](Word a, Word b) {
        return a == b || (collective.name.ends_with("f32") && std::isnan(std::bit_cast<float>(a)) &&
                          std::isnan(std::bit_cast<float>(b)));
    };
    const auto first_wrong =
        static_cast<std::size_t>(std::ranges::mismatch(rows, expected, is_same).in1 - rows.begin());
    CHECK_MESSAGE(first_wrong == rows.size(), "row ", first_wrong / group.items(), ", item ",
                  first_wrong % group.items());
}

constexpr Group usual_group{96};

}  // namespace

TEST_CASE("shuffles and votes are right at every width, on the back end that the environment expects") {
    const std::string expected = test::expected_backend("CLKIT_TEST_WARP");
    std::cout << "[clkit] warps by " << to_string(warp_backend(test::context())) << '\n';
    CHECK((expected.empty() || expected == to_string(warp_backend(test::context()))));
    CHECK(warp_backend(test::contexts().back()) == WarpBackend::local_memory);
    for (const Context& context : contexts()) {
        for (Word width = 1; width <= warp_width; width *= 2) {
            const WarpBackend ran = check_exchange(kernel(context, "exchange"), usual_group, width);
            // Not every device with sub-groups can make them as wide as a warp.
            CHECK((ran == warp_backend(context) || (expected.empty() && ran == WarpBackend::local_memory)));
        }
    }
}

TEST_CASE("shuffles and votes are right in groups of any shape, and in a plain kernel") {
    for (const Context& context : contexts()) {
        for (const Group& group : {Group{45}, Group{32, 2}, Group{4, 6, 3}}) {
            check_exchange(kernel(context, "exchange"), group, 16);
        }
        check_exchange(kernel(context, "exchange_plain"), Group{64}, 32);
    }
}

TEST_CASE("AMD's shuffles and votes are right in waves of 32 and of 64") {
    const Context& context = test::context();
    if (context.device().platform_name() != "Intel(R) OpenCL") {
        return test::lacks_hardware("Intel's CPU runtime, whose sub-groups imitate AMD's waves");
    }
    for (const int wave_size : {32, 64}) {
        const clkit::Kernel exchange = imitated_amd_kernel(context, wave_size);
        for (const Word width : {4, 32}) {
            CHECK(check_exchange(exchange, Group{128}, width) == WarpBackend::amdgcn);
        }
    }
}

TEST_CASE("a result that only one lane uses is right") {
    const Words values = random_words(warp_width, 4);
    for (const Context& context : contexts()) {
        const Buffer<Word> result{context, 1};
        kernel(context, "use_in_one_lane")(Range{warp_width}, Buffer{context, values}, result);
        CHECK(result.read()[0] == values[7]);
    }
}

TEST_CASE("reductions and scans match a loop") {
    for (const Context& context : contexts()) {
        for (const Collective& collective : collectives()) {
            check_collective(context, collective, usual_group);
        }
    }
}

TEST_CASE("reductions and scans are right in groups of any shape") {
    const std::size_t largest =
        std::min<std::size_t>(test::context().device().limits().max_work_group_size, 1024);
    for (const Context& context : contexts()) {
        for (const Group& group : {Group{1}, Group{7, 5, 2}, Group{largest}}) {
            check_collective(context, collectives().front(), group);
        }
    }
}

TEST_CASE("a float sum that rounds has the same bits on every back end") {
    Words values = random_words(usual_group.items(), 5);
    for (Word& value : values) {
        value = test::Single::encode(static_cast<std::int32_t>(value) * 1e-7);
    }
    // The documented order: within a warp, rounds of doubling distance; then the warps from first to last.
    float total = 0;
    for (std::size_t first = 0; first < usual_group.size(); first += warp_width) {
        std::array<float, warp_width> sums{};
        std::transform(&values[first], &values[first + warp_width], sums.begin(),
                       [](Word bits) { return std::bit_cast<float>(bits); });
        for (std::size_t distance = 1; distance < warp_width; distance *= 2) {
            for (std::size_t lane = warp_width - 1; lane >= distance; --lane) {
                sums[lane] += sums[lane - distance];
            }
        }
        total += sums.back();
    }
    const Words rows = collect(test::context(), "add_f32", usual_group, values);
    CHECK(rows[3 * usual_group.items()] == std::bit_cast<Word>(total));
    CHECK(rows == collect(contexts().back(), "add_f32", usual_group, values));
}
