#include <clkit/detail/region.hpp>

#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/runtime/allocation.hpp"
#include "core/runtime/command.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/guard_margin.hpp"
#include "core/runtime/memory.hpp"
#include "core/runtime/ownership.hpp"

#include <fmt/format.h>

namespace clkit::detail {
namespace {

/// Comes before each use by the host.
void admit_host(const Region& region, Use use, std::string_view action) {
    if (region.memory->blocked_by_mapping(use)) {
        throw ArgumentError{
            fmt::format("Cannot {} a buffer while it is mapped: destroy its Mapping first", action)};
    }
    if (const Loan* loan = region.memory->loan(); loan != nullptr && loan->is_const() && use == Use::write) {
        throw ArgumentError{fmt::format(
            "Cannot {} a buffer that wraps const memory: use read_only() to look at it, or change a clone()",
            action)};
    }
}

void check_transfer(const Region& region, std::size_t count, std::size_t element_size, Use use) {
    const std::string_view action = use == Use::read ? "read" : "write";
    const std::size_t size = region.bytes / element_size;
    if (count != size) {
        throw ArgumentError{fmt::format(
            "Cannot {} {} elements: the buffer has {}{}", action, count, size,
            count > size ? ", so that would reach past its end" : "; use slice() to transfer a part")};
    }
    if (size != 0) {
        admit_host(region, use, action);
    }
}

cl_map_flags map_flags(MapMode mode) {
    switch (mode) {
        case MapMode::read: return CL_MAP_READ;
        case MapMode::overwrite: return CL_MAP_WRITE_INVALIDATE_REGION;
        default: return CL_MAP_READ | CL_MAP_WRITE;
    }
}

bool is_pinned(const Region& region) {
    return region.memory->options().placement == Placement::host;
}

void unmap(const Region& region, void* mapped, Use use) noexcept {
    if (is_forked()) {
        return;
    }
    if (is_pinned(region)) {
        state_of(region.context).pinned->remove(mapped);
    }
    try {
        enqueue_copy(region.context, "unmap", region.bytes, [&](cl_command_queue queue, cl_event* event) {
            return clEnqueueUnmapMemObject(queue, region.memory->handle(), mapped, 0, nullptr, event);
        });
    } catch (const Error& error) {
        state_of(region.context).watch->defer(error);
    }
    region.memory->remove_mapping(use);
}

std::shared_ptr<void> own_mapping(const Region& region, void* contents, Use use) {
    region.memory->add_mapping(use);
    if (is_pinned(region)) {
        state_of(region.context).pinned->add(contents, region.bytes);
    }
    return {contents, [region, use](void* mapped) { unmap(region, mapped, use); }};
}

std::shared_ptr<Memory> unspecified_memory(const Context& context, std::size_t bytes,
                                           const BufferOptions& options) {
    if (context.options().check && options.placement != Placement::host &&
        !quirks::ignores_sub_buffer_origins(context.device())) {
        const std::size_t margin = guard_margin(context.device(), bytes);
        if (bytes + 2 * margin <= context.device().limits().max_allocation_bytes) {
            return std::make_shared<Memory>(context, bytes, options.access, margin);
        }
    }
    // Page-locked memory is too dear to the system to be kept idle.
    return options.placement == Placement::host
               ? std::make_shared<Memory>(context, bytes, options, CL_MEM_ALLOC_HOST_PTR, nullptr)
               : std::make_shared<Memory>(context, BlockSpec{Purpose::buffer, bytes, options.access});
}

}  // namespace

Region Region::allocate(const Context& context, std::size_t count, std::size_t element_size,
                        const BufferOptions& options) {
    if (count == 0) {
        return {context, nullptr, 0, 0};
    }
    const std::size_t bytes = allocation_bytes(context, count, element_size);
    // Every buffer with unspecified contents, new or reused, starts here.
    Region region{context, unspecified_memory(context, bytes, options), 0, bytes};
    if (context.options().check) {
        // NaN in every floating-point type, and -1 in every integer.
        static constexpr cl_uchar all_ones = 0xFF;
        enqueue_copy(context, "fill", bytes, [&](cl_command_queue queue, cl_event* event) {
            return clEnqueueFillBuffer(queue, region.handle(Use::write), &all_ones, 1, 0, bytes, 0, nullptr,
                                       event);
        });
        region.memory->set_fence(state_of(context));
    }
    return region;
}

Region Region::wrap(const Context& context, const void* host_memory, std::size_t count,
                    std::size_t element_size, Access access, bool is_const) {
    if (is_const && access != Access::read_only) {
        throw ArgumentError{
            "Cannot wrap const memory in a buffer that kernels may write: use Access::read_only"};
    }
    if (count == 0) {
        return {context, nullptr, 0, 0};
    }
    const std::size_t bytes = allocation_bytes(context, count, element_size);
    return {context, lend(context, {static_cast<const std::byte*>(host_memory), bytes}, access, is_const), 0,
            bytes};
}

Region Region::from_handle(const Context& context, cl_mem buffer, std::size_t element_size) {
    require_not_forked();
    const auto shared = std::make_shared<Memory>(context, buffer);
    return Region{context, shared, 0, shared->bytes()}.reinterpreted(element_size);
}

Region Region::on(const Context& queue) const {
    require_same_context(context.handle(), queue, "buffer");
    if (memory) {
        memory->share_with(queue);
    }
    return {queue, memory, offset, bytes};
}

Region Region::clone() const {
    if (bytes == 0) {
        return {context, nullptr, 0, 0};
    }
    admit_host(*this, Use::read, "clone");
    Region copy = allocate(context, bytes, 1, memory->options());
    enqueue_buffer_copy(*this, copy);
    return copy;
}

Region Region::slice(std::size_t first, std::size_t count, std::size_t element_size) const {
    const std::size_t size = bytes / element_size;
    if (first > size || count > size - first) {
        throw ArgumentError{
            fmt::format("A slice of {} elements at offset {} reaches past the end of a buffer of {} elements",
                        count, first, size)};
    }
    return {context, memory, offset + first * element_size, count * element_size};
}

Region Region::reinterpreted(std::size_t element_size) const {
    if (offset % element_size != 0 || bytes % element_size != 0) {
        throw ArgumentError{
            fmt::format("Cannot view {} bytes at byte offset {} as elements of {} bytes: both must be "
                        "multiples of that size",
                        bytes, offset, element_size)};
    }
    return *this;
}

void Region::read(void* destination, std::size_t count, std::size_t element_size) const {
    if (Staging::pays_for(*this, destination)) {
        check_transfer(*this, count, element_size, Use::read);
        state_of(context).staging.read(*this, static_cast<std::byte*>(destination));
    } else {
        read_async(destination, count, element_size).wait();
    }
    data_faults(context).throw_reported(context);
}

void Region::write(const void* source, std::size_t count, std::size_t element_size) const {
    if (Staging::pays_for(*this, source)) {
        check_transfer(*this, count, element_size, Use::write);
        state_of(context).staging.write(*this, static_cast<const std::byte*>(source));
    } else {
        write_async(source, count, element_size).wait();
    }
}

Transfer Region::read_async(void* destination, std::size_t count, std::size_t element_size) const {
    check_transfer(*this, count, element_size, Use::read);
    if (bytes == 0) {
        return {};
    }
    return enqueue_transfer(context, "read", bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueReadBuffer(queue, handle(Use::read), CL_FALSE, offset, bytes, destination, 0, nullptr,
                                   event);
    });
}

