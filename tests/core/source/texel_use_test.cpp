// A texture that a kernel would read or write with the wrong function is refused, and no other is.
#include "core/source/texel_use.hpp"

#include <clkit/core/texture.hpp>

#include "core/source/active_code.hpp"
#include "support/support.hpp"

#include <string>
#include <vector>

namespace {

/// The suffixes of the functions whose formats the parameter `t` accepts, for a kernel with this body.
std::string accepted_texels(const std::string& body, const std::string& before = "") {
    using namespace clkit::detail;
    const std::string source = before +
                               "\nkernel __attribute__((reqd_work_group_size(1, 1, 1))) void run(int on, "
                               "image2d_t other, image2d_t t __attribute__((unused)), global int* out) {\n"
                               "const int x = get_global_id(0), width = on; int2 at = (int2)(x, 0);\n" +
                               body + "\n}\n";
    const CodeOutline code{active_code(split_lines(source), {}, "-DFROM_FLAG=read_imagei")};
    const TexelKinds unfit = unfit_texel_kinds(code, "run", 2);
    return unfit.none() ? "any"
                        : std::string{unfit[0] ? "" : "f"} + (unfit[1] ? "" : "i") + (unfit[2] ? "" : "u");
}

}  // namespace

TEST_CASE("an image parameter is followed through macros and functions") {
    CHECK(accepted_texels("read_imagef(other, at); read_imageui(t, at);") == "u");
    CHECK(accepted_texels("write_imagei(t, at, read_imageui(other, at).x); // read_imagef(t, at)") == "i");
    CHECK(accepted_texels("read_imageh(t, get_image_dim(t) - p->t - p.t);") == "f");
    CHECK(accepted_texels("read_imagef(t, at); read_imageui(t, at);") == "fu");
    CHECK(accepted_texels("FROM_FLAG(t, at);") == "i");
    CHECK(accepted_texels("READ(ui,\n t);", "#define READ(kind, image) read_image##kind((image), at)") ==
          "u");
    CHECK(accepted_texels("A(get, 1, t); B(read_imagef, t, at);", R"(
        #define A(f, ...) f(0, ## __VA_ARGS__)
        #define B(f, rest...) f(rest)
        int get(int a, int b, image2d_t c) { return read_imagei(c, b).x; })") == "fi");
    CHECK(accepted_texels("outer(other, t, x);", R"(
        uint inner(image2d_t t, int i) { if (i < 0) return 0; return read_imageui(t, i).x; }
        uint outer(image2d_t t, image2d_t u, int i) { return read_imagef(t, i).x + inner(u, i); })") == "u");
    CHECK(accepted_texels("read_imageui(t, at);", "#define read_imageui read_imagef") == "f");
}

TEST_CASE("an image that every launch accesses has its texel kind checked") {
    for (const std::string body : {
             "if (x >= width || at.y >= width) return; USE;",
             "if (x < width && all(at < 9)) { out[x] = USE.x; }",
             "if (x >= width) out[x] = 0; else if (at.y > 0) USE;",
             "out[x] = x < width ? USE.x : 0;",
             "if (on) USE; else { USE; }",
             "if (on) out[x] = 1; USE;",
             "if (USE.x) return;",
             "for (int i = 0; i < width; ++i) { USE; }",
             "__attribute__((opencl_unroll_hint)) while (1) { if (on) break; } USE;",
             "do { int pair[] = {1, 2}; USE; } while (0);",
             "switch (on) { case 1: { break; } default: break; } done: USE;",
         }) {
        CAPTURE(body);
        CHECK(accepted_texels(body, "#define USE read_imageui(t, at)") == "u");
    }
}

TEST_CASE("an image that a launch may leave alone, or that cannot be followed, takes any texel kind") {
    for (const std::string body : {
             "out[x] = get_image_width(t);",
             "if (on) USE;",
             "if (on == 1) read_imagef(other, at); else USE;",
             "if (x < width && on > 0) { USE; }",
             "const int mode = out[x]; if (mode > 0) USE;",
             "if (x < width) { if (!on) return; } USE;",
             "if (!on) goto done; USE; done:;",
             "for (;;) { if (!on) continue; USE; }",
             "out[x] = on > 0 ? USE.x : 0;",
             "if (on && USE.x) out[x] = 1;",
             "switch (on) { case 1: USE; }",
             "switch (on) { case 1: return; } USE;",
             "USE; out[x] = get_image_channel_data_type(t);",
             "USE; undefined(t);",
             "maybe(t, on);",
             "USE;\n#include_next <macros.h>",
         }) {
        CAPTURE(body);
        CHECK(accepted_texels(body, R"(
            #define USE read_imageui(t, at)
            void maybe(image2d_t t, int level) { if (level > 0) USE; })") == "any");
    }
}

TEST_CASE("a texture of the wrong texel kind is refused, also by a stored program") {
    using clkit::Texture;
    using clkit::TextureFormat;
    const clkit::Context& context = test::context();
    if (!context.device().features().images) {
        return test::skip("the device has no images");
    }
    const clkit::Program built{context, R"(
        #if __OPENCL_C_VERSION__ < 100
        #if 1
        #define READ read_imagei
        #endif
        #elif BITS == 8
        #define READ read_imageui
        #else
        #define READ read_imagef
        #endif
        kernel void widen(read_only image2d_t codes, write_only image2d_t result) {
            write_imagef(result, (int2)0, convert_float4(READ(codes, (int2)0)));
        })",
                               clkit::BuildOptions{}.flag("-DBITS=8")};
    const Texture codes{context, TextureFormat::rgba8ui, 1, 1};
    const Texture normalised{context, TextureFormat::rgba8, 1, 1};
    const Texture signed_codes{context, TextureFormat::rgba8i, 1, 1};
    codes.write(std::vector<cl_uchar>{1, 2, 3, 255});
    for (const clkit::Program& program : {built, clkit::Program::from_binary(context, built.binary())}) {
        const clkit::Kernel widen = program.kernel("widen");
        const Texture result{context, TextureFormat::rgba32f, 1, 1};
        widen(clkit::Range{1}, codes, result);
        CHECK(result.read<float>() == std::vector<float>{1, 2, 3, 255});
        test::check_refused([&] { widen(clkit::Range{1}, normalised, result); },
                            {" codes)", "goes to read_imageui", "rgba8ui", "call read_imagef"});
        test::check_refused([&] { widen(clkit::Range{1}, signed_codes, result); }, {"call read_imagei"});
        test::check_refused([&] { widen(clkit::Range{1}, codes, signed_codes); },
                            {" result)", "goes to write_imagef", "call write_imagei"});
    }
}
