#include "core/launch/driver_kernel.hpp"

#include "core/driver/fork.hpp"
#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

namespace clkit::detail {
namespace {

/// Zeros if there is none. The compiler has worked out the three numbers.
Sizes required_size_in(const std::string& attributes) {
    constexpr std::string_view name = "reqd_work_group_size";
    const std::size_t found = attributes.find(name);
    if (found == std::string::npos) {
        return {};
    }
    std::istringstream text{attributes.substr(found + name.size())};
    text.imbue(std::locale::classic());
    Sizes sizes{};
    for (std::size_t& size : sizes) {
        char bracket_or_comma = 0;
        text >> bracket_or_comma >> size;
    }
    return text ? sizes : Sizes{};
}

}  // namespace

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
    if (required_local == Sizes{} && quirks::hides_required_group_size(device)) {
        required_local = required_size_in(query<CL_KERNEL_ATTRIBUTES>(kernel));
    }
    // PoCL-Remote reports 0, by which callers would divide.
    preferred_work_group_multiple = std::max<std::size_t>(preferred_work_group_multiple, 1);
}

}  // namespace clkit::detail
