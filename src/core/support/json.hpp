// Text as a JSON string.
#pragma once

#include <string>
#include <string_view>

namespace clkit::detail {

/// In quotes. A byte that is not part of valid UTF-8 becomes a replacement character.
std::string json_string(std::string_view text);

}  // namespace clkit::detail
