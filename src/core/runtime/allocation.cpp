#include "core/runtime/allocation.hpp"

#include "core/driver/fork.hpp"
#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/live_queues.hpp"
#include "core/support/address_space.hpp"
#include "core/support/host_pages.hpp"

#include <chrono>
#include <limits>
#include <thread>

namespace clkit::detail {
namespace {

/// A driver that works in the process aborts when its own allocations fail, so it is left this much.
constexpr std::size_t driver_reserve_bytes = std::size_t{32} << 20;
/// It maps the code that it compiles, so no room in the heap can stand in for this part.
constexpr std::size_t driver_code_bytes = std::size_t{4} << 20;
/// Below this, the question would cost more than the allocation.
constexpr std::size_t min_bytes_for_reserve = std::size_t{64} << 10;

/// A driver's threads may free a command's memory a moment after its event has ended.
constexpr int late_retries = 3;
constexpr std::chrono::milliseconds late_retry_delay{10};

bool is_out_of_memory(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || is_exhaustion(status);
}

/// `create` allocates `bytes`, and returns the driver's status.
cl_int create_with_room(const ContextState& state, std::size_t bytes, const std::function<cl_int()>& create) {
    require_not_forked();
    const bool needs_reserve = bytes >= min_bytes_for_reserve && quirks::works_in_the_process(state.device);
    const auto attempt = [&](bool asks_heap) {
        if (!needs_reserve) {
            return create();
        }
        // A heap may grow by far more than the block.
        const HeldRange for_code{driver_code_bytes};
        const bool has_room = can_map(bytes + driver_reserve_bytes) ||
                              (asks_heap && heap_has_room(bytes, driver_reserve_bytes));
        return has_room ? create() : CL_OUT_OF_HOST_MEMORY;
    };
    // The heap is asked only after the wait for queued work, since the question could starve the driver's
    // threads.
    const cl_int status = attempt(false);
    return is_out_of_memory(status) ? retry_with_room(state, [&] { return attempt(true); }) : status;
}

/// A queue that another thread is adding to keeps its twins, since that thread may be waiting for this one.
void release_twins(const std::shared_ptr<ContextState>& queue) {
    if (const std::unique_lock lock{queue->command_mutex, std::try_to_lock}) {
        queue->twins.release(context_of(queue));
    }
}

cl_mem_flags eager_flag(const Device& device) {
    return quirks::aborts_on_late_allocation(device) ? CL_MEM_ALLOC_HOST_PTR : 0;
}

void CL_CALLBACK free_pages(cl_mem /*buffer*/, void* pages) {
    delete static_cast<HostPages*>(pages);
}

/// A CPU's driver would take its memory from the heap.
cl::Memory create_device_buffer(ContextState& state, Access access, std::size_t bytes) {
    cl::Memory buffer;
    HostPages pages;
    const cl_int status = create_with_room(state, bytes, [&] {
        pages = state.capabilities.serial_groups && !state.device.is_remote() ? allocate_host_pages(bytes)
                                                                              : nullptr;
        const cl_mem_flags placement = pages ? CL_MEM_USE_HOST_PTR : eager_flag(state.device);
        cl_int result = CL_SUCCESS;
        buffer =
            clCreateBuffer(state.context(), access_flag(access) | placement, bytes, pages.get(), &result);
        if (result != CL_SUCCESS) {
            pages.reset();
        }
        return result;
    });
    check(status, "allocate {} bytes on {}", bytes, state.device.name());
    if (pages) {
        auto owner = std::make_unique<HostPages>(std::move(pages));
        check(clSetMemObjectDestructorCallback(buffer(), free_pages, owner.get()), "tie memory to a buffer");
        static_cast<void>(owner.release());  // NOLINT(bugprone-unused-return-value)
    }
    return buffer;
}

cl::Memory create_pixel_image(ContextState& state, std::size_t width, std::size_t bytes) {
    cl_image_desc shape{};
    shape.image_type = CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = width;
    shape.image_height = bytes / sizeof(cl_float4) / width;
    cl_int status = CL_SUCCESS;
    cl::Memory image = allocate_image_object(state, {CL_RGBA, CL_FLOAT}, shape, bytes, status);
    check(status, "allocate an image2d_t of {}x{}", width, shape.image_height);
    return image;
}

}  // namespace

std::size_t allocation_bytes(const Context& context, std::size_t count, std::size_t element_size) {
    require_not_forked();
    const Device& device = context.device();
    const bool overflows = count > std::numeric_limits<std::size_t>::max() / element_size;
    if (overflows || count * element_size > device.limits().max_allocation_bytes) {
        throw ArgumentError{
            fmt::format("Cannot allocate {} elements of {} bytes: {}the largest allocation on {} is {} bytes",
                        count, element_size, overflows ? "their size overflows, and " : "", device.name(),
                        device.limits().max_allocation_bytes)};
    }
    return count * element_size;
}

cl_mem_flags access_flag(Access access) noexcept {
    switch (access) {
        case Access::read_only: return CL_MEM_READ_ONLY;
        case Access::write_only: return CL_MEM_WRITE_ONLY;
        default: return CL_MEM_READ_WRITE;
    }
}

cl::Memory create_buffer(ContextState& state, cl_mem_flags flags, std::size_t bytes, void* host_pointer) {
    cl::Memory buffer;
    const std::size_t new_bytes = (flags & CL_MEM_USE_HOST_PTR) != 0 ? 0 : bytes;
    const cl_int status = create_with_room(state, new_bytes, [&] {
        cl_int result = CL_SUCCESS;
        buffer = clCreateBuffer(state.context(), flags, bytes, host_pointer, &result);
        return result;
    });
    check(status, "allocate {} bytes on {}", bytes, state.device.name());
    return buffer;
}

cl::Memory allocate_image_object(ContextState& state, const cl_image_format& format,
                                 const cl_image_desc& shape, std::size_t bytes, cl_int& status) {
    cl::Memory image;
    status = create_with_room(state, bytes, [&] {
        cl_int result = CL_SUCCESS;
        image = clCreateImage(state.context(), CL_MEM_READ_WRITE | eager_flag(state.device), &format, &shape,
                              nullptr, &result);
        return result;
    });
    return image;
}

Block allocate_block(ContextState& state, const BlockSpec& spec) {
    Block block{spec.purpose == Purpose::image ? create_pixel_image(state, spec.image_width, spec.bytes)
                                               : create_device_buffer(state, spec.access, spec.bytes),
                spec};
    state.pool.add_new(block);
    return block;
}

cl_int retry_with_room(const ContextState& state, const std::function<cl_int()>& call) {
    bool has_waited = false;
    for (const auto& queue : live_queues()) {
        if (queue->device == state.device) {
            release_twins(queue);
            queue->pool.clear();
            has_waited |= queue->backlog.drain();
        }
    }
    cl_int status = call();
    for (int retry = 0; has_waited && retry < late_retries && is_out_of_memory(status); ++retry) {
        std::this_thread::sleep_for(late_retry_delay);
        status = call();
    }
    return status;
}

}  // namespace clkit::detail
