#include "cards.hpp"

#include <array>
#include <stdexcept>

namespace mock {
namespace {

using Sizes = std::array<std::size_t, 3>;

constexpr cl_ulong kibi = 1 << 10;
constexpr cl_ulong gibi = 1 << 30;

// OpenCL 1.2's headers lack the names of these queries.
constexpr cl_device_info atomic_memory_capabilities = 0x1063;
constexpr cl_device_info non_uniform_work_group_support = 0x1065;
constexpr cl_device_info max_num_sub_groups = 0x105C;

/// Adds the answers that all the cards share.
Answers gpu(Answers own) {
    own.insert({{CL_DEVICE_TYPE, cl_device_type{CL_DEVICE_TYPE_GPU}},
                {CL_DEVICE_AVAILABLE, cl_bool{CL_TRUE}},
                {CL_DEVICE_COMPILER_AVAILABLE, cl_bool{CL_TRUE}},
                {CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config{CL_FP_FMA | CL_FP_DENORM}},
                {CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint{1500}},
                {CL_DEVICE_IMAGE_SUPPORT, cl_bool{CL_TRUE}},
                {CL_DEVICE_ADDRESS_BITS, cl_uint{64}},
                {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_uint{1}}});
    return own;
}

struct NvidiaModel {
    const char* name;
    cl_uint major;
    cl_uint minor;
    cl_uint compute_units;
    cl_ulong memory;
    /// A card that drives a display has one.
    cl_bool has_watchdog;
};

Card nvidia(const NvidiaModel& model) {
    constexpr std::size_t max_group_size = 1024;
    return {.platform = {{CL_PLATFORM_NAME, "NVIDIA CUDA"},
                         {CL_PLATFORM_VENDOR, "NVIDIA Corporation"},
                         {CL_PLATFORM_VERSION, "OpenCL 3.0 CUDA 13.0"}},
            .device = gpu({{CL_DEVICE_NAME, model.name},
                           {CL_DEVICE_VENDOR, "NVIDIA Corporation"},
                           {CL_DEVICE_VENDOR_ID, cl_uint{0x10DE}},
                           {CL_DEVICE_VERSION, "OpenCL 3.0 CUDA"},
                           {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 "},
                           {CL_DRIVER_VERSION, "580.0"},
                           {CL_DEVICE_EXTENSIONS,
                            "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "
                            "cl_nv_compiler_options cl_nv_device_attribute_query"},
                           {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, model.major},
                           {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, model.minor},
                           {CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, model.has_watchdog},
                           {max_num_sub_groups, cl_uint{0}},
                           {CL_DEVICE_MAX_COMPUTE_UNITS, model.compute_units},
                           {CL_DEVICE_MAX_WORK_GROUP_SIZE, max_group_size},
                           {CL_DEVICE_MAX_WORK_ITEM_SIZES, Sizes{1024, 1024, 64}},
                           {CL_DEVICE_IMAGE2D_MAX_WIDTH, std::size_t{32768}},
                           {CL_DEVICE_IMAGE2D_MAX_HEIGHT, std::size_t{32768}},
                           {CL_DEVICE_IMAGE3D_MAX_WIDTH, std::size_t{16384}},
                           {CL_DEVICE_IMAGE3D_MAX_HEIGHT, std::size_t{16384}},
                           {CL_DEVICE_IMAGE3D_MAX_DEPTH, std::size_t{16384}},
                           {CL_DEVICE_GLOBAL_MEM_SIZE, model.memory},
                           {CL_DEVICE_MAX_MEM_ALLOC_SIZE, model.memory / 4},
                           {CL_DEVICE_LOCAL_MEM_SIZE, 48 * kibi},
                           {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 * kibi},
                           {CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint{4096}},
                           {CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool{CL_FALSE}}}),
            .max_group_size = max_group_size,
            .warp_width = 32};
}

struct AmdModel {
    const char* name;
    cl_uint wave_width;
    cl_uint compute_units;
    cl_ulong memory;
};

/// As ROCm's driver reports it. The hardware runs groups of 1024, but the driver offers 256.
Card amd(const AmdModel& model) {
    constexpr std::size_t max_group_size = 256;
    const cl_ulong max_allocation = model.memory / 100 * 85;
    return {
        .platform = {{CL_PLATFORM_NAME, "AMD Accelerated Parallel Processing"},
                     {CL_PLATFORM_VENDOR, "Advanced Micro Devices, Inc."},
                     {CL_PLATFORM_VERSION, "OpenCL 2.1 AMD-APP (3649.0)"}},
        .device = gpu({{CL_DEVICE_NAME, model.name},
                       {CL_DEVICE_VENDOR, "Advanced Micro Devices, Inc."},
                       {CL_DEVICE_VENDOR_ID, cl_uint{0x1002}},
                       {CL_DEVICE_VERSION, "OpenCL 2.0 "},
                       {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.0 "},
                       {CL_DRIVER_VERSION, "3649.0 (HSA1.1,LC)"},
                       {CL_DEVICE_EXTENSIONS,
                        "cl_khr_fp64 cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
                        "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
                        "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_3d_image_writes "
                        "cl_khr_byte_addressable_store cl_khr_fp16 cl_amd_device_attribute_query "
                        "cl_amd_media_ops cl_amd_media_ops2 cl_khr_image2d_from_buffer cl_khr_subgroups "
                        "cl_khr_depth_images cl_amd_copy_buffer_p2p cl_amd_assembly_program "},
                       {CL_DEVICE_WAVEFRONT_WIDTH_AMD, model.wave_width},
                       {CL_DEVICE_MAX_COMPUTE_UNITS, model.compute_units},
                       {CL_DEVICE_MAX_WORK_GROUP_SIZE, max_group_size},
                       {CL_DEVICE_MAX_WORK_ITEM_SIZES, Sizes{1024, 1024, 1024}},
                       {CL_DEVICE_IMAGE2D_MAX_WIDTH, std::size_t{16384}},
                       {CL_DEVICE_IMAGE2D_MAX_HEIGHT, std::size_t{16384}},
                       {CL_DEVICE_IMAGE3D_MAX_WIDTH, std::size_t{16384}},
                       {CL_DEVICE_IMAGE3D_MAX_HEIGHT, std::size_t{16384}},
                       {CL_DEVICE_IMAGE3D_MAX_DEPTH, std::size_t{8192}},
                       {CL_DEVICE_GLOBAL_MEM_SIZE, model.memory},
                       {CL_DEVICE_MAX_MEM_ALLOC_SIZE, max_allocation},
                       {CL_DEVICE_LOCAL_MEM_SIZE, 64 * kibi},
                       {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, max_allocation},
                       {CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint{2048}},
                       {CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool{CL_FALSE}}}),
        .max_group_size = max_group_size,
        .warp_width = model.wave_width};
}

/// As version 22.43 of Intel's driver reports Tiger Lake. It has no doubles.
Card tiger_lake() {
    constexpr std::size_t max_group_size = 512;
    constexpr cl_ulong max_allocation = 4 * gibi - 8 * kibi;
    constexpr cl_bitfield all_orders_and_scopes = 0x77;
    return {
        .platform = {{CL_PLATFORM_NAME, "Intel(R) OpenCL HD Graphics"},
                     {CL_PLATFORM_VENDOR, "Intel(R) Corporation"},
                     {CL_PLATFORM_VERSION, "OpenCL 3.0 "}},
        .device = gpu({{CL_DEVICE_NAME, "Intel(R) Iris(R) Xe Graphics [0x9a49]"},
                       {CL_DEVICE_VENDOR, "Intel(R) Corporation"},
                       {CL_DEVICE_VENDOR_ID, cl_uint{0x8086}},
                       {CL_DEVICE_VERSION, "OpenCL 3.0 NEO "},
                       {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 "},
                       {CL_DRIVER_VERSION, "22.43.24595"},
                       {CL_DEVICE_EXTENSIONS,
                        "cl_khr_byte_addressable_store cl_khr_fp16 cl_khr_global_int32_base_atomics "
                        "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
                        "cl_khr_local_int32_extended_atomics cl_intel_subgroups "
                        "cl_intel_required_subgroup_size cl_intel_subgroups_short cl_intel_subgroups_char "
                        "cl_intel_subgroups_long cl_khr_il_program cl_khr_subgroup_extended_types "
                        "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot "
                        "cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle "
                        "cl_khr_subgroup_shuffle_relative cl_khr_subgroup_clustered_reduce "
                        "cl_intel_device_attribute_query cl_khr_int64_base_atomics "
                        "cl_khr_int64_extended_atomics cl_khr_image2d_from_buffer cl_khr_depth_images "
                        "cl_khr_3d_image_writes "},
                       {CL_DEVICE_SUB_GROUP_SIZES_INTEL, Sizes{8, 16, 32}},
                       {max_num_sub_groups, cl_uint{64}},
                       {atomic_memory_capabilities, all_orders_and_scopes},
                       {non_uniform_work_group_support, cl_bool{CL_TRUE}},
                       {CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint{96}},
                       {CL_DEVICE_MAX_WORK_GROUP_SIZE, max_group_size},
                       {CL_DEVICE_MAX_WORK_ITEM_SIZES, Sizes{512, 512, 512}},
                       {CL_DEVICE_IMAGE2D_MAX_WIDTH, std::size_t{16384}},
                       {CL_DEVICE_IMAGE2D_MAX_HEIGHT, std::size_t{16384}},
                       {CL_DEVICE_IMAGE3D_MAX_WIDTH, std::size_t{2048}},
                       {CL_DEVICE_IMAGE3D_MAX_HEIGHT, std::size_t{2048}},
                       {CL_DEVICE_IMAGE3D_MAX_DEPTH, std::size_t{2048}},
                       {CL_DEVICE_GLOBAL_MEM_SIZE, 13 * gibi},
                       {CL_DEVICE_MAX_MEM_ALLOC_SIZE, max_allocation},
                       {CL_DEVICE_LOCAL_MEM_SIZE, 64 * kibi},
                       {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, max_allocation},
                       {CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint{1024}},
                       {CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool{CL_TRUE}}}),
        .max_group_size = max_group_size,
        .warp_width = 64};
}

}  // namespace

Card card_named(std::string_view name) {
    const std::map<std::string_view, Card> cards{
        {"sm_90", nvidia({.name = "Mock H100",
                          .major = 9,
                          .minor = 0,
                          .compute_units = 132,
                          .memory = 80 * gibi,
                          .has_watchdog = CL_FALSE})},
        {"sm_75", nvidia({.name = "Mock TITAN RTX",
                          .major = 7,
                          .minor = 5,
                          .compute_units = 72,
                          .memory = 24 * gibi,
                          .has_watchdog = CL_TRUE})},
        {"sm_61", nvidia({.name = "Mock Quadro P6000",
                          .major = 6,
                          .minor = 1,
                          .compute_units = 30,
                          .memory = 24 * gibi,
                          .has_watchdog = CL_TRUE})},
        {"gfx90a", amd({.name = "gfx90a:sramecc+:xnack-",
                        .wave_width = 64,
                        .compute_units = 104,
                        .memory = 64 * gibi})},
        {"gfx1030", amd({.name = "gfx1030", .wave_width = 32, .compute_units = 36, .memory = 16 * gibi})},
        {"tgllp", tiger_lake()}};
    const auto found = cards.find(name);
    if (found == cards.end()) {
        throw std::invalid_argument{"There is no mock card '" + std::string{name} + "'"};
    }
    return found->second;
}

}  // namespace mock
