// Listing and setting the parameters of a kernel that is known only at run time.
#include "support/support.hpp"

#include <cstdint>
#include <tuple>

namespace {

using clkit::Number;
using clkit::ParameterKind;

clkit::Kernel mixed_kernel() {
    static const clkit::Program program{test::context(), R"(
        typedef float3 color;
        typedef struct { int a, b, c; } triple;
        kernel void mixed(global long* out, global const color* palette, constant uchar* table, short3 offsets,
                          const ulong large, local triple* tile, triple whole, global void* anything) {
            tile[4] = whole;
            const long results[] = {palette[0].z, palette[1].x, palette[1].z, table[2], offsets.x, offsets.z,
                                    ULONG_MAX - large, tile[4].c};
            for (int index = 0; index < 8; ++index) {
                out[index] = results[index];
            }
        })"};
    return program.kernel("mixed");
}

/// What a parameter has besides its name and declaration.
auto traits_of(const clkit::KernelParameter& parameter) {
    return std::tuple{parameter.kind,  parameter.type_name, parameter.builtin_type,
                      parameter.lanes, parameter.size,      parameter.read_only};
}

using ParameterTraits = decltype(traits_of({}));

TEST_CASE("a kernel describes its parameters") {
    using enum ParameterKind;
    const std::vector<clkit::KernelParameter> parameters = mixed_kernel().parameters();
    REQUIRE(parameters.size() == 8);
    CHECK(traits_of(parameters[0]) == ParameterTraits{global, "long", "long", 1, 8, false});
    CHECK(traits_of(parameters[1]) == ParameterTraits{global, "color", "float3", 3, 16, true});
    CHECK(traits_of(parameters[2]) == ParameterTraits{constant, "uchar", "uchar", 1, 1, true});
    CHECK(traits_of(parameters[3]) == ParameterTraits{value, "short3", "short3", 3, 8, false});
    CHECK(traits_of(parameters[4]) == ParameterTraits{value, "ulong", "ulong", 1, 8, false});
    CHECK(traits_of(parameters[5]) == ParameterTraits{local, "triple", "", 0, 12, false});
    CHECK(traits_of(parameters[6]) == ParameterTraits{value, "triple", "", 0, 12, false});
    CHECK(traits_of(parameters[7]) == ParameterTraits{global, "void", "", 0, 0, false});
    CHECK(parameters[1].name == "palette");
    CHECK(parameters[1].declaration == "global const color* palette");

    const clkit::Program small{test::context(), "kernel void scale(__global float *x, float by) {}"};
    CHECK(small.kernel("scale").declaration() == "scale(global float* x, float by)");
}

TEST_CASE("a kernel describes its images and samplers") {
    if (!test::context().device().features().images) {
        return test::skip("the device has no images");
    }
    const clkit::Program program{
        test::context(), "kernel void k(read_only image3d_t in, write_only image2d_t out, sampler_t how) {}"};
    const std::vector<clkit::KernelParameter> parameters = program.kernel("k").parameters();
    REQUIRE(parameters.size() == 3);
    CHECK(parameters[0].kind == ParameterKind::image);
    CHECK(parameters[0].builtin_type == "image3d_t");
    CHECK(parameters[0].read_only);
    CHECK(parameters[1].builtin_type == "image2d_t");
    CHECK_FALSE(parameters[1].read_only);
    CHECK(parameters[2].kind == ParameterKind::sampler);
}

TEST_CASE("numbers fill values, vectors, tables and local memory") {
    const clkit::Buffer<std::int64_t> out{test::context(), 8};
    const clkit::Buffer<int> unused{test::context(), 1};
    clkit::Kernel kernel = mixed_kernel();
    kernel.set("out", out).set("whole", std::array{7, 8, 9}).set("anything", unused);
    kernel.set_numbers("palette", std::vector<Number>{1, 2, 3.0, 4, 5, 6})
        .set_numbers("table", std::vector<Number>{0, 0, 255.0})
        .set_numbers("offsets", std::vector<Number>{-1, -2, -3})
        .set_numbers("large", std::vector<Number>{UINT64_MAX - 1})
        .set_numbers("tile", std::vector<Number>{5U});
    kernel.launch(clkit::Range{1});
    CHECK(out.read() == std::vector<std::int64_t>{3, 4, 6, 255, -1, -3, 1, 9});

    const auto refuses = [&](const char* name, const std::vector<Number>& numbers, std::string_view cause) {
        test::check_refused([&] { kernel.set_numbers(name, numbers); }, {name, cause});
    };
    refuses("offsets", {1, 2}, "takes 3 numbers, but was given 2");
    refuses("offsets", {}, "but was given 0");
    refuses("offsets", {1, 2, 32768}, "cannot hold 32768: as short");
    refuses("large", {-1}, "cannot hold -1");
    refuses("table", {1, 2.5}, "cannot hold 2.5");
    refuses("table", {}, "but was given 0");
    refuses("palette", {1, 2, 3, 4}, "3 numbers for each element");
    refuses("tile", {0}, "count");
    refuses("tile", {1, 1}, "count");
    refuses("tile", {UINT32_MAX}, "local memory");
    refuses("whole", {1, 2, 3}, "not made of numbers");
    refuses("anything", {1}, "not made of numbers");
    refuses("absent", {1}, "no parameter");

    // The refusals changed nothing, and one number serves for every lane.
    kernel.set_numbers("offsets", std::vector<Number>{11}).launch(clkit::Range{1});
    CHECK(out.read() == std::vector<std::int64_t>{3, 4, 6, 255, 11, 11, 1, 9});

    // As an ordinary argument, a Number is a number and not a struct.
    kernel.set("large", Number{UINT64_MAX - 2}).launch(clkit::Range{1});
    CHECK(out.read() == std::vector<std::int64_t>{3, 4, 6, 255, 11, 11, 2, 9});
}

}  // namespace
