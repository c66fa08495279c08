// Getting memory from the driver, and making room when it has none.
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/cl_api.hpp"
#include "core/runtime/memory_pool.hpp"

#include <cstddef>
#include <functional>

namespace clkit::detail {

/// The size of an allocation. @throws ArgumentError above the device's limit.
std::size_t allocation_bytes(const Context& context, std::size_t count, std::size_t element_size);

cl_mem_flags access_flag(Access access) noexcept;

/// `host_pointer` is as for `clCreateBuffer`.
cl::Memory create_buffer(ContextState& state, cl_mem_flags flags, std::size_t bytes, void* host_pointer);

/// An image that kernels may read and write, of at least `bytes`. Null after a failure, which `status` names.
cl::Memory allocate_image_object(ContextState& state, const cl_image_format& format,
                                 const cl_image_desc& shape, std::size_t bytes, cl_int& status);

/// New memory that the queue's pool counts as in use.
Block allocate_block(ContextState& state, const BlockSpec& spec);

/// Frees what all queues of the device keep for later, waits for the work that holds released memory, and
/// repeats `call`, which has failed for lack of memory. Returns its status.
cl_int retry_with_room(const ContextState& state, const std::function<cl_int()>& call);

/// Makes a `clEnqueue` call. Some drivers allocate a buffer only for its first command, which then fails.
template <class Call>
cl_int enqueue_with_room(const ContextState& state, const Call& call) {
    const cl_int status = call();
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE ? retry_with_room(state, call) : status;
}

}  // namespace clkit::detail
