#include <clkit/detail/region.hpp>

#include "core/driver/status.hpp"
#include "core/runtime/command.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"
#include "core/runtime/ownership.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace clkit::detail {
namespace {

void require_unmapped(const Region& region, Use use, std::string_view action) {
    if (region.memory->blocked_by_mapping(use)) {
        throw ArgumentError{
            fmt::format("Cannot {} a buffer while it is mapped: destroy its Mapping first", action)};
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
        require_unmapped(region, use, action);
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
    if (is_pinned(region)) {
        state_of(region.context).pinned->remove(mapped);
    }
    try {
        enqueue_copy(region.context, "unmap", region.bytes, [&](cl_command_queue queue, cl_event* event) {
            return clEnqueueUnmapMemObject(queue, region.handle(), mapped, 0, nullptr, event);
        });
    } catch (const Error& error) {
        state_of(region.context).watch->defer(error);
    }
    region.memory->remove_mapping(use);
}

}  // namespace

Region Region::allocate(const Context& context, std::size_t count, std::size_t element_size,
                        const BufferOptions& options, void* host_memory) {
    if (count == 0) {
        return {context, nullptr, 0, 0};
    }
    const Device& device = context.device();
    const bool overflows = count > std::numeric_limits<std::size_t>::max() / element_size;
    if (overflows || count * element_size > device.limits().max_allocation_bytes) {
        throw ArgumentError{
            fmt::format("Cannot allocate {} elements of {} bytes: {}the largest allocation on {} is {} bytes",
                        count, element_size, overflows ? "their size overflows, and " : "", device.name(),
                        device.limits().max_allocation_bytes)};
    }
    const std::size_t bytes = count * element_size;
    return {context, std::make_shared<Memory>(context, bytes, options, host_memory), 0, bytes};
}

Region Region::from_handle(const Context& context, cl_mem buffer, std::size_t element_size) {
    const auto shared = std::make_shared<Memory>(context, buffer);
    return Region{context, shared, 0, shared->bytes()}.reinterpreted(element_size);
}

Region Region::on(const Context& queue) const {
    require_same_context(context.handle(), queue, "buffer");
    if (memory) {
        memory->add_user(queue);
    }
    return {queue, memory, offset, bytes};
}

Region Region::clone() const {
    if (bytes == 0) {
        return {context, nullptr, 0, 0};
    }
    require_unmapped(*this, Use::read, "clone");
    Region copy = allocate(context, bytes, 1, memory->options());
    enqueue_buffer_copy(context, handle(), offset, copy.handle(), 0, bytes);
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
        return clEnqueueReadBuffer(queue, handle(), CL_FALSE, offset, bytes, destination, 0, nullptr, event);
    });
}

Transfer Region::write_async(const void* source, std::size_t count, std::size_t element_size) const {
    check_transfer(*this, count, element_size, Use::write);
    if (bytes == 0) {
        return {};
    }
    return enqueue_transfer(context, "write", bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueWriteBuffer(queue, handle(), CL_FALSE, offset, bytes, source, 0, nullptr, event);
    });
}

std::shared_ptr<void> Region::map(MapMode mode) const {
    if (bytes == 0) {
        return nullptr;
    }
    const Use use = mode == MapMode::read ? Use::read : Use::write;
    require_unmapped(*this, use, "map");
    void* contents = nullptr;
    enqueue_copy(context, "map", bytes, [&](cl_command_queue queue, cl_event* event) {
        cl_int status = CL_SUCCESS;
        contents = clEnqueueMapBuffer(queue, handle(), CL_TRUE, map_flags(mode), offset, bytes, 0, nullptr,
                                      event, &status);
        return status;
    });
    memory->add_mapping(use);
    if (is_pinned(*this)) {
        state_of(context).pinned->add(contents, bytes);
    }
    std::shared_ptr<void> mapping{contents,
                                  [region = *this, use](void* mapped) { unmap(region, mapped, use); }};
    state_of(context).watch->throw_failure();
    return mapping;
}

Access Region::access() const noexcept {
    return memory ? memory->options().access : Access::read_write;
}

cl_mem Region::handle() const noexcept {
    return memory ? memory->handle() : nullptr;
}

}  // namespace clkit::detail
