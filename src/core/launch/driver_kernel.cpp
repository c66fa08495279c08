#include "core/launch/driver_kernel.hpp"

#include "core/driver/fork.hpp"
#include "core/driver/status.hpp"

#include <utility>

namespace clkit::detail {

DriverKernel::DriverKernel(cl::Program built, const std::string& name, const Device& device)
    : program{std::move(built)} {
    require_not_forked();
    cl_int status = CL_SUCCESS;
    kernel = cl::Kernel{program, name.c_str(), &status};
    check(status, "create kernel '{}'", name);
    const auto query_limit = [&](cl_kernel_work_group_info property, auto& value) {
        check(clGetKernelWorkGroupInfo(kernel(), device.handle(), property, sizeof value, &value, nullptr),
              "query the limits of kernel '{}'", name);
    };
    query_limit(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, required_local);
    query_limit(CL_KERNEL_WORK_GROUP_SIZE, max_work_group_size);
    query_limit(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, preferred_work_group_multiple);
    query_limit(CL_KERNEL_LOCAL_MEM_SIZE, own_local_bytes);
}

}  // namespace clkit::detail
