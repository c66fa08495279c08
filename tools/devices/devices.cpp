#include "devices/devices.hpp"

#include <clkit/core/backends.hpp>
#include <clkit/core/error.hpp>
#include <clkit/core/kernel_path.hpp>

#include "common/json.hpp"
#include "common/messages.hpp"
#include "devices/listing.hpp"

#include <iostream>
#include <optional>

namespace clkit::tool {
namespace {

Json limits_of(const DeviceLimits& limits) {
    return {
        {"compute_units", limits.compute_units},
        {"clock_mhz", limits.clock_mhz},
        {"max_work_group_size", limits.max_work_group_size},
        {"max_work_item_sizes", limits.max_work_item_sizes},
        {"max_image2d_size", limits.max_image2d_size},
        {"max_image3d_size", limits.max_image3d_size},
        {"global_memory_bytes", limits.global_memory_bytes},
        {"max_allocation_bytes", limits.max_allocation_bytes},
        {"local_memory_bytes", limits.local_memory_bytes},
        {"constant_memory_bytes", limits.constant_memory_bytes},
        {"slice_alignment_bytes", limits.slice_alignment_bytes},
    };
}

Json features_of(const DeviceFeatures& features) {
    return {
        {"fp16", features.fp16},
        {"fp64", features.fp64},
        {"images", features.images},
        {"int64_atomics", features.int64_atomics},
        {"sub_groups", features.sub_groups},
        {"spirv", features.spirv},
        {"unified_memory", features.unified_memory},
    };
}

Json atomics_of(const Context& context) {
    Json atomics;
    const auto key = [](auto enumerator) { return std::string{to_string(enumerator)}; };
    for (const auto space : {AddressSpace::global, AddressSpace::local}) {
        for (const auto type : {AtomicType::f32, AtomicType::f64, AtomicType::f16x2, AtomicType::f16x4}) {
            for (const auto operation : {AtomicOperation::add, AtomicOperation::min, AtomicOperation::max}) {
                atomics[key(space)][key(type)][key(operation)] =
                    to_string(atomic_backend(context, operation, type, space));
            }
        }
    }
    return atomics;
}

Json paths_of(const Context& context) {
    return {
        {"sort", to_string(kernel_path(context))},
        {"warp", to_string(warp_backend(context))},
        {"atomics", atomics_of(context)},
    };
}

Json facts_of(const Device& device, std::size_t index, bool is_default) {
    Json facts{
        {"index", index},
        {"name", device.name()},
        {"default", is_default},
        {"type", to_string(device.type())},
        {"remote", device.is_remote()},
        {"vendor", device.vendor()},
        {"platform", device.platform_name()},
        {"driver_version", device.driver_version()},
        {"opencl_version", device.opencl_version()},
        {"limits", limits_of(device.limits())},
        {"features", features_of(device.features())},
    };
    // A device that cannot be opened is still listed, so that the others are too.
    try {
        facts.emplace("paths", paths_of(Context{device}));
    } catch (const Error& error) {
        facts.emplace("error", error.what());
    }
    return facts;
}

}  // namespace

Status DevicesCommand::execute() const {
    // The list helps most when CLKIT_DEVICE is wrong, so it is printed then too.
    std::optional<Device> chosen;
    try {
        chosen = default_device();
    } catch (const Error& error) {
        std::cerr << error_line(error.what());
    }
    Json all = Json::array();
    for (const Device& device : devices()) {
        all.push_back(facts_of(device, all.size(), device == chosen));
    }
    constexpr int indent = 2;
    std::cout << (json ? json_text({{"devices", all}}, indent) : device_listing(all));
    return chosen ? Status::success : Status::failure;
}

}  // namespace clkit::tool
