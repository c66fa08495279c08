// `clkit run` and `clkit check`.
#include "tool/process.hpp"

namespace {

using test::check_mentions;
using test::Codes;
using test::Outcome;
using test::Workspace;
using Words = std::vector<std::string>;

constexpr std::string_view kernels = R"(
#define AT (get_global_id(1) * get_global_size(0) + get_global_id(0))

kernel void blend(global float4* out, global const float4* in, global const float4* mask, float3 tint,
                  int shift, constant float* table, ulong2 large, local float* tile, uint width) {
    tile[get_local_id(0)] = table[large.x - large.y];
    out[AT] = (float4)(in[(AT + shift) % width].xyz * tint + mask[AT].xyz, tile[get_local_id(0)]);
}

kernel void in_place(global float4* image) { image[AT] = image[AT].zyxw; }

kernel void sizes(global float4* out, global float4* in, int in_width, int height) {
    if (get_global_id(1) < height) {
        out[AT] = (float4)(in[0].x, in_width / 255.0f, height / 255.0f, 1);
    }
}

kernel void one_too_far(global float4* image) { image[AT + 1] = 0; }

kernel void no_output(global const float4* in) {}
)";

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

struct Kernels : Workspace {
    Kernels() {
        write("k.cl", kernels);
        write_png("in.png", 2, {200, 100, 40, 255, 20, 40, 60, 255});
        write_png("mask.png", 2, {1, 2, 3, 255, 4, 5, 6, 255});
        write_png("dot.png", 1, {1, 2, 3, 255});
    }

    const Words run_raw{"run", "k.cl", "in.png", "-o", "out.png", "--raw"};
    const Words blend =
        run_raw + Words{"-k", "blend",  "-p", "table=0,0,0.2",
                        "-p", "tile=2", "-p", "large=18446744073709551615,18446744073709551613"};
};

TEST_CASE_FIXTURE(Kernels, "run takes parameters by name") {
    succeeds(blend + Words{"-p", "mask=mask.png", "-p", "tint=1,0.5,0", "-p", "shift=1"});
    CHECK(read_codes("out.png") == Codes{21, 22, 3, 51, 204, 55, 6, 51});
}

TEST_CASE_FIXTURE(Kernels, "run works in place when the kernel has one image") {
    succeeds({"run", "k.cl", "in.png", "-k", "in_place", "--in-place"});
    CHECK(read_codes("in.png") == Codes{40, 100, 200, 255, 60, 40, 20, 255});
}

TEST_CASE_FIXTURE(Kernels, "run offers sizes, and takes the input for a named parameter") {
    succeeds(run_raw +
             Words{"-k", "sizes", "-p", "in=@input", "--size", "1x3", "--local", "1x2", "--round-up"});
    CHECK(read_codes("out.png") == Codes{200, 2, 3, 255, 200, 2, 3, 255, 200, 2, 3, 255});
}

TEST_CASE_FIXTURE(Kernels, "run reports a write outside the image, and saves nothing") {
    fails(1, {"run", "k.cl", "in.png", "-k", "one_too_far", "--in-place"},
          {"one_too_far", "image", "element 2,"});
    CHECK(read_codes("in.png") == Codes{200, 100, 40, 255, 20, 40, 60, 255});
}

TEST_CASE_FIXTURE(Kernels, "run binds image2d_t") {
    if (!test::context().device().features().images) {
        return test::skip("the device has no images");
    }
    write("mirror.cl", R"(kernel void mirror(read_only image2d_t in, write_only image2d_t out, int width) {
        const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
        const int x = get_global_id(0);
        write_imagef(out, (int2)(x, 0), read_imagef(in, nearest, (int2)(width - 1 - x, 0)));
    })");
    succeeds({"run", "mirror.cl", "in.png", "-o", "out.png"});
    CHECK(read_codes("out.png") == Codes{20, 40, 60, 255, 200, 100, 40, 255});
}

