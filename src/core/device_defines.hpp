// What kernels are told about the device, and which of its paths a built-in algorithm takes.
#pragma once

#include <clkit/core/build_options.hpp>
#include <clkit/core/context.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

class ExpandedSource;

/// The same as CLKIT_WARP_WIDTH in kernels.
constexpr std::size_t warp_width = 32;

enum class Path {
    nvidia,    ///< Inline PTX, warps of 32, and progress between work-groups.
    portable,  ///< Plain OpenCL 1.2, shaped for a GPU.
    cpu,       ///< Few work-items, each with a long contiguous run.
};

Path path_of(const Context& context);
std::string_view path_name(Path path);

/// PTX has atomics on whole vectors, among them min and max of halves.
bool has_ptx_vector_atomics(const Context& context);

/// The kernel headers may use what OpenCL C 2.0 added.
bool may_use_opencl_c_2(const Context& context);

/// The defines that every program starts with.
std::vector<Define> device_defines(const Context& context);

/// The flags that the kernel headers within `source` need beside the program's own `flags`. Mostly none.
std::string header_flags(const Context& context, const ExpandedSource& source, std::string_view flags);

}  // namespace clkit::detail
