/// @file
/// Listing and choosing devices, and what they can do.
#pragma once

#include <clkit/detail/opencl.hpp>
#include <clkit/detail/shared.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clkit {

namespace detail {
struct DeviceFacts;
}

enum class DeviceType { gpu, cpu, accelerator };

/// How much a device can hold and run. Later releases may add members.
struct DeviceLimits {
    std::uint32_t compute_units = 0;
    std::uint32_t clock_mhz = 0;
    std::size_t max_work_group_size = 0;               ///< Work-items in one group.
    std::array<std::size_t, 3> max_work_item_sizes{};  ///< The same, along each dimension.
    std::array<std::size_t, 2> max_image2d_size{};     ///< Width and height of an `image2d_t`.
    std::array<std::size_t, 3> max_image3d_size{};     ///< Width, height and depth of an `image3d_t`.
    std::uint64_t global_memory_bytes = 0;
    std::uint64_t max_allocation_bytes = 0;   ///< The largest single buffer.
    std::uint64_t local_memory_bytes = 0;     ///< For each work-group.
    std::uint64_t constant_memory_bytes = 0;  ///< The largest buffer for a `constant` parameter.
    std::size_t slice_alignment_bytes = 0;    ///< The driver can start a sub-buffer at a multiple of this.
};

/// The optional parts of OpenCL that a device has. Later releases may add members.
struct DeviceFeatures {
    bool fp16 = false;
    bool fp64 = false;
    bool images = false;
    bool int64_atomics = false;
    bool sub_groups = false;
    bool spirv = false;
    bool unified_memory = false;  ///< The device works in the host's memory.
};

/// One OpenCL device. It is cheap to copy, and none of its functions calls the driver.
class Device {
public:
    [[nodiscard]] const std::string& name() const noexcept;
    [[nodiscard]] const std::string& vendor() const noexcept;
    [[nodiscard]] const std::string& platform_name() const noexcept;
    [[nodiscard]] const std::string& driver_version() const noexcept;
    /// As the driver spells it, such as "OpenCL 3.0 CUDA".
    [[nodiscard]] const std::string& opencl_version() const noexcept;
    [[nodiscard]] DeviceType type() const noexcept;
    /// Whether PoCL-Remote reaches it over a network.
    [[nodiscard]] bool is_remote() const noexcept;
    [[nodiscard]] const DeviceLimits& limits() const noexcept;
    [[nodiscard]] const DeviceFeatures& features() const noexcept;
    [[nodiscard]] const std::vector<std::string>& extensions() const noexcept;
    [[nodiscard]] bool has_extension(std::string_view name) const noexcept;
    [[nodiscard]] cl_device_id handle() const noexcept;

    friend bool operator==(const Device& a, const Device& b) noexcept { return a.handle() == b.handle(); }

private:
    friend detail::Internals;
    explicit Device(const detail::Shared<const detail::DeviceFacts>& facts) : facts_{facts} {}

    detail::Shared<const detail::DeviceFacts> facts_;
};

/// "gpu", "cpu" or "accelerator".
[[nodiscard]] std::string_view to_string(DeviceType type) noexcept;

/// Every usable device of every installed driver; empty when there is none.
[[nodiscard]] std::vector<Device> devices();

/// The best device that matches `selector`: "gpu", "cpu", "remote", an index into devices(), or part of the
/// device's, vendor's or platform's name, in any letter case. An empty selector matches all.
/// @throws Error that lists the devices when none matches, or says what to install when there is none.
[[nodiscard]] Device find_device(std::string_view selector);

/// find_device() with the environment variable `CLKIT_DEVICE` as the selector.
[[nodiscard]] Device default_device();

}  // namespace clkit
