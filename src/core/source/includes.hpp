// Resolving `#include` before the driver sees the source, because drivers' `-I` is unreliable.
#pragma once

#include "core/source/expanded_source.hpp"
#include "core/source/source_file.hpp"

#include <filesystem>
#include <span>
#include <string_view>

namespace clkit::detail {

/// Appends `root` with every include inlined and every `__has_include` answered. Conditions are left to the
/// compiler, so a missing file or a cycle becomes an `#error` in place, which counts only where the compiler
/// reaches it. `output` may start with `#define`s. The folders of `-I` flags are searched after `folders`.
/// @throws BuildError above max_source_bytes.
void expand_includes(const SourceFile& root, std::span<const std::filesystem::path> folders,
                     ExpandedSource& output, std::string_view flags = {});

}  // namespace clkit::detail
