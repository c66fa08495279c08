// The checked mode.
#include <clkit/core/texture.hpp>

#include "support/support.hpp"

#include <algorithm>
#include <cmath>

using clkit::Buffer;
using clkit::Program;
using clkit::Range;

namespace {

const clkit::Context& checked() {
    static const clkit::Context context{test::context().device(), {.check = true}};
    return context;
}

const Program& checked_program() {
    static const Program program{checked(), R"(
        kernel void put(global int* x, int at) { x[at] = 7; }
        kernel void add_one(global float* x) { x[get_global_id(0)] += 1; }
        kernel void copy(global const uchar* from, global uchar* to) { to[get_global_id(0)] = from[get_global_id(0)]; }
        kernel void put_pair(global int2* x, global int* y, int at) { x[at] = 5; y[0] = 6; }
        kernel void peek(global const float* x, int at, global float* out) { *out = x[at]; }
    )"};
    return program;
}

template <class Action>
void check_reported(const Action& action, std::initializer_list<std::string_view> parts) {
    test::check_refused<clkit::Error>(action, parts);
}

}  // namespace

TEST_SUITE_BEGIN("checked mode");

TEST_CASE("a write outside a buffer or a slice is reported, and changes nothing there") {
    for (const Program& program :
         {checked_program(), Program::from_binary(checked(), checked_program().binary())}) {
        const clkit::Kernel put = program.kernel("put");
        const Buffer x{checked(), std::vector<int>(10)};
        check_reported([&] { put(Range{1}, x, 10); },
                       {"'put'", "global int* x", "element 10,", "its 10 elements"});
        check_reported([&] { put(Range{1}, x, -1); }, {"element -1,"});
        check_reported([&] { put(Range{1}, x, 1000); }, {"element 1000,"});
        check_reported([&] { put(Range{1}, x.slice(0, 3), 3); }, {"element 3,", "its 3 elements"});
        check_reported([&] { put(Range{1}, x.slice(5, 3), -2); }, {"element -2,"});
        check_reported([&] { put(Range{1}, x.slice(5, 0), 0); }, {"element 0,", "its 0 elements"});
        put(Range{1}, x.slice(5, 3), 2);
        CHECK(x.read() == std::vector{0, 0, 0, 0, 0, 0, 0, 7, 0, 0});
    }
}

TEST_CASE("arithmetic on a guard zone and copies between two are seen") {
    const Buffer x{checked(), std::vector<float>(100)};
    check_reported([&] { checked_program().kernel("add_one")(Range{100}.local(64).rounded_up(), x); },
                   {"'add_one'", "element 100,"});
    CHECK(x.read() == std::vector<float>(100, 1));

    const Buffer from{checked(), std::vector<cl_uchar>{1, 2, 3}};
    const Buffer<cl_uchar> to{checked(), 3};
    check_reported([&] { checked_program().kernel("copy")(Range{4}, from, to); },
                   {"uchar* to", "element 3,"});
}

TEST_CASE("a padded range and a long overrun are checked") {
    constexpr std::size_t prime = 1'000'003;
    const Buffer x{checked(), std::vector<float>(prime)};
    const clkit::Kernel add_one = checked_program().kernel("add_one");
    add_one(Range{prime}, x);
    check_reported([&] { add_one(Range{prime}, x.slice(0, 600'000)); }, {"element 600000,"});
    std::vector<float> expected(prime, 1);
    std::fill_n(expected.begin(), 600'000, 2.0F);
    CHECK(x.read() == expected);
}

TEST_CASE("neighbouring slices are guarded from each other, and overlapping ones together") {
    const Buffer x{checked(), std::vector<int>(8)};
    const clkit::Kernel put_pair = checked_program().kernel("put_pair");
    check_reported([&] { put_pair(Range{1}, x.slice(0, 4), x.slice(4, 4), 2); },
                   {"int2* x", "element 2,", "its 2 "});
    CHECK(x.read() == std::vector{0, 0, 0, 0, 6, 0, 0, 0});
    put_pair(Range{1}, x.slice(2, 4), x.slice(1, 2), 0);
    CHECK(x.read() == std::vector{0, 6, 5, 5, 6, 0, 0, 0});
    check_reported([&] { put_pair(Range{1}, x.slice(2, 4), x.slice(1, 2), 2); }, {"int2* x", "element 2,"});
}

TEST_CASE("new memory and reads outside show as NaN") {
    static_cast<void>(Buffer{checked(), std::vector<float>(3, 1)});
    const Buffer<float> fresh{checked(), 3};
    CHECK(std::ranges::all_of(fresh.read(), [](float value) { return std::isnan(value); }));
    CHECK(Buffer<int>{checked(), 2}.read() == std::vector{-1, -1});

    const Buffer x{checked(), std::vector<float>{1, 2}};
    const Buffer out{checked(), std::vector<float>{0}};
    checked_program().kernel("peek")(Range{1}, x.slice(0, 1), 1, out);
    CHECK(std::isnan(out.read().front()));
}

TEST_CASE("guarded memory is copied to and from a texture") {
    const Buffer x{checked(), std::vector<float>{0, 1, 2, 3, 4, 0, 0, 0, 0}};
    const clkit::Texture texture{checked(), clkit::TextureFormat::rgba32f, 1, 1};
    clkit::copy(x.slice(1, 4), texture);
    clkit::copy(texture, x.slice(5, 4));
    CHECK(x.read() == std::vector<float>{0, 1, 2, 3, 4, 1, 2, 3, 4});
}

TEST_SUITE_END();
