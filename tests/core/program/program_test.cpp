#include "support/support.hpp"

#include <bit>
#include <cmath>
#include <limits>

using clkit::Buffer;
using clkit::BuildError;
using clkit::BuildOptions;
using clkit::Program;
using clkit::Range;
using test::check_refused;
using test::context;

TEST_CASE("a program lists its kernels, also when one is misspelt") {
    const Program program{context(),
                          "kernel void shrink(int by) {} kernel void grow(global int* x, float by) {}"};
    CHECK(program.kernel_names() == std::vector<std::string>{"grow", "shrink"});
    CHECK(program.kernel("grow").parameter_names() == std::vector<std::string>{"x", "by"});
    CHECK(program.kernel("grow").max_work_group_size() >=
          program.kernel("grow").preferred_work_group_multiple());
    check_refused([&] { (void)program.kernel("grwo"); }, {"'grwo'", "grow, shrink"});
    check_refused([&] { (void)Program(context(), "").kernel("any"); }, {"'any'", "no kernels"});
}

TEST_CASE("kernels without parameters build, and the others stay checked") {
    const Program alone{context(), "kernel void idle() {}"};
    alone.kernel("idle")(Range{1}).wait();
    const Program program{context(),
                          "typedef int number; kernel void set(global int* x, number to) { *x = to; } kernel "
                          "void idle(void) {}"};
    const Buffer<int> x{context(), 1};
    program.kernel("idle")(Range{1});
    program.kernel("set")(Range{1}, x, 3.0);
    CHECK(x.read()[0] == 3);
    check_refused([&] { program.kernel("idle")(Range{1}, 1); }, {"'idle' takes 0"});
    check_refused([&] { program.kernel("set")(Range{1}, 1, 1); }, {"global int* x"});
}

TEST_CASE("a build error carries the log with the user's line numbers") {
    try {
        const Program program{context(), "kernel void k(global int* x) {\n\n    x[0] = undeclared;\n}",
                              BuildOptions{}.define("A", 1).define("B", 2)};
        FAIL("the build succeeded");
    } catch (const BuildError& error) {
        test::check_mentions(error.log(), {"<source>:3:", "undeclared"});
        test::check_mentions(error.what(), {"Cannot build <source>", error.log()});
        CHECK(error.code() == CL_BUILD_PROGRAM_FAILURE);
    }
    check_refused<BuildError>(
        [] { return Program(context(), "kernel void k() {}", BuildOptions{}.flag("-no-such-flag")); },
        {"-no-such-flag"});
}

TEST_CASE("warnings are in the build log") {
    const Program program{context(), "\n#warning mind the gap\nkernel void k(int x) {}"};
    if (program.build_log().empty() && !context().device().platform_name().starts_with("Portable")) {
        return test::skip("the driver drops the warnings of a build that succeeds");
    }
    test::check_mentions(program.build_log(), {"<source>:2:", "mind the gap"});
}

TEST_CASE("defines keep their exact values and types") {
    const float next = std::nextafter(0.04F, 1.0F);
    const auto options = BuildOptions{}
                             .define("NEXT", 1.0F)
                             .define("NEXT", next)
                             .define("WHOLE", 3.0F)
                             .define("NEGATIVE_ZERO", -0.0F)
                             .define("INF", -std::numeric_limits<float>::infinity())
                             .define("LOWEST", std::numeric_limits<int>::min())
                             .define("NEGATIVE", -4)
                             .define("LARGEST", std::numeric_limits<std::uint64_t>::max())
                             .define("TWICE(x)", "(2 * (x))")
                             .define("TEXT", "\"a b\"")
                             .define("FLAG");
    const Program program{context(), R"(
        kernel void show(global uint* x) {
            x[0] = as_uint(NEXT);
            x[1] = as_uint(WHOLE / 2);
            x[2] = as_uint(NEGATIVE_ZERO);
            x[3] = as_uint(INF);
            x[4] = as_uint(LOWEST);
            x[5] = 1-NEGATIVE;
            x[6] = LARGEST >> 40;
            x[7] = TWICE(sizeof(TEXT)) + FLAG;
        })",
                          options};
    const Buffer<std::uint32_t> x{context(), 8};
    program.kernel("show")(Range{1}, x);
    CHECK(x.read() == std::vector<std::uint32_t>{std::bit_cast<std::uint32_t>(next),
                                                 std::bit_cast<std::uint32_t>(1.5F), 0x80000000, 0xFF800000,
                                                 0x80000000, 5, 0xFFFFFF, 9});

    check_refused([] { BuildOptions{}.define("A B"); }, {"'A B'", "macro name"});
    check_refused([] { BuildOptions{}.define("A", "1\n2"); }, {"'A'", "one line"});
}

TEST_CASE("compiler flags reach the driver, and fast math is off without them") {
    const auto is_fast = [](const BuildOptions& options) {
        const Buffer<int> x{context(), std::vector{0}};
        const Program program{
            context(), "kernel void k(global int* x) {\n#ifdef __FAST_RELAXED_MATH__\n*x = 1;\n#endif\n}",
            options};
        program.kernel("k")(Range{1}, x);
        return x.read()[0] == 1;
    };
    CHECK_FALSE(is_fast({}));
    CHECK(is_fast(BuildOptions{}.flag("-cl-fast-relaxed-math")));
}
