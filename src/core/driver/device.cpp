#include <clkit/core/device.hpp>

#include "core/driver/device_facts.hpp"

#include <algorithm>

namespace clkit {

const std::string& Device::name() const noexcept {
    return facts_->name;
}

const std::string& Device::vendor() const noexcept {
    return facts_->vendor;
}

const std::string& Device::platform_name() const noexcept {
    return facts_->platform_name;
}

const std::string& Device::driver_version() const noexcept {
    return facts_->driver_version;
}

const std::string& Device::opencl_version() const noexcept {
    return facts_->opencl_version;
}

DeviceType Device::type() const noexcept {
    return facts_->type;
}

bool Device::is_remote() const noexcept {
    return facts_->is_remote;
}

const DeviceLimits& Device::limits() const noexcept {
    return facts_->limits;
}

const DeviceFeatures& Device::features() const noexcept {
    return facts_->features;
}

const std::vector<std::string>& Device::extensions() const noexcept {
    return facts_->extensions;
}

bool Device::has_extension(std::string_view name) const noexcept {
    return std::ranges::find(facts_->extensions, name) != facts_->extensions.end();
}

cl_device_id Device::handle() const noexcept {
    return facts_->handle;
}

std::string_view to_string(DeviceType type) noexcept {
    switch (type) {
        case DeviceType::gpu: return "gpu";
        case DeviceType::cpu: return "cpu";
        default: return "accelerator";
    }
}

}  // namespace clkit
