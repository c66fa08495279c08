// Telling the user what went wrong.
#pragma once

#include <string>
#include <string_view>

namespace clkit::tool {

/// Where a message of the library advises a C++ function, this advises the tool's option.
std::string with_option_names(std::string message);

/// The same as a whole line that names the tool, for the standard error.
std::string error_line(std::string_view message);

}  // namespace clkit::tool
