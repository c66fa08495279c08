#include "core/runtime/pixel_copier.hpp"

#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/runtime/command.hpp"
#include "core/runtime/context_capabilities.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"
#include "core/support/arithmetic.hpp"

#include <array>

namespace clkit::detail {
namespace {

// These are not launched through Kernel, because a copy comes in the middle of another launch or a transfer.
constexpr const char* pixel_copy_source = R"(
kernel void into_image(global const float4* pixels, write_only image2d_t image) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (all(at < get_image_dim(image))) {
        write_imagef(image, at, pixels[(size_t)at.y * get_image_width(image) + at.x]);
    }
}

constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void into_buffer(global float4* pixels, read_only image2d_t image) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (all(at < get_image_dim(image))) {
        pixels[(size_t)at.y * get_image_width(image) + at.x] = read_imagef(image, exact, at);
    }
})";

/// GPUs store an image in tiles, so a group covers several rows.
constexpr std::array<std::size_t, 2> pixel_group{16, 8};
/// Below this, the kernels would not repay their build.
constexpr std::size_t min_kernel_pixels = std::size_t{1} << 16;

/// A GPU's driver takes twice as long as a kernel, and a CPU's only calls `memcpy`.
bool prefers_pixel_kernel(const Context& context, const PixelCopy& copy) {
    return !capabilities(context).serial_groups && !quirks::miscounts_loaded_kernels(context.device()) &&
           context.device().limits().max_work_group_size >= pixel_group[0] * pixel_group[1] &&
           copy.width * copy.height >= min_kernel_pixels && copy.offset_bytes == 0 &&
           copy.buffer.options().access == Access::read_write;
}

cl_int copy_pixels_by_driver(cl_command_queue queue, PixelCopier::Into into, const PixelCopy& copy,
                             cl_event* event) {
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> size{copy.width, copy.height, 1};
    // PoCL 3 crashes on a copy between an image and a sub-buffer.
    cl_mem root = copy.buffer.root();
    const std::size_t offset = copy.buffer.offset_in_root() + copy.offset_bytes;
    return into == PixelCopier::Into::image
               ? clEnqueueCopyBufferToImage(queue, root, copy.image, offset, origin.data(), size.data(), 0,
                                            nullptr, event)
               : clEnqueueCopyImageToBuffer(queue, copy.image, root, origin.data(), size.data(), offset, 0,
                                            nullptr, event);
}

cl_int copy_pixels_by_kernel(cl_command_queue queue, cl_kernel kernel, const PixelCopy& copy,
                             cl_event* event) {
    const std::array arguments{copy.buffer.handle(), copy.image};
    for (cl_uint index = 0; index < arguments.size(); ++index) {
        if (const cl_int status = clSetKernelArg(kernel, index, sizeof(cl_mem), &arguments[index]);
            status != CL_SUCCESS) {
            return status;
        }
    }
    const std::array global{divide_rounding_up(copy.width, pixel_group[0]) * pixel_group[0],
                            divide_rounding_up(copy.height, pixel_group[1]) * pixel_group[1]};
    return clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, global.data(), pixel_group.data(), 0, nullptr,
                                  event);
}

}  // namespace

PixelCopier::Kernels PixelCopier::build(const Context& context) {
    constexpr std::string_view action = "build the kernels that copy an image2d_t";
    cl_int status = CL_SUCCESS;
    const cl::Program program{state_of(context).context, pixel_copy_source, false, &status};
    check(status, "{}", action);
    cl_device_id device = context.device().handle();
    check(clBuildProgram(program(), 1, &device, "", nullptr, nullptr), "{}", action);
    const auto create = [&](const char* name) {
        cl::Kernel kernel{program, name, &status};
        check(status, "{}", action);
        return kernel;
    };
    return {program, create("into_image"), create("into_buffer")};
}

void PixelCopier::enqueue(const Context& context, Into into, const PixelCopy& copy) {
    cl_kernel kernel = nullptr;
    if (prefers_pixel_kernel(context, copy)) {
        if (!kernels_) {
            kernels_ = build(context);
        }
        kernel = into == Into::image ? kernels_->into_image() : kernels_->into_buffer();
    }
    enqueue_copy(context, "copy", copy.width * copy.height * sizeof(cl_float4),
                 [&](cl_command_queue queue, cl_event* event) {
                     // The kernel's own limit on its groups may be below the device's.
                     const cl_int status = kernel != nullptr
                                               ? copy_pixels_by_kernel(queue, kernel, copy, event)
                                               : CL_INVALID_WORK_GROUP_SIZE;
                     return status != CL_INVALID_WORK_GROUP_SIZE
                                ? status
                                : copy_pixels_by_driver(queue, into, copy, event);
                 });
}

}  // namespace clkit::detail