Transfer Region::write_async(const void* source, std::size_t count, std::size_t element_size) const {
    check_transfer(*this, count, element_size, Use::write);
    if (bytes == 0) {
        return {};
    }
    return enqueue_transfer(context, "write", bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueWriteBuffer(queue, handle(Use::write), CL_FALSE, offset, bytes, source, 0, nullptr,
                                    event);
    });
}

std::shared_ptr<void> Region::map(MapMode mode) const {
    if (bytes == 0) {
        return nullptr;
    }
    const Use use = mode == MapMode::read ? Use::read : Use::write;
    admit_host(*this, use, "map");
    void* contents = nullptr;
    Transfer transfer;
    try {
        transfer = enqueue_transfer(context, "map", bytes, [&](cl_command_queue queue, cl_event* event) {
            cl_int status = CL_SUCCESS;
            contents = clEnqueueMapBuffer(queue, handle(use), CL_FALSE, map_flags(mode), offset, bytes, 0,
                                          nullptr, event, &status);
            return status;
        });
    } catch (...) {
        // If only a later call failed, the driver would keep the mapping, and with it the buffer, for ever.
        if (contents != nullptr) {
            own_mapping(*this, contents, use).reset();
        }
        throw;
    }
    std::shared_ptr<void> mapping = own_mapping(*this, contents, use);
    transfer.wait();
    data_faults(context).throw_reported(context);
    return mapping;
}

Access Region::access() const noexcept {
    return memory ? memory->options().access : Access::read_write;
}

cl_mem Region::expose() const noexcept {
    return memory ? memory->expose() : nullptr;
}

cl_mem Region::handle(Use use) const {
    if (!memory) {
        return nullptr;
    }
    memory->prepare(context, use);
    return memory->handle();
}

}  // namespace clkit::detail
