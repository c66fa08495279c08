// The private memory of one work-item, for drivers that need to know it and do not tell.
#pragma once

#include "core/source/definitions.hpp"

#include <string_view>

namespace clkit::detail {

/// At least the bytes of the private arrays that `kernel` and its functions declare. It is infinite if the
/// source does not show an array's length.
[[nodiscard]] double private_array_bytes(const Definitions& definitions, std::string_view kernel);

}  // namespace clkit::detail
