#include "core/launch/argument_check.hpp"
#include "support/support.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <limits>
#include <thread>

using clkit::Buffer;
using clkit::Kernel;
using clkit::Local;
using clkit::Range;
using test::check_refused;
using test::context;

namespace {

struct Body {
    float mass;
    int id;
    float charge;
};

Kernel kernel(std::string_view name) {
    static const clkit::Program program{context(), R"(
        typedef float real;
        typedef struct { float mass; int id; float charge; } Body;
        struct Opaque;

        kernel void scale(global float* x, float by) { x[get_global_id(0)] *= by; }
        kernel void integers(global long* x, char a, ushort b, int c, uint d, long e) {
            x[0] = a; x[1] = b; x[2] = c; x[3] = d; x[4] = e;
        }
        kernel void aliased(global real* x, real by) { *x = by; }
        kernel void values(global float* x, float4 v, int3 w, Body body) {
            x[0] = v.w; x[1] = w.z; x[2] = body.id + body.charge;
        }
        kernel void bodies(global Body* x) { x[get_global_id(0)].id *= 2; }
        kernel void vectors(global float4* x) { *x = (*x).wzyx; }
        kernel void triples(global float3* x) { *x = (*x).zyx; }
        kernel void count(global int* x) { ++*x; }
        kernel void untyped(global void* x, global struct Opaque* y) { *(global int*)x = *(global int*)y; }
        kernel void add(global const int* a, constant int* b, global int* sum) {
            const size_t i = get_global_id(0);
            sum[i] = a[i] + b[i];
        }
        kernel void reverse(global int* x, local int* shared) {
            const size_t i = get_local_id(0);
            shared[i] = x[i];
            barrier(CLK_LOCAL_MEM_FENCE);
            x[i] = shared[get_local_size(0) - 1 - i];
        }
    )"};
    return program.kernel(name);
}

const Range one{1};

}  // namespace

