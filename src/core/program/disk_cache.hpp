// A folder of files, named by their keys, whose total size is bounded. Processes may share it. It only saves
// time, so none of its failures is an error.
#pragma once

#include <clkit/core/context.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace clkit::detail {

std::optional<std::string> load_cached(const ContextOptions& options, const std::string& key);

/// Makes room by removing the entries that were used longest ago.
void store_cached(const ContextOptions& options, const std::string& key, std::string_view contents);

}  // namespace clkit::detail
