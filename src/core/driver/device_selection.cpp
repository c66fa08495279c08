// Listing devices and choosing one.
#include <clkit/core/device.hpp>

#include "core/driver/cl_api.hpp"
#include "core/driver/connection.hpp"
#include "core/driver/device_facts.hpp"
#include "core/driver/status.hpp"
#include "core/support/internals.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <tuple>

namespace clkit {
namespace detail {
namespace {

constexpr std::string_view no_driver_message =
    "No OpenCL device was found. Install your GPU's OpenCL driver (on Debian and Ubuntu: nvidia-opencl-icd, "
    "intel-opencl-icd or mesa-opencl-icd), or PoCL to run on the CPU (pocl-opencl-icd)";

/// PoCL lists none of its devices if one of them does not start.
std::string_view note_on_servers() {
    const char* const kinds = std::getenv("POCL_DEVICES");
    return kinds != nullptr && std::string_view{kinds}.find("remote") != std::string_view::npos
               ? "\nPOCL_DEVICES asks for remote devices. PoCL needs its remote driver for them, and has no "
                 "device at all unless each POCL_REMOTEn_PARAMETERS names a server that answers"
               : "";
}

/// Longer numbers are parts of names, such as "4090".
constexpr std::size_t max_index_digits = 2;

bool is_usable(const cl::Device& device) {
    const std::string version = query<CL_DEVICE_VERSION>(device);
    return query<CL_DEVICE_AVAILABLE>(device) == CL_TRUE &&
           query<CL_DEVICE_COMPILER_AVAILABLE>(device) == CL_TRUE && !version.starts_with("OpenCL 1.0") &&
           !version.starts_with("OpenCL 1.1");
}

auto merit(const Device& device) {
    return std::tuple{device.type() == DeviceType::gpu, device.type() == DeviceType::accelerator,
                      !device.is_remote(), !device.features().unified_memory,
                      std::uint64_t{device.limits().compute_units} * device.limits().clock_mhz};
}

bool matches(const Device& device, std::size_t index, const std::string& selector) {
    if (selector == "gpu" || selector == "cpu" || selector == "accelerator") {
        return selector == to_string(device.type());
    }
    if (selector == "remote") {
        return device.is_remote();
    }
    if (!selector.empty() && selector.size() <= max_index_digits &&
        selector.find_first_not_of("0123456789") == std::string::npos) {
        return std::stoul(selector) == index;
    }
    const std::string names =
        fmt::format("{}\n{}\n{}", device.name(), device.vendor(), device.platform_name());
    return lower_case(names).find(selector) != std::string::npos;
}

Device select(std::string_view selector, std::string_view selector_origin) {
    const std::vector<Device> all = devices();
    if (all.empty()) {
        throw Error{fmt::format("{}{}", no_driver_message, note_on_servers()), CL_DEVICE_NOT_FOUND};
    }
    const std::string wanted = lower_case(trimmed(selector));
    const Device* best = nullptr;
    std::string listing;
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Device& device = all[index];
        if (matches(device, index, wanted) && (best == nullptr || merit(device) > merit(*best))) {
            best = &device;
        }
        listing += fmt::format("\n  {}: {} ({}, {})", index, device.name(), to_string(device.type()),
                               device.platform_name());
    }
    if (best == nullptr) {
        throw Error{fmt::format("No OpenCL device matches {}\"{}\". Give gpu, cpu, an index or part of a "
                                "name. The devices are:{}{}",
                                selector_origin, selector, listing,
                                std::ranges::any_of(all, &Device::is_remote) ? "" : note_on_servers()),
                    CL_DEVICE_NOT_FOUND};
    }
    return *best;
}

}  // namespace
}  // namespace detail

std::vector<Device> devices() {
    using namespace detail;
    before_driver_starts();
    // Some drivers report no device to a second thread while the first is still starting them.
    static std::mutex start_up;
    const std::lock_guard lock{start_up};
    const QuietSockets quiet_sockets;

    // A loader without drivers and a platform without devices both answer with an error: that means none.
    std::vector<cl::Platform> platforms;
    check_not_exhausted(cl::Platform::get(&platforms), "list the OpenCL platforms");
    cl_int exhaustion = CL_SUCCESS;
    std::vector<Device> found;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> candidates;
        if (const cl_int status = platform.getDevices(CL_DEVICE_TYPE_ALL, &candidates);
            is_exhaustion(status)) {
            exhaustion = status;
        }
        for (const cl::Device& device : candidates) {
            if (is_usable(device)) {
                found.push_back(
                    Internals::make<Device>(std::make_shared<const DeviceFacts>(query_facts(device()))));
            }
        }
    }
    // One broken driver must not hide the others, nor pass for a missing one.
    check(found.empty() ? exhaustion : CL_SUCCESS, "list the OpenCL devices");
    return found;
}

Device find_device(std::string_view selector) {
    return detail::select(selector, "");
}

Device default_device() {
    const char* selector = std::getenv("CLKIT_DEVICE");
    return detail::select(selector != nullptr ? selector : "", "CLKIT_DEVICE=");
}

}  // namespace clkit
