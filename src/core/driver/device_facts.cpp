#include "core/driver/device_facts.hpp"

#include "core/driver/cl_api.hpp"
#include "core/driver/status.hpp"
#include "core/support/text.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <iterator>
#include <sstream>

namespace clkit::detail {
namespace {

// OpenCL 1.2's headers lack the names of these queries.
constexpr cl_device_info max_num_sub_groups = 0x105C;
constexpr cl_device_info atomic_memory_capabilities = 0x1063;
constexpr cl_device_info non_uniform_work_group_support = 0x1065;
constexpr cl_device_info single_fp_atomic_capabilities = 0x4231;
constexpr cl_device_info double_fp_atomic_capabilities = 0x4232;
constexpr cl_device_info sub_group_sizes_intel = 0x4108;

template <cl_uint property, class Object>
std::string query_text(const Object& object) {
    return std::string{trimmed(query<property>(object))};
}

/// 0 when there is none.
unsigned first_number(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
    unsigned number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

bool has_extension(const DeviceFacts& facts, std::string_view name) {
    return std::ranges::find(facts.extensions, name) != facts.extensions.end();
}

DeviceType query_type(const cl::Device& device) {
    const cl_device_type type = query<CL_DEVICE_TYPE>(device);
    if ((type & CL_DEVICE_TYPE_GPU) != 0) {
        return DeviceType::gpu;
    }
    return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceType::cpu : DeviceType::accelerator;
}

DeviceLimits query_limits(const cl::Device& device) {
    DeviceLimits limits;
    limits.compute_units = query<CL_DEVICE_MAX_COMPUTE_UNITS>(device);
    limits.clock_mhz = query<CL_DEVICE_MAX_CLOCK_FREQUENCY>(device);
    limits.max_work_group_size = query<CL_DEVICE_MAX_WORK_GROUP_SIZE>(device);
    auto item_sizes = query<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device);
    item_sizes.resize(limits.max_work_item_sizes.size(), 1);
    std::ranges::copy(item_sizes, limits.max_work_item_sizes.begin());
    limits.max_image2d_size = {query<CL_DEVICE_IMAGE2D_MAX_WIDTH>(device),
                               query<CL_DEVICE_IMAGE2D_MAX_HEIGHT>(device)};
    limits.max_image3d_size = {query<CL_DEVICE_IMAGE3D_MAX_WIDTH>(device),
                               query<CL_DEVICE_IMAGE3D_MAX_HEIGHT>(device),
                               query<CL_DEVICE_IMAGE3D_MAX_DEPTH>(device)};
    limits.global_memory_bytes = query<CL_DEVICE_GLOBAL_MEM_SIZE>(device);
    limits.max_allocation_bytes = query<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(device);
    limits.local_memory_bytes = query<CL_DEVICE_LOCAL_MEM_SIZE>(device);
    limits.constant_memory_bytes = query<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>(device);
    limits.slice_alignment_bytes =
        std::max<cl_uint>(query<CL_DEVICE_MEM_BASE_ADDR_ALIGN>(device) / CHAR_BIT, 1);
    return limits;
}

/// Leaves `value` as it is when the driver does not know the property, even though it lists the extension.
template <class T>
void query_optional(const cl::Device& device, cl_device_info property, T& value) {
    check_not_exhausted(device.getInfo(property, &value), "query the device's features");
}

/// From OpenCL 2.1 on they are part of the core, and a driver need not list an extension for them.
bool has_sub_groups(const cl::Device& device, const DeviceFacts& facts) {
    cl_uint most = 0;
    if (facts.opencl_major >= 2) {
        query_optional(device, max_num_sub_groups, most);
    }
    return most != 0 || has_extension(facts, "cl_khr_subgroups") ||
           has_extension(facts, "cl_intel_subgroups");
}

DeviceFeatures query_features(const cl::Device& device, const DeviceFacts& facts) {
    cl_bool unified_memory = CL_FALSE;
    check(device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &unified_memory), "query the device's memory");
    return {
        .fp16 = has_extension(facts, "cl_khr_fp16"),
        .fp64 = has_extension(facts, "cl_khr_fp64"),
        .images = query<CL_DEVICE_IMAGE_SUPPORT>(device) == CL_TRUE,
        .int64_atomics = has_extension(facts, "cl_khr_int64_base_atomics"),
        .sub_groups = has_sub_groups(device, facts),
        .spirv = has_extension(facts, "cl_khr_il_program"),
        .unified_memory = unified_memory == CL_TRUE,
    };
}

/// Whether OpenCL C 2.0's atomics work between work-groups, which OpenCL 3.0 made optional.
bool has_device_scope(const cl::Device& device, const DeviceFacts& facts) {
    constexpr cl_bitfield scope_device = 1 << 5;
    cl_bitfield bits = 0;
    query_optional(device, atomic_memory_capabilities, bits);
    return facts.opencl_major == 2 || (bits & scope_device) != 0;
}

FloatAtomics query_float_atomics(const cl::Device& device, const DeviceFacts& facts,
                                 cl_device_info property) {
    cl_bitfield bits = 0;
    query_optional(device, property, bits);
    const auto has = [bits](int bit) { return (bits >> bit & 1) != 0; };
    const bool is_global = has_device_scope(device, facts);
    return {.global_add = is_global && has(1),
            .global_min_max = is_global && has(2),
            .local_add = has(17),
            .local_min_max = has(18)};
}

}  // namespace

