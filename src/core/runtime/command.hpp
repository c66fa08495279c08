// Enqueueing copies and transfers, so that each is checked and appears in the trace.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/detail/region.hpp>

#include <cstddef>
#include <functional>
#include <string_view>

namespace clkit::detail {

/// Makes one `clEnqueue` call with this queue and event pointer, and returns its status. It runs under the
/// queue's command mutex, and so is the place for Region::handle().
using Enqueue = std::function<cl_int(cl_command_queue, cl_event*)>;

/// `action` is a literal verb, such as "copy", for errors and the trace.
void enqueue_copy(const Context& context, std::string_view action, std::size_t bytes, const Enqueue& enqueue);

/// The same for a command that uses host memory. It is started, so that it runs while the host does something
/// else.
Transfer enqueue_transfer(const Context& context, std::string_view action, std::size_t bytes,
                          const Enqueue& enqueue);

/// The driver's copy between two regions of one size and one queue.
void enqueue_buffer_copy(const Region& source, const Region& destination);

}  // namespace clkit::detail
