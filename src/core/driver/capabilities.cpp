#include "core/driver/capabilities.hpp"

#include "core/driver/device_facts.hpp"
#include "core/driver/quirks.hpp"
#include "core/support/internals.hpp"

namespace clkit {
namespace detail {
namespace {

/// The first architecture whose warps and memory model give the guarantees that the PTX kernels rely on.
constexpr unsigned volta = 70;
constexpr std::size_t nvidia_warp_width = 32;

/// Vector atomics need Hopper, and a driver that accepts PTX 8.1.
constexpr unsigned hopper = 90;
constexpr unsigned first_driver_with_ptx_8_1 = 530;

}  // namespace

Capabilities find_capabilities(const Device& device, bool portable) {
    if (portable) {
        return {};
    }
    const DeviceFacts& facts = Internals::facts(device);
    Capabilities found{.runs_on_host_cores = facts.type == DeviceType::cpu,
                       .opencl_c_2 = facts.opencl_major >= 2};
    if (facts.nvidia_compute_capability >= volta) {
        found.path = KernelPath::nvidia;
        found.ptx = facts.nvidia_compute_capability;
        found.ptx_vector_atomics = found.ptx >= hopper && facts.driver_major >= first_driver_with_ptx_8_1;
        found.warp_width = nvidia_warp_width;
        found.group_progress = true;
    } else if (facts.type == DeviceType::cpu && !quirks::cuts_long_loops(device)) {
        found.path = KernelPath::cpu;
        found.serial_groups = true;
    }
    return found;
}

}  // namespace detail

std::string_view to_string(KernelPath path) noexcept {
    switch (path) {
        case KernelPath::nvidia: return "nvidia";
        case KernelPath::cpu: return "cpu";
        default: return "portable";
    }
}

}  // namespace clkit
