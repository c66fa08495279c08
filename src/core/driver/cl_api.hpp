// The C++ bindings, for handle ownership and queries. Only src/core includes this.
#pragma once

#include <clkit/detail/opencl.hpp>

#include "core/driver/fork.hpp"

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120

// The bindings' inline functions change with their settings. A namespace of our own keeps the linker from
// mixing them with those of an application that includes the same header.
#define cl clkit_cl
// The bindings' destructors must not call the driver in the child of a `fork`.
#define clRetainDevice clkit::detail::count_reference<clRetainDevice>
#define clReleaseDevice clkit::detail::count_reference<clReleaseDevice>
#define clRetainContext clkit::detail::count_reference<clRetainContext>
#define clReleaseContext clkit::detail::count_reference<clReleaseContext>
#define clRetainCommandQueue clkit::detail::count_reference<clRetainCommandQueue>
#define clReleaseCommandQueue clkit::detail::count_reference<clReleaseCommandQueue>
#define clRetainMemObject clkit::detail::count_reference<clRetainMemObject>
#define clReleaseMemObject clkit::detail::count_reference<clReleaseMemObject>
#define clRetainSampler clkit::detail::count_reference<clRetainSampler>
#define clReleaseSampler clkit::detail::count_reference<clReleaseSampler>
#define clRetainProgram clkit::detail::count_reference<clRetainProgram>
#define clReleaseProgram clkit::detail::count_reference<clReleaseProgram>
#define clRetainKernel clkit::detail::count_reference<clRetainKernel>
#define clReleaseKernel clkit::detail::count_reference<clReleaseKernel>
#define clRetainEvent clkit::detail::count_reference<clRetainEvent>
#define clReleaseEvent clkit::detail::count_reference<clReleaseEvent>
#include <CL/opencl.hpp>
#undef clRetainDevice
#undef clReleaseDevice
#undef clRetainContext
#undef clReleaseContext
#undef clRetainCommandQueue
#undef clReleaseCommandQueue
#undef clRetainMemObject
#undef clReleaseMemObject
#undef clRetainSampler
#undef clReleaseSampler
#undef clRetainProgram
#undef clReleaseProgram
#undef clRetainKernel
#undef clReleaseKernel
#undef clRetainEvent
#undef clReleaseEvent
#undef cl

namespace clkit::detail {
namespace cl = ::clkit_cl;
}
