// Where a kernel's pointers point. OpenCL binds only whole buffers, so a slice that starts inside one takes
// the first of these that can serve: a sub-buffer, a shift in an entry kernel, or a copy.
#pragma once

#include <clkit/core/argument.hpp>

#include "core/driver/cl_api.hpp"
#include "core/driver/signature.hpp"
#include "core/launch/guard_zones.hpp"
#include "core/source/pointer_use.hpp"

#include <span>
#include <vector>

namespace clkit::detail {

/// Whether an argument is memory for a pointer that its buffer's handle cannot serve.
[[nodiscard]] bool is_inner_slice(const Parameter& parameter, const Argument& argument) noexcept;

/// A launch's checked arguments, and what can be done for them.
struct PointerJob {
    const Context& context;
    const Signature& signature;
    std::span<const Argument> arguments;
    const PointerUse& use;
    bool needs_guard_zones;

    /// Whether an entry kernel would spare a copy or a refusal.
    [[nodiscard]] bool gains_from_shifts() const;
};

class Pointers {
public:
    struct Pointer {
        cl::Memory memory;  ///< Null for a null pointer, and for an argument that is no pointer.
        cl_ulong shift = 0;
    };

    /// Enqueues the copies that the kernel will read. The caller holds the queue's mutex until copy_back().
    /// @throws ArgumentError if a copy would hide one argument's writes from another.
    Pointers(const PointerJob& job, bool has_shifts);

    [[nodiscard]] const Pointer& operator[](std::size_t index) const noexcept { return pointers_[index]; }

    /// Enqueues the copies that bring the kernel's writes back.
    void copy_back();

    /// Waits if there are guard zones. @throws Error if the kernel wrote into one.
    void check_guard_zones() const { guard_zones_.check(); }

private:
    struct Copy {
        Region copy;
        const Region* original;
        bool is_written;
    };

    void bind_in_place(std::size_t index);
    void bind_copy(std::span<const std::size_t> group);

    const PointerJob& job_;
    bool has_shifts_;
    std::vector<Pointer> pointers_;
    std::vector<Copy> copies_;
    /// Copies, and the margins around them, are in these.
    std::vector<Region> blocks_;
    GuardZones guard_zones_;
};

}  // namespace clkit::detail
