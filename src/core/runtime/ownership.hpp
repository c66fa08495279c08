// Whether work on one Context may use an object of another.
#pragma once

#include <clkit/core/context.hpp>
#include <clkit/core/error.hpp>

#include <fmt/format.h>

#include <string_view>

namespace clkit::detail {

/// Why `user` cannot use what belongs to `owner`, or null. Another queue is refused too, since nothing would
/// order the work against the object's own reads and writes.
inline const char* ownership_fault(const Context& owner, const Context& user) noexcept {
    if (owner == user) {
        return nullptr;
    }
    return owner.handle() == user.handle()
               ? "belongs to another queue: move it with on(), and order the queues with wait_for()"
               : "belongs to another Context";
}

/// For on() and from_handle(). `what` is such as "buffer".
inline void require_same_context(cl_context owner, const Context& user, std::string_view what) {
    if (owner != user.handle()) {
        throw ArgumentError{fmt::format("Cannot use a {} that belongs to another OpenCL context", what)};
    }
}

inline void require_handle(const void* handle, std::string_view what) {
    if (handle == nullptr) {
        throw ArgumentError{fmt::format("Cannot use a null {} handle", what)};
    }
}

}  // namespace clkit::detail
