#include "core/source/kernel_survey.hpp"

#include "core/source/private_arrays.hpp"
#include "support/support.hpp"

#include <cmath>

namespace {

using clkit::detail::Definitions;
using clkit::detail::KernelSurvey;

KernelSurvey survey_of(const std::string& source, std::string_view flags = "") {
    return clkit::detail::survey_kernel(Definitions{source + '\n', flags}, "k");
}

bool keeps_state(const std::string& source) {
    return clkit::detail::may_keep_state(Definitions{source + '\n', ""});
}

double private_bytes_of(const std::string& body, const std::string& before = "") {
    return clkit::detail::private_array_bytes(
        Definitions{before + "\nkernel void k(global int* x) {" + body + "}\n", ""}, "k");
}

}  // namespace

TEST_SUITE_BEGIN("kernel survey");

TEST_CASE("a kernel cooperates if anything that it can reach does") {
    for (const char* source : {
             "kernel void k(local int* x) {}",
             "kernel void k() { __local int x; }",
             "typedef local float shared; kernel void k() { shared x[4]; }",
             "#define SHARED local\nkernel void k() { SHARED int x; }",
             "int g(void); int f(void) { return g(); } kernel void k() { f(); } int g(void) { return "
             "get_sub_group_id(); }",
             "#define DEFINE(f) int f(int x) { return work_group_any(x); }\nDEFINE(any)\nvoid other(void) "
             "{}\n"
             "kernel void k() { any(1); }",
             "#define HEAD(f) int f(int x)\nHEAD(any) { return sub_group_any(x); }\nkernel void k() { "
             "any(1); }",
             "int do_a(void) { asm(\"\"); }\n#define DO(what) do_##what()\nkernel void k() { DO(a); }",
             "#define KERNEL(name) kernel void name() { local int x; }\nKERNEL(k)",
             "kernel void k() {\n#if A\nif (1) {\n#else\nif (2) {\n#endif\nf(); } }\nvoid f(void) { "
             "sub_group_barrier(0); }",
             "kernel void k() { CLKIT_WARP(warp); }",
         }) {
        INFO(std::string_view{source});
        CHECK(survey_of(source).cooperates);
    }
    CHECK(survey_of("kernel void k() { SHARED int x; }", " -DSHARED=local").cooperates);
}

TEST_CASE("other kernels, comments and barriers do not make a kernel cooperate") {
    for (const char* source : {
             "kernel void other() { local int x; } kernel void k() {}",
             "void f(local int* x); struct __attribute__((packed)) S { int a; }; kernel void k() { struct S "
             "s; }",
             "kernel void k() { /* local */ printf(\"local\"); barrier(CLK_LOCAL_MEM_FENCE); }  // local",
             "#line 1 \"clkit/atomics.cl\"\nvoid add(local int* x) {}\n#line 2 \"k.cl\"\nkernel void k() { "
             "add(0); }",
         }) {
        INFO(std::string_view{source});
        CHECK(!survey_of(source).cooperates);
    }
}

TEST_CASE("casts set the alignment that a kernel's pointers need") {
    const auto alignment = [](const std::string& body, const std::string& before = "") {
        return survey_of(before + "\nkernel void k(global float* x, global float4* y) {" + body + "}")
            .pointers.alignment;
    };
    CHECK(alignment("x[0] = 2 * x[1] * (x[2]) + y[0].x * x[3];") == 1);
    CHECK(alignment("y[0] = vload4(0, x);") == 4);
    CHECK(alignment("f(x);", "void f(global float8* p) {}") == 32);
    CHECK(alignment("global float2* v = x;") == 8);
    CHECK(alignment("y = x;") == 16);
    CHECK(alignment("union { global float* s; global real* v; } u = {x};", "typedef float8 real;") == 32);
    CHECK(alignment("SPACE struct S* s = x;", "#define SPACE __global") == 128);
    CHECK(alignment("f(x, 0);", "void f(global float* p, Ray* ray) {}") == 4);
    CHECK(alignment("", "void unused(global int* x) { (global int8*)x; }") == 1);
    CHECK(alignment("(local float4*)0;") == 1);
    CHECK(alignment("atomic_inc((volatile global unsigned int*)x);") == 4);
    CHECK(alignment("((global float4 const* restrict)x)[0];") == 16);
    CHECK(alignment("(wide)x;", "typedef global float8* wide;") == 32);
    CHECK(alignment("(WIDE)x;", "#define WIDE global float2*") == 8);
    CHECK(alignment("(global struct S*)x;") == 128);
    CHECK(alignment("global void* any = x;") == 128);
    CHECK(alignment("vloada_half4(0, x);") == 128);
}

