// The measuring of a kernel's typedefs, in programs whose macros get in its way.
#include "support/support.hpp"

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
