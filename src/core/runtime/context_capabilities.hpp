// A context's capabilities, for code that needs no more of its state.
#pragma once

#include <clkit/core/context.hpp>

#include "core/driver/capabilities.hpp"

namespace clkit::detail {

const Capabilities& capabilities(const Context& context) noexcept;

}  // namespace clkit::detail
