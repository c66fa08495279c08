#include "core/driver/capabilities.hpp"

#include <clkit/core/error.hpp>

#include "core/driver/device_facts.hpp"
#include "core/driver/quirks.hpp"
#include "core/support/environment.hpp"
#include "core/support/internals.hpp"
#include "core/support/numbers.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace clkit {
namespace detail {
namespace {

/// The first architectures with shuffles, and with atomic additions of doubles and halves.
constexpr unsigned kepler = 30;
constexpr unsigned pascal = 60;
/// The first architecture whose warps and memory model give the guarantees that the NVIDIA path relies on.
constexpr unsigned volta = 70;
/// Vector atomics need Hopper, and a driver that accepts PTX 8.1.
constexpr unsigned hopper = 90;
constexpr unsigned first_driver_with_ptx_8_1 = 530;
/// It has `shfl.sync`, and the atomic addition of halves.
constexpr unsigned first_driver_with_ptx_6_2 = 396;

/// Arm's and Apple's own drivers number their devices, where others give the vendor's PCI id.
GpuVendor vendor_of(const DeviceFacts& facts) {
    if (facts.type != DeviceType::gpu) {
        return GpuVendor::other;
    }
    // Only on its own driver, whose compiler takes a limit on registers.
    if (facts.nvidia_compute_capability != 0 && facts.platform_name.starts_with("NVIDIA")) {
        return GpuVendor::nvidia;
    }
    if (facts.vendor_id == amd_vendor_id || facts.vendor == "AMD") {
        return GpuVendor::amd;
    }
    if (facts.vendor_id == intel_vendor_id || facts.vendor.starts_with("Intel")) {
        return GpuVendor::intel;
    }
    if (facts.vendor_id == arm_vendor_id || facts.name.starts_with("Mali")) {
        return GpuVendor::arm;
    }
    return facts.name.starts_with("Apple") ? GpuVendor::apple : GpuVendor::other;
}

bool is_chip(const DeviceFacts& facts, std::initializer_list<std::string_view> families) {
    return std::ranges::any_of(families,
                               [&](std::string_view family) { return facts.name.starts_with(family); });
}

void add_amdgcn(const DeviceFacts& facts, Capabilities& found) {
    // "LC" is AMD's compiler on LLVM. Its other compiler, and Mesa's, have no such built-in functions.
    if (!facts.driver_version.ends_with(",LC)") || !is_chip(facts, {"gfx8", "gfx9", "gfx1"})) {
        return;
    }
    found.warp = WarpBackend::amdgcn;
    found.additions = {.backend = AtomicBackend::amdgcn,
                       .local_f32 = true,
                       .global_f32 = is_chip(facts, {"gfx90a", "gfx94", "gfx95", "gfx11", "gfx12"})};
}

void add_ptx(const DeviceFacts& facts, Capabilities& found) {
    const unsigned capability = facts.nvidia_compute_capability;
    const bool has_recent_ptx = capability >= volta || facts.driver_major >= first_driver_with_ptx_6_2;
    found.additions = {.backend = AtomicBackend::ptx,
                       .local_f32 = true,
                       .global_f32 = true,
                       .f64_and_halves = capability >= pascal && has_recent_ptx};
    if (capability >= kepler && has_recent_ptx) {
        found.warp = WarpBackend::ptx;
    }
}

void take_own_path(const Device& device, Capabilities& found) {
    const DeviceFacts& facts = Internals::facts(device);
    if (facts.nvidia_compute_capability >= volta) {
        found.path = KernelPath::nvidia;
        found.ptx = facts.nvidia_compute_capability;
        found.ptx_vector_atomics = found.ptx >= hopper && facts.driver_major >= first_driver_with_ptx_8_1;
        found.group_progress = true;
    } else if (facts.type == DeviceType::cpu && !quirks::cuts_long_loops(device)) {
        found.path = KernelPath::cpu;
        found.serial_groups = true;
    }
}

void demand_sub_groups(const DeviceFacts& facts, std::string_view size, Capabilities& found) {
    const std::vector<std::size_t> offered = found.has_fixed_warps()   ? std::vector{warp_width}
                                             : found.uses_sub_groups() ? facts.sub_group_sizes
                                                                       : std::vector<std::size_t>{};
    const auto chosen =
        std::ranges::find(offered, size, [](std::size_t each) { return std::to_string(each); });
    if (chosen == offered.end()) {
        throw ArgumentError{
            fmt::format("CLKIT_SUB_GROUP_SIZE is '{}', but the sizes to choose from on {} are {}", size,
                        facts.name, offered)};
    }
    found.sub_group_size = found.has_fixed_warps() ? 0 : *chosen;
}

}  // namespace

Capabilities find_capabilities(const Device& device, bool portable) {
    const auto min_launch_parts =
        static_cast<unsigned>(count_in(environment_variable("CLKIT_LAUNCH_PARTS")).value_or(1));
    const DeviceFacts& facts = Internals::facts(device);
    if (portable) {
        return {.vendor = vendor_of(facts), .splits_launches = true, .min_launch_parts = min_launch_parts};
    }
    Capabilities found{.vendor = vendor_of(facts),
                       .runs_on_host_cores = facts.type == DeviceType::cpu,
                       .opencl_c_2 = facts.opencl_major >= 2,
                       .splits_launches = facts.may_have_watchdog ||
                                          quirks::truncates_wide_launches(device) || min_launch_parts > 1,
                       .min_launch_parts = min_launch_parts};
    if (found.opencl_c_2 && facts.features.sub_groups && device.has_extension("cl_khr_subgroup_shuffle") &&
        device.has_extension("cl_khr_subgroup_ballot") && !quirks::emulates_sub_groups(device)) {
        found.warp = WarpBackend::sub_groups;
    }
    if (facts.nvidia_compute_capability != 0) {
        add_ptx(facts, found);
    } else if (found.vendor == GpuVendor::amd) {
        add_amdgcn(facts, found);
    }
    if (const std::string_view size = environment_variable("CLKIT_SUB_GROUP_SIZE"); size.empty()) {
        take_own_path(device, found);
    } else {
        demand_sub_groups(facts, size, found);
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
