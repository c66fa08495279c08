#include <clkit/core/constant_buffer.hpp>
#include <clkit/core/dispatch.hpp>

#include "support/gate.hpp"
#include "support/support.hpp"

#include <utility>

using clkit::Buffer;
using clkit::Dispatch;
using clkit::Range;
using test::check_refused;
using test::context;

namespace {

struct Settings {
    int slot;
    int value;
};

clkit::Kernel dispatched_kernel(std::string_view name) {
    static const clkit::Program program{context(), R"(
        typedef struct { int slot; int value; } Settings;
        kernel void store(constant Settings* settings, global int* x) { x[settings->slot] = settings->value; }
        kernel void add(global int* x, int n) { x[get_global_id(0)] += n; }
        kernel void twice(global const int* from, global int* to) { *to = 2 * *from; }
        kernel void multiply(global int* x, short n) { x[get_global_id(0)] *= n; }
    )"};
    return program.kernel(name);
}

}  // namespace

TEST_CASE("a dispatch runs many times, and each part can be replaced") {
    const Buffer x{context(), std::vector{0, 0, 0, 0}};
    const clkit::Kernel add = dispatched_kernel("add");
    Dispatch step{add, Range::groups(2).local(2), x, 1};
    step();
    add(Range{1}, x, 100);
    step();
    CHECK(x.read() == std::vector{102, 2, 2, 2});

    const Dispatch earlier = step;
    step.set("n", 3).set_range(Range{2}).set(0, x.slice(1, 2))();
    step.set_kernel(dispatched_kernel("multiply"))();
    earlier();
    CHECK(x.read() == std::vector{103, 16, 16, 3});
}

TEST_CASE("a dispatch is checked when it is made, and a refused change leaves it whole") {
    const Buffer x{context(), std::vector{0}};
    check_refused([&] { return Dispatch{dispatched_kernel("add"), Range{1}, x}; }, {"'n' is missing"});
    check_refused(
        [&] {
            return Dispatch{dispatched_kernel("add"), Range{3}.local(2), x, 1};
        },
        {"'add'", "multiple"});

    Dispatch step{dispatched_kernel("add"), Range{1}, x, 100'000};
    check_refused([&] { step.set("n", 0.5); }, {"int n", "0.5"});
    check_refused([&] { step.set_range(Range{3}.local(2)); }, {"multiple"});
    check_refused([&] { step.set_kernel(dispatched_kernel("multiply")); }, {"short n", "100000"});
    {
        const auto mapping = x.map();
        check_refused(step, {"int* x", "mapped"});
    }
    step();
    CHECK(x.read() == std::vector{100'000});
}

TEST_CASE("a dispatch follows its slices when they move, and they may overlap") {
    const Buffer x{context(), std::vector{1, 0, 0, 0}};
    Dispatch step{dispatched_kernel("twice"), Range{1}, x.slice(0, 2), x.slice(2, 2)};
    step();
    step.set("from", x.slice(2, 2)).set("to", x.slice(1, 2))();
    step.set("from", x.slice(1, 2)).set("to", x.slice(0, 2))();
    CHECK(x.read() == std::vector{8, 4, 2, 0});
}

TEST_CASE("a dispatch holds a constant buffer, 16 inputs and 8 outputs") {
    constexpr std::size_t inputs = 16;
    constexpr std::size_t outputs = 8;
    std::string parameters = "constant int* scale";
    std::string body;
    std::vector<Buffer<int>> buffers;
    for (int index = 0; std::cmp_less(index, inputs + outputs); ++index) {
        const std::string name = 'b' + std::to_string(index);
        const bool is_input = std::cmp_less(index, inputs);
        parameters += (is_input ? ", global const int* " : ", global int* ") + name;
        body += is_input ? "*b" + std::to_string(inputs + index / 2) + " += *scale * *" + name + ";" : "";
        buffers.emplace_back(context(), std::vector{is_input ? index : 0});
    }
    const clkit::Program program{context(), "kernel void sum_pairs(" + parameters + ") {" + body + "}"};
    const Dispatch sum_pairs = [&]<std::size_t... in, std::size_t... out>(std::index_sequence<in...>,
                                                                          std::index_sequence<out...>) {
        return Dispatch{program.kernel("sum_pairs"), Range{1}, clkit::ConstantBuffer{context(), 10},
                        buffers[in].read_only()..., buffers[inputs + out]...};
    }
    (std::make_index_sequence<inputs>{}, std::make_index_sequence<outputs>{});
    sum_pairs();
    for (std::size_t pair = 0; pair < outputs; ++pair) {
        CHECK(buffers[inputs + pair].read()[0] == 10 * (4 * pair + 1));
    }
}

TEST_CASE("updating a constant buffer never changes what an enqueued dispatch sees") {
    const clkit::ConstantBuffer<Settings> settings{context(), {.slot = 0, .value = 10}};
    const Buffer<int> x{context(), 4};
    const Dispatch store{dispatched_kernel("store"), Range{1}, settings, x};
    {
        const test::Gate gate{context()};
        store();
        for (int slot = 1; slot < 4; ++slot) {
            {
                const auto update = settings.map();
                update->slot = slot;
                update->value += 10;
                check_refused([&] { settings.map()->value = 0; }, {"twice"});
            }
            store();
        }
    }
    CHECK(x.read() == std::vector{10, 20, 30, 40});
    check_refused([&] { dispatched_kernel("add")(Range{1}, settings, 1); }, {"int* x", "read-only"});
}
