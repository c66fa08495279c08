#include "shim/pretence.hpp"

#include "core/driver/device_facts.hpp"
#include "shim/ledger.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

namespace test::shim::pretended {
namespace {

using enum Pretence::Kind;

bool is_small() {
    return ledger::pretence() == small_device;
}

template <class T>
void overwrite(void* value, T pretended) {
    std::memcpy(value, &pretended, sizeof pretended);
}

void lower_group_size(void* value, std::size_t limit) {
    overwrite(value, std::min(*static_cast<const std::size_t*>(value), limit));
}

void hide_extension(void* extensions, std::string_view name) {
    if (char* found = std::strstr(static_cast<char*>(extensions), name.data())) {
        std::fill_n(found, name.size(), ' ');
    }
}

void make_plain(cl_device_info property, void* value) {
    if (property == CL_DEVICE_EXTENSIONS) {
        hide_extension(value, "cl_nv_device_attribute_query");
    } else if (property == CL_DEVICE_HOST_UNIFIED_MEMORY) {
        overwrite<cl_bool>(value, CL_FALSE);
    }
}

/// The limit on each side of a group stays, since real devices report more there than for a whole group.
void make_small(cl_device_info property, void* value) {
    switch (property) {
        case CL_DEVICE_MAX_WORK_GROUP_SIZE: return lower_group_size(value, Pretence::small_group_size);
        case CL_DEVICE_LOCAL_MEM_SIZE: return overwrite(value, Pretence::small_local_bytes);
        case CL_DEVICE_EXTENSIONS: return hide_extension(value, "cl_khr_fp64");
        case CL_DEVICE_DOUBLE_FP_CONFIG: return overwrite<cl_device_fp_config>(value, 0);
        case CL_DEVICE_IMAGE_SUPPORT: return overwrite<cl_bool>(value, CL_FALSE);
        case CL_DEVICE_IMAGE2D_MAX_WIDTH:
        case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return overwrite<std::size_t>(value, 0);
        default: return;
    }
}

void make_gpu(cl_uint vendor_id, cl_device_info property, void* value) {
    make_plain(property, value);
    if (property == CL_DEVICE_TYPE) {
        overwrite<cl_device_type>(value, CL_DEVICE_TYPE_GPU);
    } else if (property == CL_DEVICE_VENDOR_ID) {
        overwrite(value, vendor_id);
    }
}

std::string without_doubles() {
    std::string source = "#undef cl_khr_fp64\n#undef __opencl_c_fp64\n";
    for (const char* width : {"", "2", "3", "4", "8", "16"}) {
        source.append("#define double").append(width).append(" this_device_has_no_doubles\n");
    }
    return source;
}

std::nullptr_t refuse_images(cl_int* status) {
    *status = CL_INVALID_OPERATION;
    return nullptr;
}

std::size_t group_limit(cl_kernel kernel) {
    if (ledger::pretence() != low_kernel_limits) {
        return is_small() ? Pretence::small_group_size : SIZE_MAX;
    }
    std::size_t name_bytes = 0;
    LOADER(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, 0, nullptr, &name_bytes);
    return name_bytes % 2 == 0 ? 32 : 16;
}

/// With the arguments that are bound.
cl_ulong local_bytes(cl_kernel kernel) {
    cl_ulong bytes = 0;
    LOADER(clGetKernelWorkGroupInfo)
    (kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    return bytes;
}

}  // namespace

cl_int get_device_info(cl_device_id device, cl_device_info property, std::size_t room, void* value,
                       std::size_t* size) {
    const cl_int status = LOADER(clGetDeviceInfo)(device, property, room, value, size);
    const Pretence::Kind kind = status == CL_SUCCESS && value != nullptr ? ledger::pretence() : none;
    if (kind == plain_device || kind == small_device || kind == low_kernel_limits || kind == amd_device) {
        make_plain(property, value);
    }
    if (kind == small_device) {
        make_small(property, value);
    }
    if (kind == amd_device && (property == CL_DEVICE_VENDOR_ID || property == CL_DEVICE_MAX_COMPUTE_UNITS)) {
        overwrite<cl_uint>(value, property == CL_DEVICE_VENDOR_ID ? 0x1002 : 1);
    }
    if (kind == amd_gpu || kind == intel_gpu || kind == arm_gpu) {
        using namespace clkit::detail;
        make_gpu(kind == amd_gpu     ? amd_vendor_id
                 : kind == intel_gpu ? intel_vendor_id
                                     : arm_vendor_id,
                 property, value);
    }
    if (kind == small_allocations && property == CL_DEVICE_MAX_MEM_ALLOC_SIZE) {
        overwrite(value, Pretence::small_allocation_bytes);
    }
    if (kind == huge_device && property == CL_DEVICE_MAX_MEM_ALLOC_SIZE) {
        overwrite(value, Pretence::huge_allocation_bytes);
    }
    return status;
}

cl_int get_kernel_work_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info property,
                                  std::size_t room, void* value, std::size_t* size) {
    const cl_int status = LOADER(clGetKernelWorkGroupInfo)(kernel, device, property, room, value, size);
    if (status == CL_SUCCESS && value != nullptr && property == CL_KERNEL_WORK_GROUP_SIZE) {
        lower_group_size(value, group_limit(kernel));
    }
    return status;
}

cl_program create_program_with_source(cl_context context, cl_uint count, const char** texts,
                                      const std::size_t* lengths, cl_int* status) {
    if (!is_small()) {
        return LOADER(clCreateProgramWithSource)(context, count, texts, lengths, status);
    }
    std::string source = without_doubles();
    for (cl_uint index = 0; index < count; ++index) {
        const bool has_length = lengths != nullptr && lengths[index] != 0;
        source.append(texts[index], has_length ? lengths[index] : std::strlen(texts[index]));
    }
    const char* text = source.c_str();
    return LOADER(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host, cl_int* status) {
    return LOADER(clCreateBuffer)(context, flags, ledger::pretence() == huge_device ? 1 : bytes, host,
                                  status);
}

cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                    const cl_image_desc* shape, void* host, cl_int* status) {
    return is_small() ? refuse_images(status)
                      : LOADER(clCreateImage)(context, flags, format, shape, host, status);
}

cl_sampler create_sampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                          cl_filter_mode filtering, cl_int* status) {
    return is_small() ? refuse_images(status)
                      : LOADER(clCreateSampler)(context, normalized, addressing, filtering, status);
}

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                      const std::size_t* global, const std::size_t* local, cl_uint count,
                      const cl_event* waits, cl_event* event) {
    Launch launch{kernel};
    std::copy_n(global, dimensions, launch.global.begin());
    std::copy_n(offset, offset != nullptr ? dimensions : 0, launch.offset.begin());
    std::copy_n(local, local != nullptr ? dimensions : 0, launch.local.begin());
    if (launch.local[0] * launch.local[1] * launch.local[2] > group_limit(kernel)) {
        return CL_INVALID_WORK_GROUP_SIZE;
    }
    if (is_small() && local_bytes(kernel) > Pretence::small_local_bytes) {
        return CL_OUT_OF_RESOURCES;
    }
    if (!ledger::show_launch(launch)) {
        return LOADER(clEnqueueMarkerWithWaitList)(queue, count, waits, event);
    }
    return LOADER(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count, waits,
                                          event);
}

}  // namespace test::shim::pretended
