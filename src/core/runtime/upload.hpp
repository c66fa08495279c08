// Small tables for built-in kernels.
#pragma once

#include <clkit/core/buffer_view.hpp>

#include "core/support/internals.hpp"

#include <cstddef>
#include <span>

namespace clkit::detail {

Region upload_bytes(const Context& context, std::span<const std::byte> bytes);

/// A new buffer with a copy of `elements`, which must not be empty. Unlike Buffer::write(), this does not
/// wait for the queued work.
template <class T>
BufferView<const T> upload(const Context& context, std::span<const T> elements) {
    return Internals::make<BufferView<const T>>(upload_bytes(context, std::as_bytes(elements)));
}

}  // namespace clkit::detail
