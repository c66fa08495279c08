// Finding out what a kernel's typedefs and structs are. Drivers report only their names, so the device is
// asked.
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/signature.hpp"

#include <span>
#include <string>

namespace clkit::detail {

/// Fills in the parameters whose type is unknown, and the kind of a typedef of an image or a sampler. That
/// takes a second build of `source`, and only then. A type that the compiler cannot measure, such as an
/// incomplete struct, stays unknown.
void resolve_named_types(const Context& context, const std::string& source, const std::string& flags,
                         std::span<Signature> signatures);

}  // namespace clkit::detail
