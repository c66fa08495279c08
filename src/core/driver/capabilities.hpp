// What built-in kernels may rely on. Code asks for what it needs here, and never for a vendor.
#pragma once

#include <clkit/core/backends.hpp>
#include <clkit/core/device.hpp>
#include <clkit/core/kernel_path.hpp>

#include <cstddef>

namespace clkit::detail {

/// The makers of GPUs that take the portable path with defaults of their own.
enum class GpuVendor { other, nvidia, amd, intel, apple, arm };

/// The float additions that a vendor's compiler has instructions for.
struct NativeAdditions {
    AtomicBackend backend = AtomicBackend::integer;
    bool local_f32 = false;
    bool global_f32 = false;
    /// In both address spaces.
    bool f64_and_halves = false;
};

struct Capabilities {
    /// Chooses the table of defaults and names the tuning file.
    KernelPath path = KernelPath::portable;
    /// Only for the table of defaults.
    GpuVendor vendor = GpuVendor::other;
    /// The compute capability for the inline PTX of the NVIDIA path, such as 90, or 0 on other paths.
    unsigned ptx = 0;
    /// PTX has atomics on whole vectors, among them min and max of halves.
    bool ptx_vector_atomics = false;
    NativeAdditions additions{};
    /// How lanes exchange values.
    WarpBackend warp = WarpBackend::local_memory;
    /// The size of the sub-groups that built-in kernels demand, or 0 to leave that to the compiler.
    std::size_t sub_group_size = 0;
    /// A group that has started keeps running, so a later group may wait for it.
    bool group_progress = false;
    /// One core runs a group's work-items in turn, so a kernel should take long runs and have no barriers.
    bool serial_groups = false;
    /// Kernels take their cores from the host, whose own code does serial work such as Huffman coding faster.
    bool runs_on_host_cores = false;
    /// The kernel headers may use what OpenCL C 2.0 added.
    bool opencl_c_2 = false;
    /// A built-in launch that would take long runs as several.
    bool splits_launches = false;
    /// So many, however short it is.
    unsigned min_launch_parts = 1;

    /// Built-in kernels use shuffles and ballots: see kernels/block/lanes.cl.
    [[nodiscard]] bool uses_sub_groups() const noexcept {
        return warp != WarpBackend::local_memory && !serial_groups;
    }

    /// Those sub-groups have `warp_width` lanes. Otherwise only the kernel can tell.
    [[nodiscard]] bool has_fixed_warps() const noexcept {
        return warp == WarpBackend::ptx || warp == WarpBackend::amdgcn;
    }

    /// A decoupled look-back is a warp that waits for earlier groups, with PTX's relaxed loads and stores.
    [[nodiscard]] bool can_look_back() const noexcept { return group_progress && ptx != 0; }
};

/// CLKIT_WARP_WIDTH of the kernels.
constexpr std::size_t warp_width = 32;

/// With `portable`, only what OpenCL 1.2 promises of any device. Two environment variables let tests reach
/// more: CLKIT_SUB_GROUP_SIZE gives other contexts the kernels of a GPU with sub-groups of that size, and
/// CLKIT_LAUNCH_PARTS sets `min_launch_parts`.
/// @throws ArgumentError if the device has no such sub-groups.
Capabilities find_capabilities(const Device& device, bool portable);

}  // namespace clkit::detail