TEST_CASE_FIXTURE(Kernels, "run paints a blank image, with defines and includes") {
    write("my headers/ink.h", "#define INK (float4)(RED, ON, 0, 1)\n");
    write("paint.cl", "#include \"ink.h\"\nkernel void paint(global float4* image) { image[0] = INK; }");
    succeeds({"run", "-DRED=1.0f / 2", "-D", "ON", "-I", "my headers", "paint.cl", "--size", "1x1", "-o",
              "o.png"});
    CHECK(read_codes("o.png") == Codes{188, 255, 0, 255});
}

TEST_CASE_FIXTURE(Kernels, "run names what is wrong") {
    const Words rest{"-p", "mask=mask.png", "-p", "tint=1"};
    fails(2, {"run", "k.cl", "-o", "out.png"}, {"--size"});
    fails(2, {"run", "k.cl", "in.png"}, {"--output"});
    fails(2, run_raw + Words{"--size", "big"}, {"--size", "'big'"});
    fails(2, run_raw + Words{"-p", "gain"}, {"NAME=VALUE"});
    fails(2, run_raw, {"--kernel", "blend, in_place, no_output, one_too_far, sizes"});
    fails(2, run_raw + Words{"-k", "no_output"}, {"for the output"});
    fails(2, run_raw + Words{"-k", "in_place", "--size", "9x9"}, {"--size"});
    fails(2, run_raw + Words{"-k", "in_place", "--local", "3x1"}, {"not a multiple", "Use --round-up"});
    fails(2, blend, {"-p mask=FILE", "-p tint=NUMBER,...", "-p shift=NUMBER  for int shift"});
    fails(2, blend + Words{"-p", "tnit=1"}, {"no parameter 'tnit'", "float3 tint"});
    fails(2, blend + rest + Words{"-p", "shift=2.5"}, {"int shift", "cannot hold 2.5"});
    fails(2, blend + rest + Words{"-p", "shift=far"}, {"'int shift' cannot hold 'far'"});
    fails(2, blend + rest + Words{"-p", "shift=1,2"}, {"int shift", "takes 1 number"});
    fails(2, blend + Words{"-p", "mask=dot.png"}, {"1x1", "smaller", "mask_width"});
    fails(1, blend + Words{"-p", "mask=absent.png"}, {"'absent.png'"});
    fails(2, {"run", "k.cl", "in.png", "-k", "in_place", "-o", "./in.png"}, {"overwrite", "--in-place"});
    fails(2, {"run", "k.cl", "in.png", "-k", "blend", "-p", "mask=mask.png", "-o", "mask.png"},
          {"overwrite"});
    CHECK_FALSE(has("out.png"));
}

TEST_CASE_FIXTURE(Kernels, "check prints errors as file:line:column") {
    write("part.h", "\nint part(void) { return absent; }\n");
    write("bad.cl",
          "#include \"part.h\"\n#define CALL(x) x + unknown\nkernel void k(global int* x) {\n"
          "    x[0] = nothing;\n    x[1] = CALL(1);\n}\n");
    const Outcome outcome = run({"check", "bad.cl", "absent.cl", "k.cl"});
    CHECK(outcome.status == 1);
    check_mentions('\n' + outcome.err, {"\npart.h:2:25: error: ", "\nbad.cl:4:12: error: ",
                                        "\nbad.cl:5:12: error: ", "Cannot read 'absent.cl'"});
    check_mentions(outcome.out, {"k.cl: ok", "in_place(global float4* image)"});
    CHECK(outcome.out.find("bad.cl") == std::string::npos);
    succeeds({"check", "k.cl"});
    write("lost.cl", "#include \"absent.h\"\n");
    fails(1, {"check", "lost.cl"}, {"lost.cl:1:", "absent.h", "with -I"});
    fails(1, {"run", "bad.cl", "in.png", "-o", "out.png"}, {"bad.cl:4:12: error: "});
}

TEST_CASE_FIXTURE(Kernels, "check passes on an error that has no location") {
    write("unlinked.cl", "int missing(int);\nkernel void k(global int* x) { *x = missing(1); }\n");
    fails(1, {"check", "unlinked.cl"}, {"missing"});
}

}  // namespace
