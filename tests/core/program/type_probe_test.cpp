// The measuring of a kernel's typedefs, in programs whose macros get in its way.
#include <clkit/core/sampler.hpp>
#include <clkit/core/texture.hpp>

#include "support/support.hpp"

#include <array>
#include <cstdint>

TEST_CASE("a typedef keeps its type when macros give built-in names another meaning") {
    const clkit::Program program{test::context(), R"(
        #define ulong16 float
        #define long16 float
        #define int float
        typedef int real;
        kernel void scale(global real* x, real by) { *x *= by; })"};
    const clkit::Buffer x{test::context(), std::vector{3.0F}};
    program.kernel("scale")(clkit::Range{1}, x, 0.5);
    CHECK(x.read().front() == 1.5F);
    test::check_refused([&] { program.kernel("scale")(clkit::Range{1}, x.as<std::int32_t>(), 2); },
                        {"float", "buffer of int"});
}

TEST_CASE("a typedef keeps its type when its name becomes a macro") {
    const clkit::Program program{test::context(), R"(
        typedef float real;
        typedef uint count;
        struct pair { float a, b; };
        struct wide { float a, b, c; };
        kernel void first(global float* x, real by, struct pair p, count n) { *x = by + p.b + n; }
        #define real int
        #define pair wide
        #define count nothing that compiles
        kernel void second(global float* x, real by, struct pair p) { *x = by + p.c; }
        #undef real
        kernel void third(global float* x, real by) { *x = by; }
        #define real long)"};
    const clkit::Buffer<float> x{test::context(), 1};
    const auto result = [&](const char* kernel, const auto&... arguments) {
        program.kernel(kernel)(clkit::Range{1}, x, arguments...);
        return x.read().front();
    };
    CHECK(result("first", 0.5, std::array{0.0F, 10.0F}, 100) == 110.5F);
    CHECK(result("second", 2.0, std::array{0.0F, 0.0F, 20.0F}) == 22);
    CHECK(result("third", 0.25) == 0.25F);
}

TEST_CASE("a typedef may take the name of a vector type that the device lacks") {
    const clkit::Program program{test::context(), R"(
        #if defined(cl_khr_fp16) || defined(__NV_CL_C_VERSION)
        #define half2 float2
        #else
        typedef float2 half2;
        #endif
        kernel void add(global float* x, global half2* terms) { *x = terms->x + terms->y; })"};
    const clkit::Buffer<float> x{test::context(), 1};
    program.kernel("add")(clkit::Range{1}, x, clkit::Buffer{test::context(), std::vector{1.0F, 2.0F}});
    CHECK(x.read().front() == 3);
}

TEST_CASE("a typedef of a pointer is checked as that pointer") {
    const clkit::Program program{test::context(), R"(
        typedef float real;
        typedef global real* output;
        typedef global const float2* input;
        typedef constant int* table;
        typedef local real* workspace;
        kernel void sum(const output x, input a, table b, workspace c) {
            c[0] = a->y;
            *x = c[0] + *b;
        }
        #define real int
        #define input output)"};
    const clkit::Kernel sum = program.kernel("sum");
    const clkit::Buffer<float> x{test::context(), 1};
    const clkit::Buffer a{test::context(), std::vector{1.0F, 2.0F}};
    const clkit::Buffer b{test::context(), std::vector{10}};
    const clkit::BufferView<const float> read_only = a;
    const clkit::Local<float> c{1};
    sum(clkit::Range{1}, x, read_only, b, c);
    CHECK(x.read().front() == 12);
    test::check_refused([&] { sum(clkit::Range{1}, b, a, b, c); }, {"float", "buffer of int"});
    test::check_refused([&] { sum(clkit::Range{1}, read_only, a, b, c); }, {"read-only"});
}

TEST_CASE("typedefs of images and samplers are those types, also in a stored program") {
    using clkit::Texture;
    using clkit::TextureFormat;
    const clkit::Context& context = test::context();
    if (!context.device().features().images) {
        return test::skip("the device has no images");
    }
    const clkit::Program built{context, R"(
        typedef image1d_t row;
        typedef read_only image2d_t plane;
        typedef plane layer;
        typedef image3d_t stack_of_image2d_t;
        #ifdef __NV_CL_C_VERSION  // NVIDIA's compiler cannot build a write through such a typedef.
        #define target write_only image2d_t
        #else
        typedef write_only image2d_t target;
        #endif
        typedef image2d_array_t layers;
        typedef sampler_t lookup;
        kernel void add(row a, layer b, stack_of_image2d_t c, lookup s, target sum) {
            write_imagef(sum, (int2)0, read_imagef(a, s, 0.5f) + read_imagef(b, s, (float2)0.5f) +
                                       read_imagef(c, s, (float4)0.5f));
        }
        kernel void count(layers l, global int* x) { *x = get_image_width(l); }
        #define layer int)"};
    const Texture a{context, TextureFormat::rgba32f, 1};
    const Texture b{context, TextureFormat::rgba32f, 1, 1};
    const Texture c{context, TextureFormat::rgba32f, 1, 1, 1};
    a.write(std::vector<float>{1, 2, 3, 4});
    b.write(std::vector<float>{10, 20, 30, 40});
    c.write(std::vector<float>{100, 200, 300, 400});
    const clkit::Sampler sampler{context};
    for (const clkit::Program& program : {built, clkit::Program::from_binary(context, built.binary())}) {
        const clkit::Kernel add = program.kernel("add");
        const Texture sum{context, TextureFormat::rgba32f, 1, 1};
        add(clkit::Range{1}, a, b, c, sampler, sum);
        CHECK(sum.read<float>() == std::vector<float>{111, 222, 333, 444});

        const std::vector<clkit::KernelParameter> parameters = add.parameters();
        CHECK(parameters[1].type_name == "layer");
        CHECK(parameters[1].builtin_type == "image2d_t");
        CHECK(parameters[1].size == 0);
        CHECK(parameters[1].read_only);
        CHECK_FALSE(parameters[4].read_only);
        CHECK(program.kernel("count").parameters()[0].kind == clkit::ParameterKind::unsupported);
        test::check_refused([&] { add(clkit::Range{1}, a, b, b, sampler, sum); }, {" c)", "2D Texture"});
        test::check_refused([&] { add(clkit::Range{1}, a, b, c, 0, sum); }, {"lookup s", "a Sampler"});
    }
}
