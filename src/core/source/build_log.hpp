// Reading the messages in a compiler's log.
#pragma once

#include <clkit/core/diagnostic.hpp>

#include <string_view>
#include <vector>

namespace clkit::detail {

/// What comes before the first message is the driver's report of its progress, and is left out.
std::vector<Diagnostic> parse_build_log(std::string_view log);

}  // namespace clkit::detail