DeviceFacts query_facts(cl_device_id handle) {
    const cl::Device device{handle, true};
    DeviceFacts facts;
    facts.handle = handle;
    facts.name = query_text<CL_DEVICE_NAME>(device);
    facts.vendor = query_text<CL_DEVICE_VENDOR>(device);
    facts.platform_name = query_text<CL_PLATFORM_NAME>(cl::Platform{query<CL_DEVICE_PLATFORM>(device)});
    facts.driver_version = query_text<CL_DRIVER_VERSION>(device);
    facts.opencl_version = query_text<CL_DEVICE_VERSION>(device);
    facts.opencl_major = first_number(facts.opencl_version);
    facts.type = query_type(device);
    facts.vendor_id = query<CL_DEVICE_VENDOR_ID>(device);
    std::istringstream extensions{query_text<CL_DEVICE_EXTENSIONS>(device)};
    facts.extensions.assign(std::istream_iterator<std::string>{extensions}, {});
    facts.limits = query_limits(device);
    facts.features = query_features(device, facts);
    facts.address_bits = query<CL_DEVICE_ADDRESS_BITS>(device);
    facts.native_float_lanes = query<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(device);
    facts.float_config = query<CL_DEVICE_SINGLE_FP_CONFIG>(device);
    facts.may_have_watchdog = facts.type == DeviceType::gpu;
    // PoCL-Remote passes on the names of extensions, but not their queries.
    facts.is_remote = facts.opencl_version.find("pocl-remote") != std::string::npos;
    if (has_extension(facts, "cl_nv_device_attribute_query") && !facts.is_remote) {
        cl_bool has_timeout = CL_TRUE;
        query_optional(device, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, has_timeout);
        facts.may_have_watchdog = has_timeout == CL_TRUE;
        facts.nvidia_compute_capability = 10 * query<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>(device) +
                                          query<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>(device);
    }
    facts.driver_major = first_number(facts.driver_version);
    cl_bool non_uniform_groups = facts.opencl_major == 2 ? CL_TRUE : CL_FALSE;
    if (facts.opencl_major >= 3) {
        query_optional(device, non_uniform_work_group_support, non_uniform_groups);
    }
    facts.non_uniform_groups = non_uniform_groups == CL_TRUE;
    if (has_extension(facts, "cl_ext_float_atomics")) {
        facts.f32_atomics = query_float_atomics(device, facts, single_fp_atomic_capabilities);
        // The type atomic_double exists only with this.
        if (has_extension(facts, "cl_khr_int64_extended_atomics")) {
            facts.f64_atomics = query_float_atomics(device, facts, double_fp_atomic_capabilities);
        }
    }
    if (has_extension(facts, "cl_intel_required_subgroup_size")) {
        query_optional(device, sub_group_sizes_intel, facts.sub_group_sizes);
    }
    return facts;
}

}  // namespace clkit::detail
