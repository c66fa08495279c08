// Everything that clkit knows about a device, queried once.
#pragma once

#include <clkit/core/device.hpp>

#include <string>
#include <vector>

namespace clkit::detail {

constexpr cl_uint amd_vendor_id = 0x1002;
constexpr cl_uint intel_vendor_id = 0x8086;
constexpr cl_uint arm_vendor_id = 0x13B5;

/// What `cl_ext_float_atomics` offers for one type.
struct FloatAtomics {
    bool global_add = false;
    bool global_min_max = false;
    bool local_add = false;
    bool local_min_max = false;
};

struct DeviceFacts {
    cl_device_id handle = nullptr;
    std::string name;
    std::string vendor;
    std::string platform_name;
    std::string driver_version;
    std::string opencl_version;
    DeviceType type = DeviceType::gpu;
    /// The name and the driver's version are then those that the server reports.
    bool is_remote = false;
    DeviceLimits limits;
    DeviceFeatures features;
    std::vector<std::string> extensions;

    cl_uint vendor_id = 0;
    unsigned address_bits = 0;
    /// Floats in one of the device's vector registers.
    unsigned native_float_lanes = 1;
    cl_device_fp_config float_config = 0;
    /// Such as 90 for 9.0; 0 unless NVIDIA's own driver runs the device.
    unsigned nvidia_compute_capability = 0;
    /// The system may end a long launch. Only NVIDIA's driver says whether its GPU drives a display.
    bool may_have_watchdog = false;
    /// Such as 3 for OpenCL 3.0.
    unsigned opencl_major = 1;
    /// Such as 580 for the driver 580.65.06.
    unsigned driver_major = 0;
    /// From OpenCL C 2.0 on, the last work-group of a launch may be smaller than the others.
    bool non_uniform_groups = false;
    FloatAtomics f32_atomics;
    FloatAtomics f64_atomics;
    /// The sizes that a kernel may demand with `intel_reqd_sub_group_size`.
    std::vector<std::size_t> sub_group_sizes;
};

DeviceFacts query_facts(cl_device_id handle);

}  // namespace clkit::detail
