// The environment variables that override a context's options.
#pragma once

#include <clkit/core/context.hpp>

namespace clkit::detail {

/// `options` with the environment applied and the default folders filled in.
ContextOptions with_environment(ContextOptions options);

}  // namespace clkit::detail
