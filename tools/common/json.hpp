// The JSON that commands print.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace clkit::tool {

/// Members keep their order. Measurements are floats, and as doubles 0.1 would print as 0.10000000149011612.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, float>;

inline constexpr int json_on_one_line = -1;

/// With a line end. A file's name need not be UTF-8, so a byte that is not becomes a replacement character.
inline std::string json_text(const Json& value, int indent = json_on_one_line) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace clkit::tool
