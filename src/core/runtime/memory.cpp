#include "core/runtime/memory.hpp"

#include "core/driver/fork.hpp"
#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/runtime/allocation.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/ownership.hpp"
#include "core/runtime/upload.hpp"

#include <algorithm>
#include <utility>

namespace clkit::detail {

Access access_of(cl_mem_flags flags) noexcept {
    if ((flags & CL_MEM_READ_ONLY) != 0) {
        return Access::read_only;
    }
    return (flags & CL_MEM_WRITE_ONLY) != 0 ? Access::write_only : Access::read_write;
}

Memory::Memory(const Context& context, const BlockSpec& spec)
    : origin_{Origin::pool},
      first_queue_{state_of(context).weak_from_this()},
      options_{.access = spec.access} {
    ContextState& state = state_of(context);
    std::optional<Block> idle = state.pool.take(spec);
    block_ = idle ? std::move(*idle) : allocate_block(state, spec);
    if (idle && spec.purpose == Purpose::buffer && !state.is_idle()) {
        try {
            set_fence(state);
        } catch (const Error&) {
            state.pool.give_back(std::move(block_));
            throw;
        }
        is_replaceable_ = true;
    }
    bytes_ = block_.spec.bytes;
}

Memory::Memory(const Context& context, std::size_t bytes, const BufferOptions& options, cl_mem_flags flags,
               void* host_pointer)
    : origin_{Origin::driver},
      first_queue_{state_of(context).weak_from_this()},
      block_{create_buffer(state_of(context), access_flag(options.access) | flags, bytes, host_pointer), {}},
      bytes_{bytes},
      options_{options} {}

Memory::Memory(const Context& context, std::size_t bytes, Access access, std::size_t margin)
    : origin_{Origin::driver},
      first_queue_{state_of(context).weak_from_this()},
      with_margins_{create_buffer(state_of(context), CL_MEM_READ_WRITE, bytes + 2 * margin, nullptr)},
      bytes_{bytes},
      options_{.access = access},
      parent_{with_margins_()},
      offset_in_parent_{margin} {
    const cl_buffer_region middle{margin, bytes};
    cl_int status = CL_SUCCESS;
    block_.memory = cl::Memory{
        clCreateSubBuffer(parent_, access_flag(access), CL_BUFFER_CREATE_TYPE_REGION, &middle, &status),
        false};
    check(status, "allocate {} bytes between guard zones", bytes);
}

Memory::Memory(const Context& context, std::span<const std::byte> contents, Access access)
    : Memory{context,
             contents.size(),
             {.access = access},
             CL_MEM_COPY_HOST_PTR,
             const_cast<std::byte*>(contents.data())} {}

Memory::Memory(const Context& context, cl_mem shared)
    : origin_{Origin::application},
      block_{cl::Memory{shared, true}, {}},
      has_left_first_queue_{true},
      is_exposed_{true} {
    const cl::Memory& buffer = block_.memory;
    require_handle(shared, "buffer");
    require_same_context(query<CL_MEM_CONTEXT>(buffer)(), context, "buffer");
    if (query<CL_MEM_TYPE>(buffer) != CL_MEM_OBJECT_BUFFER) {
        throw ArgumentError{"Cannot use an image as a Buffer: use Texture::from_handle()"};
    }
    const cl_mem_flags flags = query<CL_MEM_FLAGS>(buffer);
    bytes_ = query<CL_MEM_SIZE>(buffer);
    options_ = {access_of(flags), (flags & CL_MEM_ALLOC_HOST_PTR) != 0 ? Placement::host : Placement::device};
    parent_ = query<CL_MEM_ASSOCIATED_MEMOBJECT>(buffer)();
    offset_in_parent_ = query<CL_MEM_OFFSET>(buffer);
    if (offset_in_parent_ != 0 && quirks::ignores_sub_buffer_origins(context.device())) {
        throw ArgumentError{
            "Cannot use a sub-buffer on a remote device, whose kernels would get the start of the whole "
            "buffer. Share that buffer, and take a slice()"};
    }
}

Memory::~Memory() {
    if (origin_ == Origin::application || is_forked()) {
        return;
    }
    if (const auto first = first_queue_.lock()) {
        if (origin_ == Origin::pool && is_private()) {
            first->pool.give_back(std::move(block_));
            return;
        }
        if (origin_ == Origin::pool) {
            first->pool.forget(block_);
        }
        first->backlog.add_released(bytes_);
    }
    for (const auto& other : other_queues_) {
        if (const auto queue = other.lock()) {
            queue->backlog.add_released(bytes_);
        }
    }
}

void Memory::keep_block() noexcept {
    const std::lock_guard lock{mutex_};
    is_replaceable_ = false;
}

void Memory::set_fence(ContextState& first) {
    const std::lock_guard lock{first.command_mutex};
    cl_event marker = nullptr;
    check(clEnqueueMarkerWithWaitList(first.admit_command(), 0, nullptr, &marker), "mark the queue");
    fence_ = marker;
}

cl::Event Memory::leave_first_queue() {
    // A queue that is gone has finished its work.
    const std::shared_ptr<ContextState> first = first_queue_.lock();
    if (!first) {
        return {};
    }
    const std::lock_guard commands{first->command_mutex};
    if (twin_) {
        update_from_twin(context_of(first), *this, Use::write);
    }
    has_left_first_queue_ = true;
    if (fence_() != nullptr && execution_status(fence_) == CL_COMPLETE) {
        // A status is no synchronization point, but a wait is.
        check(fence_.wait(), "wait for a queued command");
        fence_ = {};
    }
    if (const std::lock_guard lock{mutex_}; is_replaceable_) {
        // New memory is better than a wait for work that has nothing to do with this buffer.
        if (fence_() != nullptr) {
            first->pool.give_back(std::exchange(block_, allocate_block(*first, block_.spec)));
            fence_ = {};
        }
        is_replaceable_ = false;
    }
    if (fence_() != nullptr) {
        check(first->queue.flush(), "start the queued work");
    }
    return fence_;
}

void Memory::share_with(const Context& queue) {
    require_not_forked();
    ContextState& state = state_of(queue);
    const std::shared_ptr<ContextState> first = first_queue_.lock();
    if (first.get() == &state) {
        return;
    }
    if (const cl::Event fence = leave_first_queue(); fence() != nullptr) {
        state.enqueue_wait(fence, first->watch->may_be_gated());
    }
    const std::lock_guard lock{mutex_};
    std::erase_if(other_queues_,
                  [&](const auto& known) { return known.expired() || known.lock().get() == &state; });
    other_queues_.push_back(state.weak_from_this());
}

cl_mem Memory::expose() noexcept {
    if (is_exposed_ || is_forked()) {
        return block_.memory();
    }
    if (const auto first = first_queue_.lock()) {
        try {
            if (const cl::Event fence = leave_first_queue(); fence() != nullptr) {
                first->backlog.await(fence);
            }
        } catch (const Error& error) {
            first->watch->defer(error);
            has_left_first_queue_ = true;
            return handle();
        }
    }
    is_exposed_ = true;
    return handle();
}

std::vector<std::shared_ptr<ContextState>> Memory::queues() {
    std::vector<std::shared_ptr<ContextState>> all{first_queue_.lock()};
    const std::lock_guard lock{mutex_};
    for (const auto& other : other_queues_) {
        all.push_back(other.lock());
    }
    std::erase(all, nullptr);
    return all;
}

Region upload_bytes(const Context& context, std::span<const std::byte> bytes) {
    return {context, std::make_shared<Memory>(context, bytes, Access::read_only), 0, bytes.size()};
}

}  // namespace clkit::detail
