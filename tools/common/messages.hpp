// Telling the user what went wrong.
#pragma once

#include "common/status.hpp"

#include <string>
#include <string_view>

namespace clkit::tool {

/// Where a message of the library advises a C++ function, this advises the tool's option.
std::string with_option_names(std::string message);

/// The same as a whole line that names the tool, for the standard error.
std::string error_line(std::string_view message);

/// Returns `status`, unless the standard output could not be written, which it reports.
Status flush_output(Status status);

}  // namespace clkit::tool
