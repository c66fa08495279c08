// What the measuring steps print.
#pragma once

#include <clkit/image/measurement.hpp>

#include <string>
#include <string_view>

namespace clkit::tool {

/// One line of JSON.
std::string measurement_line(std::string_view file, const Measurement& measurement);

}  // namespace clkit::tool
