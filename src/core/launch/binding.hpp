// Checking a launch's arguments as a whole, and giving them to the driver.
#pragma once

#include <clkit/core/argument.hpp>

#include "core/driver/signature.hpp"
#include "core/launch/driver_kernel.hpp"

#include <cstddef>
#include <span>

namespace clkit::detail {

/// A kernel of this signature, or its entry kernel.
struct BindingTarget {
    const Signature& signature;
    const DriverKernel& driver;

    /// Returns whether some arguments are left to set(): slices that start inside their buffer, and
    /// ImageBuffers for images.
    [[nodiscard]] bool check_and_set(const Context& context, std::span<const Argument> arguments) const;

    void set(std::size_t index, std::size_t size, const void* value) const;
    void set(std::size_t index, cl_mem memory) const { set(index, sizeof(cl_mem), &memory); }
};

}  // namespace clkit::detail
