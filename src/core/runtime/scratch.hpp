// Device memory that built-in algorithms borrow, and that a context keeps between calls.
#pragma once

#include <clkit/core/buffer_view.hpp>

#include "core/support/internals.hpp"

#include <cstddef>

namespace clkit::detail {

Region borrow_scratch(const Context& context, std::size_t count, std::size_t element_size);

/// `count` elements with unspecified contents, at the start of a buffer. Nobody else gets them while the view
/// or a copy of it lives. Drop it once the work is enqueued: the in-order queue keeps the next borrower
/// behind that.
template <class T>
BufferView<T> scratch(const Context& context, std::size_t count) {
    return Internals::make<BufferView<T>>(borrow_scratch(context, count, sizeof(T)));
}

constexpr std::size_t barrier_workspace_bytes = std::size_t{16} << 10;

/// Gives a fresh barrier workspace to a context whose groups may wait for each other.
void add_barrier_workspace(const Context& context);

/// Memory for a barrier across the groups of one launch. Unlike scratch memory it needs no launch to prepare
/// it: its first word starts as 0, and each launch leaves it so.
BufferView<std::byte> barrier_workspace(const Context& context);

}  // namespace clkit::detail
