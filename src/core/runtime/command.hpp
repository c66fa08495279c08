// Enqueueing copies and transfers, so that each is checked and appears in the trace.
#pragma once

#include <clkit/core/context.hpp>

#include <cstddef>
#include <functional>
#include <string_view>

namespace clkit::detail {

/// Makes one `clEnqueue` call with this queue and event pointer, and returns its status.
using Enqueue = std::function<cl_int(cl_command_queue, cl_event*)>;

/// `action` is a literal verb, such as "copy", for errors and the trace.
void enqueue_copy(const Context& context, std::string_view action, std::size_t bytes, const Enqueue& enqueue);

/// The same for a command that uses host memory. It is started, so that it runs while the host does something
/// else.
Transfer enqueue_transfer(const Context& context, std::string_view action, std::size_t bytes,
                          const Enqueue& enqueue);

/// The driver's copy between two buffers.
void enqueue_buffer_copy(const Context& context, cl_mem source, std::size_t source_offset, cl_mem destination,
                         std::size_t destination_offset, std::size_t bytes);

}  // namespace clkit::detail
