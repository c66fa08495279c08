// clkit beside the OpenCL C++ bindings. This file is built with their exceptions on, and again with them off.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#include <CL/opencl.hpp>

#include <clkit/algorithm/copy.hpp>

#include "support/support.hpp"

TEST_CASE("clkit works on the bindings' objects, and each side keeps its own way with errors") {
    const cl::Device device{test::context().device().handle(), true};
    const cl::Context own_context{device};
    const cl::CommandQueue queue{own_context, device};
    const cl::Buffer own_buffer{own_context, CL_MEM_READ_WRITE, 3 * sizeof(int)};

    const auto context = clkit::Context::from_handle(queue());
    clkit::fill(clkit::Buffer<int>::from_handle(context, own_buffer()), 7);
    std::vector<int> result(3);
    REQUIRE(queue.enqueueReadBuffer(own_buffer, CL_TRUE, 0, 3 * sizeof(int), result.data()) == CL_SUCCESS);
    CHECK(result == std::vector{7, 7, 7});

    test::check_refused<clkit::BuildError>(
        [&] {
            return clkit::Program{context, "not OpenCL C"};
        },
        {"<source>"});
    const auto read_too_much = [&] {
        return queue.enqueueReadBuffer(own_buffer, CL_TRUE, 8, 8, result.data());
    };
#ifdef CL_HPP_ENABLE_EXCEPTIONS
    CHECK_THROWS_AS(read_too_much(), cl::Error);
#else
    CHECK(read_too_much() == CL_INVALID_VALUE);
#endif
}
