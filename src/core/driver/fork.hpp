// The child of a `fork` has none of the driver's threads, and its locks in whatever state they were. A call
// to the driver may hang there, so the library makes none.
#pragma once

namespace clkit::detail {

/// Whether this process is the child of one that had used a driver.
bool is_forked() noexcept;

[[noreturn]] void throw_forked();

inline void require_not_forked() {
    if (is_forked()) [[unlikely]] {
        throw_forked();
    }
}

/// Comes before each call that may be the process's first to a driver. @throws Error in such a child.
void before_driver_starts();

/// Retains or releases a handle. A child leaves the count alone, since the object is its parent's.
template <auto count, class Handle>
auto count_reference(Handle handle) noexcept -> decltype(count(handle)) {
    return is_forked() ? 0 : count(handle);
}

}  // namespace clkit::detail
