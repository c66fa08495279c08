// What the measuring steps print.
#pragma once

#include <clkit/image/statistics.hpp>

#include <string>
#include <string_view>
#include <variant>

namespace clkit::tool {

using Measurement = std::variant<ChannelStatistics, Histogram>;

/// One line of JSON.
std::string measurement_line(std::string_view file, const Measurement& measurement);

}  // namespace clkit::tool
