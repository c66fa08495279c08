// What built-in kernels may rely on. Code asks for what it needs here, and never for a vendor.
#pragma once

#include <clkit/core/device.hpp>
#include <clkit/core/kernel_path.hpp>

#include <cstddef>

namespace clkit::detail {

struct Capabilities {
    /// Chooses the table of defaults and names the tuning file.
    KernelPath path = KernelPath::portable;
    /// The compute capability for inline PTX, such as 90, or 0 where there is no PTX.
    unsigned ptx = 0;
    /// PTX has atomics on whole vectors, among them min and max of halves.
    bool ptx_vector_atomics = false;
    /// The lanes that exchange registers through shuffles and ballots, or 0 where kernels have neither.
    std::size_t warp_width = 0;
    /// A group that has started keeps running, so a later group may wait for it.
    bool group_progress = false;
    /// One core runs a group's work-items in turn, so a kernel should take long runs and have no barriers.
    bool serial_groups = false;
    /// Kernels take their cores from the host, whose own code does serial work such as Huffman coding faster.
    bool runs_on_host_cores = false;
    /// The kernel headers may use what OpenCL C 2.0 added.
    bool opencl_c_2 = false;

    [[nodiscard]] bool has_shuffles() const noexcept { return warp_width != 0; }

    /// A decoupled look-back is a warp that waits for earlier groups, with PTX's relaxed loads and stores.
    [[nodiscard]] bool can_look_back() const noexcept { return has_shuffles() && group_progress && ptx != 0; }
};

/// With `portable`, only what OpenCL 1.2 promises of any device.
Capabilities find_capabilities(const Device& device, bool portable);

}  // namespace clkit::detail
