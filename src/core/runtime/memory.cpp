#include "core/runtime/memory.hpp"

#include "core/driver/status.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/ownership.hpp"
#include "core/runtime/upload.hpp"
#include "core/support/huge_pages.hpp"

#include <algorithm>
#include <cstdint>

namespace clkit::detail {
namespace {

cl_mem_flags access_flag(Access access) {
    switch (access) {
        case Access::read_only: return CL_MEM_READ_ONLY;
        case Access::write_only: return CL_MEM_WRITE_ONLY;
        default: return CL_MEM_READ_WRITE;
    }
}

/// Null where the driver should allocate the buffer itself. CPU drivers would take small pages.
HugePages pages_for(const Context& context, std::size_t bytes) {
    return capabilities(context).serial_groups ? allocate_huge_pages(bytes) : nullptr;
}

void CL_CALLBACK free_pages(cl_mem /*buffer*/, void* pages) {
    FreePages{}(pages);
}

/// Frees `pages` once the driver has destroyed `buffer`.
void hand_over(HugePages pages, cl_mem buffer) {
    check(clSetMemObjectDestructorCallback(buffer, free_pages, pages.get()), "tie memory to a buffer");
    static_cast<void>(pages.release());  // NOLINT(bugprone-unused-return-value)
}

}  // namespace

Access access_of(cl_mem_flags flags) noexcept {
    if ((flags & CL_MEM_READ_ONLY) != 0) {
        return Access::read_only;
    }
    return (flags & CL_MEM_WRITE_ONLY) != 0 ? Access::write_only : Access::read_write;
}

Memory::Memory(const Context& context, std::size_t bytes, const BufferOptions& options, void* host_memory)
    : bytes_{bytes}, options_{options}, host_memory_{host_memory} {
    cl_mem_flags flags = access_flag(options.access);
    if (host_memory != nullptr) {
        // CPU drivers use the memory as it is, and crash on a vector load that is not aligned.
        const std::size_t alignment = context.device().limits().slice_alignment_bytes;
        const bool aligned = reinterpret_cast<std::uintptr_t>(host_memory) % alignment == 0;
        flags |= aligned ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
        add_user(context);
    } else if (options.placement == Placement::host) {
        flags |= CL_MEM_ALLOC_HOST_PTR;
    } else if (HugePages pages = pages_for(context, bytes)) {
        create(context, flags | CL_MEM_USE_HOST_PTR, pages.get());
        hand_over(std::move(pages), buffer_());
        return;
    }
    create(context, flags, host_memory);
}

Memory::Memory(const Context& context, std::span<const std::byte> contents, Access access)
    : bytes_{contents.size()}, options_{.access = access} {
    create(context, access_flag(access) | CL_MEM_COPY_HOST_PTR, const_cast<std::byte*>(contents.data()));
}

Memory::Memory(const Context& context, cl_mem shared) : buffer_{shared, true} {
    require_handle(shared, "buffer");
    require_same_context(query<CL_MEM_CONTEXT>(buffer_)(), context, "buffer");
    if (query<CL_MEM_TYPE>(buffer_) != CL_MEM_OBJECT_BUFFER) {
        throw ArgumentError{"Cannot use an image as a Buffer: use Texture::from_handle()"};
    }
    const cl_mem_flags flags = query<CL_MEM_FLAGS>(buffer_);
    bytes_ = query<CL_MEM_SIZE>(buffer_);
    options_ = {access_of(flags), (flags & CL_MEM_ALLOC_HOST_PTR) != 0 ? Placement::host : Placement::device};
    parent_ = query<CL_MEM_ASSOCIATED_MEMOBJECT>(buffer_)();
    offset_in_parent_ = query<CL_MEM_OFFSET>(buffer_);
}

void Memory::add_user(const Context& queue) {
    const std::lock_guard lock{users_mutex_};
    if (host_memory_ != nullptr && std::ranges::find(users_, queue) == users_.end()) {
        users_.push_back(queue);
    }
}

void Memory::create(const Context& context, cl_mem_flags flags, void* host_pointer) {
    cl_int status = CL_SUCCESS;
    buffer_ = cl::Buffer{state_of(context).context, flags, bytes_, host_pointer, &status};
    check(status, "allocate {} bytes on {}", bytes_, context.device().name());
}

Memory::~Memory() {
    // Reading a buffer into its own host memory is allowed once no other command uses it.
    for (const Context& user : users_) {
        state_of(user).watch->defer(state_of(user).finish(), "finish the work on a wrapped buffer");
    }
    if (!users_.empty()) {
        const ContextState& owner = state_of(users_.front());
        owner.watch->defer(owner.queue.enqueueReadBuffer(buffer_, CL_TRUE, 0, bytes_, host_memory_),
                           "bring the memory of a wrapped buffer up to date");
    }
}

Region upload_bytes(const Context& context, std::span<const std::byte> bytes) {
    return {context, std::make_shared<Memory>(context, bytes, Access::read_only), 0, bytes.size()};
}

}  // namespace clkit::detail