TEST_CASE("numbers are converted to the parameter's type") {
    const Buffer x{context(), std::vector{1.0F}};
    kernel("scale")(one, x, 2);
    CHECK(x.read()[0] == 2.0F);
    kernel("scale")(one, x, 0.1);
    CHECK(x.read()[0] == 2 * 0.1F);
    kernel("aliased")(one, x, 7);
    CHECK(x.read()[0] == 7.0F);

    enum class Mode { fast = 3 };
    const Buffer<std::int64_t> y{context(), 5};
    kernel("integers")(one, y, -128, true, Mode::fast, std::size_t{4'000'000'000}, -0x1p63);
    CHECK(y.read() ==
          std::vector<std::int64_t>{-128, 1, 3, 4'000'000'000, std::numeric_limits<std::int64_t>::min()});
}

TEST_CASE("numbers whose value would change are refused") {
    const Kernel integers = kernel("integers");
    const Buffer<std::int64_t> y{context(), 5};
    check_refused([&] { integers(one, y, 128, 0, 0, 0, 0); }, {"'integers'", "char a", "128"});
    check_refused([&] { integers(one, y, 0, 0, 2.5, 0, 0); }, {"int c", "2.5"});
    check_refused([&] { integers(one, y, 0, 0, std::numeric_limits<float>::quiet_NaN(), 0, 0); },
                  {"int c", "nan"});
    check_refused([&] { integers(one, y, 0, 0, 0, -1, 0); }, {"int d", "-1"});
    check_refused([&] { integers(one, y, 0, 0, 0, std::uint64_t{1} << 32, 0); }, {"int d", "4294967296"});
    check_refused([&] { integers(one, y, 0, 0, 0, 0, 0x1p63); }, {"long e"});
    check_refused([&] { kernel("scale")(one, Buffer<float>{context(), 1}, 1e300); }, {"float by", "1e+300"});
}

TEST_CASE("vectors, structs and raw bytes are passed by value") {
    const Kernel values = kernel("values");
    const Buffer<float> x{context(), 3};
    const Body body{1, 20, 0.5F};
    values(one, x, cl_float4{{1, 2, 3, 4}}, cl_int3{{5, 6, 7}}, body);
    CHECK(x.read() == std::vector{4.0F, 7.0F, 20.5F});
    values(one, x, std::array{1.0F, 2.0F, 3.0F, 9.0F}, std::array{0, 0, 8, 0},
           clkit::RawBytes{&body, sizeof body});
    CHECK(x.read() == std::vector{9.0F, 8.0F, 20.5F});

    check_refused([&] { values(one, x, cl_int4{}, cl_int3{}, body); }, {"float4 v", "int4"});
    check_refused([&] { values(one, x, cl_float2{}, cl_int3{}, body); }, {"float4 v", "float2"});
    check_refused([&] { values(one, x, 1.0F, cl_int3{}, body); }, {"float4 v", "the number 1"});
    check_refused(
        [&] {
            values(one, x, cl_float4{}, cl_int3{}, clkit::RawBytes{&body, 8});
        },
        {"body", "12 bytes", "8 raw bytes"});
}

TEST_CASE("a buffer's elements must suit the pointer") {
    const Buffer floats{context(), std::vector{1.0F, 2.0F, 3.0F, 4.0F}};
    const Buffer ints{context(), std::vector{1, 2, 3}};
    check_refused([&] { kernel("scale")(one, ints, 2); }, {"'scale'", "global float* x", "buffer of int"});
    check_refused([&] { kernel("aliased")(one, ints, 2); }, {"'aliased'", "float", "buffer of int"});
    check_refused([&] { kernel("bodies")(one, floats); }, {"'bodies'", "12 bytes", "buffer of float"});
    check_refused([&] { kernel("vectors")(one, floats.slice(0, 3)); }, {"'vectors'", "16 bytes", "12 bytes"});

    kernel("vectors")(one, floats);
    CHECK(floats.read() == std::vector{4.0F, 3.0F, 2.0F, 1.0F});
    kernel("bodies")(one, ints.as<Body>());
    kernel("untyped")(one, ints, Buffer{context(), std::vector{9}});
    CHECK(ints.read() == std::vector{9, 4, 3});
}

TEST_CASE("packed triples are not taken for padded vectors") {
    const Buffer<float> floats{context(), 12};
    const auto packed = floats.as<std::array<float, 3>>();
    check_refused([&] { kernel("triples")(one, packed); }, {"float3* x", "16 bytes", "12 bytes", "four"});
    check_refused([&] { kernel("triples")(one, floats); }, {"float3* x", "16 bytes", "4 bytes", "four"});
    check_refused([&] { kernel("vectors")(one, packed); }, {"float4* x", "16 bytes", "12 bytes"});

    floats.slice(0, 3).write(std::vector{1.0F, 2.0F, 3.0F});
    kernel("scale")(one, packed, 5);
    kernel("triples")(one, floats.as<cl_float3>());
    CHECK(floats.slice(0, 3).read() == std::vector{3.0F, 2.0F, 5.0F});
}

TEST_CASE("a half takes a number or raw bits, but not a cl_half, which could be either") {
    using namespace clkit::detail;
    // Checked without a kernel, because few devices can take a half by value.
    const Signature signature{"scale", {{"by", "half", Parameter::Kind::value, {Scalar::f16, 1, 2}}}};
    const auto check = [&](const auto& value) {
        return check_argument(context(), {signature, 0}, make_argument(value)).bytes;
    };
    const cl_half one_and_a_half = 0x3E00;
    CHECK(std::memcmp(check(1.5).data(), &one_and_a_half, sizeof(cl_half)) == 0);
    CHECK_NOTHROW(check(clkit::RawBytes{&one_and_a_half, sizeof(cl_half)}));
    check_refused([&] { check(one_and_a_half); }, {"half by", "cl_half", "RawBytes"});
}

TEST_CASE("a buffer is not taken for a pipe or an array of images") {
    const auto check = [](const std::string& type, const clkit::BuildOptions& options) {
        const clkit::Program program{context(), "kernel void take(read_only " + type + " x) {}", options};
        check_refused([&] { program.kernel("take")(one, Buffer<int>{context(), 1}); }, {"cannot bind"});
    };
    if (!context().device().features().images) {
        return test::skip("the device has no images");
    }
    check("image2d_array_t", {});
    constexpr cl_device_info pipe_support = 0x1071;
    cl_bool has_pipes = CL_FALSE;
    clGetDeviceInfo(context().device().handle(), pipe_support, sizeof has_pipes, &has_pipes, nullptr);
    if (has_pipes == CL_FALSE) {
        return test::lacks_hardware("a device with pipes");
    }
    check("pipe int", clkit::BuildOptions{}.flag("-cl-std=CL3.0"));
}

TEST_CASE("threads that launch on one unaligned slice lose no writes") {
    constexpr int launches = 500;
    const Buffer counters{context(), std::vector{0, 0}};
    const auto count_with = [&](const Kernel& count) {
        for (int launch = 0; launch < launches; ++launch) {
            count(one, counters.slice(1, 1));
        }
    };
    // By the clock, because the threads must interleave often, and simulators launch slowly.
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{2};
    int expected = 0;
    do {
        std::thread other{count_with, kernel("count")};
        count_with(kernel("count"));
        other.join();
        expected += 2 * launches;
        REQUIRE(counters.read() == std::vector{0, expected});
    } while (std::chrono::steady_clock::now() < end);
}

TEST_CASE("the wrong kind or number of arguments is refused, and the context goes on") {
    const Kernel scale = kernel("scale");
    const Buffer x{context(), std::vector{3.0F}};
    check_refused([&] { scale(one, x.size(), 2); },
                  {"'scale'", "global float* x", "needs a buffer", "number 1"});
    check_refused([&] { scale(one, x, x); }, {"float by", "buffer of float"});
    check_refused([&] { scale(one, Local<float>{1}, 2); }, {"global float* x", "local memory"});
    check_refused([&] { scale(one, x); }, {"'scale' takes 2", "given 1", "'by' is missing"});
    check_refused([&] { scale(one, x, 2, 3); },
                  {"'scale' takes 2", "given 3", "scale(global float* x, float by)"});
    check_refused(
        [&] {
            scale(one, Buffer<float>{test::contexts().back(), 1}, 2);
        },
        {"float* x", "another Context"});
    {
        const auto mapping = x.read_only().map();
        check_refused([&] { scale(one, x, 2); }, {"float* x", "mapped"});
    }
    scale(one, x, 2);
    CHECK(x.read()[0] == 6);
}

TEST_CASE("access flags and read-only views are enforced") {
    const Kernel add = kernel("add");
    const Buffer input{context(), std::vector{4}, {.access = clkit::Access::read_only}};
    const Buffer<int> output{context(), 1, {.access = clkit::Access::write_only}};
    const Buffer any{context(), std::vector{5}};
    add(one, input, any.read_only(), output);
    CHECK(output.read()[0] == 9);
    check_refused([&] { add(one, any, any, any.read_only()); }, {"int* sum", "read-only view"});
    check_refused([&] { add(one, any, any, input); }, {"int* sum", "read-only buffer"});
    check_refused([&] { add(one, output, any, any); }, {"const int* a", "write-only"});

    const Buffer<int> large{context(), context().device().limits().constant_memory_bytes / sizeof(int) + 1};
    check_refused([&] { add(one, any, large, output); }, {"constant int* b", "constant memory"});
    large.slice(0, 1).write(std::vector{30});
    add(one, any, large.slice(0, 1), output);
    CHECK(output.read()[0] == 35);
}

TEST_CASE("local memory is typed and limited") {
    const Kernel reverse = kernel("reverse");
    const Buffer x{context(), std::vector{1, 2, 3, 4}};
    const Range group = Range{4}.local(4);
    reverse(group, x, Local<int>{4});
    const std::uint64_t limit = context().device().limits().local_memory_bytes;
    check_refused([&] { reverse(group, x, Local<float>{4}); }, {"local int* shared", "float"});
    check_refused([&] { reverse(group, x, x); }, {"local int* shared", "clkit::Local"});
    check_refused([&] { reverse(group, x, Local<int>{limit}); }, {"shared", std::to_string(limit)});
    CHECK(x.read() == std::vector{4, 3, 2, 1});
}

TEST_CASE("arguments are set one by one, by index or name, and kept alive") {
    Kernel add = kernel("add");
    const Buffer<int> sum{context(), 2};
    add.set(0, Buffer{context(), std::vector{1, 2}}).set("sum", sum);
    check_refused([&] { add.launch(Range{2}); }, {"'add'", "int* b", "set()"});
    add.set("b", Buffer{context(), std::vector{10, 20}});
    check_refused([&] { add.set(3, 1); }, {"'add'", "no parameter 3"});
    check_refused([&] { add.set("total", sum); }, {"'total'", "sum"});
    check_refused([&] { add.set("a", 1); }, {"int* a", "needs a buffer"});

    const Buffer other{context(), std::vector{7}};
    add(one, other, other.clone(), other);
    add.launch(Range{2});
    CHECK(sum.read() == std::vector{11, 22});

    const Buffer<float> x{context(), 3};
    Kernel values = kernel("values");
    values.set("x", x)
        .set("v", cl_float4{{0, 0, 0, 1}})
        .set("w", cl_int3{{0, 0, 2}})
        .set("body", Body{0, 3, 0});
    values.launch(one);
    CHECK(x.read() == std::vector{1.0F, 2.0F, 3.0F});

    const Buffer pair{context(), std::vector{1, 2}};
    kernel("reverse").set(0, pair).set(1, Local<int>{2}).launch(Range{2}.local(2));
    CHECK(pair.read() == std::vector{2, 1});
}
