/// @file
/// How a device runs the built-in kernels, and the functions of `<clkit/atomics.cl>` and `<clkit/warp.cl>`.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/core/kernel_path.hpp>

#include <string_view>

namespace clkit {

enum class AtomicOperation { add, min, max };
enum class AtomicType { f32, f64, f16x2, f16x4 };
enum class AddressSpace { global, local };

enum class AtomicBackend {
    none,       ///< The device cannot do it, and a kernel that tries does not build.
    integer,    ///< OpenCL 1.2's integer atomics.
    extension,  ///< `cl_ext_float_atomics`.
    ptx,        ///< NVIDIA's own instructions.
    amdgcn,     ///< AMD's own instructions.
};

enum class WarpBackend {
    local_memory,  ///< Local memory and barriers.
    sub_groups,    ///< Sub-groups for launches in which they hold whole warps; local memory for the others.
    ptx,           ///< NVIDIA's own instructions.
    amdgcn,        ///< AMD's own instructions.
};

/// What programs built for `context` use. One whose own `-cl-std` is below CL2.0 gets `integer` in place of
/// `extension`.
[[nodiscard]] AtomicBackend atomic_backend(const Context& context, AtomicOperation operation, AtomicType type,
                                           AddressSpace space = AddressSpace::global);

/// What programs built for `context` use. One whose own `-cl-std` is below CL2.0 gets `local_memory` in place
/// of `sub_groups`.
[[nodiscard]] WarpBackend warp_backend(const Context& context);

/// The kernels that built-in algorithms and filters use on `context`.
[[nodiscard]] KernelPath kernel_path(const Context& context) noexcept;

/// The enumerator's name, such as "extension".
[[nodiscard]] std::string_view to_string(AtomicOperation operation) noexcept;
[[nodiscard]] std::string_view to_string(AtomicType type) noexcept;
[[nodiscard]] std::string_view to_string(AddressSpace space) noexcept;
[[nodiscard]] std::string_view to_string(AtomicBackend backend) noexcept;
[[nodiscard]] std::string_view to_string(WarpBackend backend) noexcept;

}  // namespace clkit