TEST_CASE("a parameter that is only indexed gives no other pointer") {
    const auto is_indexed = [](const std::string& body, const std::string& before = "") {
        return !survey_of(before + "\nkernel void k(global float* x) {" + body + "}")
                    .pointers.indexed_parameters.empty();
    };
    CHECK(is_indexed("x[0] += f(x[1]) + AT(2);", "#define AT(i) x[i]"));
    CHECK(is_indexed("*x = v.x;"));
    CHECK(!is_indexed("f(&*x);"));
    CHECK(!is_indexed("f(x + 1);"));
    CHECK(!is_indexed("f(&(x[1]));"));
    CHECK(!is_indexed("WIDE(x[1]);", "#define WIDE(e) *(global float4*)&e"));
    CHECK(!is_indexed("ALL;", "#define ALL f(x)"));
}

TEST_CASE("variables that outlast a launch are found") {
    for (const char* source : {"global int count;", "int table[4] = {1};", "global const int* cursor;",
                               "struct S { int a; } state;", "kernel void k() { static global int count; }",
                               "#define COUNTER(name) global int name\nCOUNTER(calls);"}) {
        INFO(std::string_view{source});
        CHECK(keeps_state(source));
    }
    CHECK(!keeps_state(R"(
        #define TABLE __constant
        #define KERNEL(name) kernel void name(global int* x)
        constant float weights[] = {1, 2};
        TABLE int primes[] = {2, 3};
        const sampler_t nearest = 0;
        typedef struct { int a; } S;
        struct T { int a; } __attribute__((packed));
        struct U;
        enum { one, two };
        static inline float f(global float* x);
        static inline float f(global float* x) { static constant int c = 1; return *x; };
        KERNEL(k) { x[0] = 1; })"));
}

TEST_CASE("private arrays have an upper bound that stays near their size") {
    const auto check_bound = [](double bound, double bytes) {
        CHECK(bound >= bytes);
        CHECK(bound <= 4 * bytes);
    };
    CHECK(private_bytes_of(
              "int i = x[9000]; local int a[9000]; x[9000] = 1; if (i) x[1] = 2; else x[9000] = 1;") < 100);
    check_bound(private_bytes_of("float a[1000];"), 4000);
    check_bound(private_bytes_of("int i = 0, a[10][100] = {{1, 2}}, b[0x1000];"), 20384);
    check_bound(private_bytes_of("double4 a[N * N + 1];", "#define N 100"), 320032);
    check_bound(private_bytes_of("char a[1 << 16];"), 65536);
    check_bound(private_bytes_of("f();", "constant int n = 500; void f(void) { for (;;) { ulong a[n]; } }"),
                4000);
    check_bound(private_bytes_of("Stack s[3];", "typedef struct { int top; float items[1000]; } Stack;"),
                12012);
    check_bound(private_bytes_of("struct Stack s;", "struct Stack { float items[1000]; };"), 4000);
    check_bound(private_bytes_of("__attribute__((aligned(16))) int a[1000];"), 4000);
    check_bound(private_bytes_of("struct { int a[16]; } s[100], t[100];"), 12800);
    check_bound(private_bytes_of("union U { struct { int a[16]; } in[4]; } __attribute__((packed)) s[100];"),
                25600);
    check_bound(private_bytes_of("VECTOR(float, 16) a[100];", "#define VECTOR(type, lanes) type##lanes"),
                6400);
    CHECK(std::isinf(private_bytes_of("int a[n];", "enum { n = 5 };")));
}

TEST_SUITE_END();
