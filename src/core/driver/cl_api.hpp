// The C++ bindings, for handle ownership and queries. Only src/core includes this.
#pragma once

#include <clkit/detail/opencl.hpp>

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120

// The bindings' inline functions change with their settings. A namespace of our own keeps the linker from
// mixing them with those of an application that includes the same header.
#define cl clkit_cl
#include <CL/opencl.hpp>
#undef cl

namespace clkit::detail {
namespace cl = ::clkit_cl;
}
