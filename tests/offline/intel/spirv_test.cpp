// SPIR-V's integers have no sign, and Intel's GPU driver calls them all signed. This runs on that driver's
// simulation, which checks each call and executes nothing.
#include "support/support.hpp"

#include <cstdint>
#include <limits>

namespace {

using clkit::Buffer;
using clkit::Kernel;
using clkit::Program;
using test::check_refused;

/// `kernel void set(global T* x, T value, local T* unused) { *x = value; }`, where T has `lanes` integers.
Program setter(std::uint32_t bytes, std::uint32_t lanes) {
    const std::uint32_t type = lanes == 1 ? 2 : 3;
    // clang-format off
    const std::vector<std::uint32_t> words{
        0x07230203, 0x00010000, 0, 12, 0,                // The header.
        0x00020011, 4, 0x00020011, 6,                    // Capabilities: Addresses, Kernel,
        0x00020011, 11, 0x00020011, 22, 0x00020011, 39,  // Int64, Int16, Int8.
        0x0003000E, 2, 2,                                // Memory model: Physical64, OpenCL.
        0x0004000F, 6, 7, 0x00746573,                    // Entry point %7, "set".
        0x00020013, 1,                                   // %1 = void
        0x00040015, 2, bytes * 8, 0,                     // %2 = the integer
        0x00040017, 3, 2, std::max(lanes, 2U),           // %3 = its vector
        0x00040020, 4, 5, type,                          // %4 = global T*
        0x00040020, 5, 4, type,                          // %5 = local T*
        0x00060021, 6, 1, 4, type, 5,                    // %6 = void(%4, T, %5)
        0x00050036, 1, 7, 0, 6,                          // %7 = function
        0x00030037, 4, 8,                                // %8 = x
        0x00030037, type, 9,                             // %9 = value
        0x00030037, 5, 10,                               // %10 = unused
        0x000200F8, 11,                                  // %11 = label
        0x0003003E, 8, 9,                                // Store.
        0x000100FD, 0x00010038};                         // Return, end.
    // clang-format on
    return Program::from_spirv(test::context(), std::as_bytes(std::span{words}));
}

template <class T, class Value>
void launch(const Kernel& set, const Value& value) {
    set(clkit::Range{1}, Buffer<T>{test::context(), 1}, value, clkit::Local<T>{1});
}

}  // namespace

TEST_CASE_TEMPLATE("integers of either sign fit", T, cl_uchar, cl_ushort, cl_uint, cl_ulong) {
    using Signed = std::make_signed_t<T>;
    const Kernel scalar = setter(sizeof(T), 1).kernel("set");
    // Otherwise there would be no check to pass.
    REQUIRE(scalar.parameters().front().size == sizeof(T));
    CHECK_NOTHROW(launch<T>(scalar, std::numeric_limits<T>::max()));
    CHECK_NOTHROW(launch<Signed>(scalar, std::numeric_limits<Signed>::min()));

    const Kernel vector = setter(sizeof(T), 4).kernel("set");
    REQUIRE(vector.parameters().front().lanes == 4);
    CHECK_NOTHROW(launch<std::array<T, 4>>(vector, std::array<T, 4>{}));
    CHECK_NOTHROW(launch<std::array<Signed, 4>>(vector, std::array<Signed, 4>{}));
}

TEST_CASE("other types and numbers out of range are still refused") {
    const Kernel set = setter(sizeof(cl_uint), 1).kernel("set");
    check_refused([&] { launch<float>(set, 1); }, {"a buffer of float"});
    check_refused([&] { launch<cl_ushort>(set, 1); }, {"a buffer of ushort"});
    check_refused([&] { launch<cl_uint>(set, std::int64_t{1} << 32); }, {"cannot hold 4294967296"});
    check_refused([&] { launch<cl_uint>(set, -(std::int64_t{1} << 31) - 1); }, {"cannot hold -2147483649"});
    check_refused([&] { launch<cl_uint>(set, 0.5); }, {"cannot hold 0.5"});
}

TEST_CASE("a program's binary and its handle take either sign too") {
    const Program program = setter(sizeof(cl_uint), 1);
    CHECK_NOTHROW(
        launch<cl_uint>(Program::from_binary(test::context(), program.binary()).kernel("set"), ~0U));
    CHECK_NOTHROW(
        launch<cl_uint>(Program::from_handle(test::context(), program.handle()).kernel("set"), ~0U));
}

TEST_CASE("source keeps its signs") {
    const Program program{test::context(), "kernel void set(global int* x, int value, local int* unused) {}"};
    check_refused([&] { launch<cl_uint>(program.kernel("set"), 1); }, {"points to int", "a buffer of uint"});
    check_refused([&] { launch<cl_int>(program.kernel("set"), ~0U); }, {"cannot hold"});
}
