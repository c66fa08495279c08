#include "cards.hpp"

#include <array>
#include <stdexcept>

namespace mock {
namespace {

struct NvidiaModel {
    const char* name;
    cl_uint major;
    cl_uint minor;
    cl_uint compute_units;
    cl_ulong memory_gibibytes;
};

Card nvidia(const NvidiaModel& model) {
    using Sizes = std::array<std::size_t, 3>;
    constexpr std::size_t max_group_size = 1024;
    const cl_ulong memory = model.memory_gibibytes << 30;
    return {.platform = {{CL_PLATFORM_NAME, "NVIDIA CUDA"},
                         {CL_PLATFORM_VENDOR, "NVIDIA Corporation"},
                         {CL_PLATFORM_VERSION, "OpenCL 3.0 CUDA 13.0"}},
            .device = {{CL_DEVICE_NAME, model.name},
                       {CL_DEVICE_VENDOR, "NVIDIA Corporation"},
                       {CL_DEVICE_VERSION, "OpenCL 3.0 CUDA"},
                       {CL_DRIVER_VERSION, "580.0"},
                       {CL_DEVICE_EXTENSIONS,
                        "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics "
                        "cl_nv_compiler_options cl_nv_device_attribute_query"},
                       {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, model.major},
                       {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, model.minor},
                       {CL_DEVICE_TYPE, cl_device_type{CL_DEVICE_TYPE_GPU}},
                       {CL_DEVICE_AVAILABLE, cl_bool{CL_TRUE}},
                       {CL_DEVICE_COMPILER_AVAILABLE, cl_bool{CL_TRUE}},
                       {CL_DEVICE_MAX_COMPUTE_UNITS, model.compute_units},
                       {CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config{CL_FP_FMA | CL_FP_DENORM}},
                       {CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint{1500}},
                       {CL_DEVICE_MAX_WORK_GROUP_SIZE, max_group_size},
                       {CL_DEVICE_MAX_WORK_ITEM_SIZES, Sizes{1024, 1024, 64}},
                       {CL_DEVICE_IMAGE_SUPPORT, cl_bool{CL_TRUE}},
                       {CL_DEVICE_IMAGE2D_MAX_WIDTH, std::size_t{32768}},
                       {CL_DEVICE_IMAGE2D_MAX_HEIGHT, std::size_t{32768}},
                       {CL_DEVICE_IMAGE3D_MAX_WIDTH, std::size_t{16384}},
                       {CL_DEVICE_IMAGE3D_MAX_HEIGHT, std::size_t{16384}},
                       {CL_DEVICE_IMAGE3D_MAX_DEPTH, std::size_t{16384}},
                       {CL_DEVICE_GLOBAL_MEM_SIZE, memory},
                       {CL_DEVICE_MAX_MEM_ALLOC_SIZE, memory / 4},
                       {CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{48} << 10},
                       {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong{64} << 10},
                       {CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint{4096}},
                       {CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool{CL_FALSE}},
                       {CL_DEVICE_ADDRESS_BITS, cl_uint{64}},
                       {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_uint{1}}},
            .max_group_size = max_group_size,
            .warp_width = 32};
}

}  // namespace

Card card_named(std::string_view name) {
    if (name == "sm_90") {
        return nvidia(
            {.name = "Mock H100", .major = 9, .minor = 0, .compute_units = 132, .memory_gibibytes = 80});
    }
    if (name == "sm_75") {
        return nvidia(
            {.name = "Mock T4", .major = 7, .minor = 5, .compute_units = 40, .memory_gibibytes = 16});
    }
    throw std::invalid_argument{"There is no mock card '" + std::string{name} + "'"};
}

}  // namespace mock
