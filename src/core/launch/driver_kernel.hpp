// A `cl_kernel`, and the limits that the driver reports for it.
#pragma once

#include <clkit/core/device.hpp>

#include "core/driver/cl_api.hpp"
#include "core/launch/grid.hpp"

#include <cstdint>
#include <string>

namespace clkit::detail {

struct DriverKernel {
    DriverKernel(cl::Program built, const std::string& name, const Device& device);

    /// Intel's runtime refuses a program that only its kernels still hold.
    cl::Program program;
    cl::Kernel kernel;
    Sizes required_local{};
    std::size_t max_work_group_size = 0;
    std::size_t preferred_work_group_multiple = 0;
    /// The local memory that the kernel's own variables take.
    std::uint64_t own_local_bytes = 0;
};

}  // namespace clkit::detail
