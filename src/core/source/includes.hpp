// Resolving `#include` before the driver sees the source, because drivers' `-I` is unreliable.
#pragma once

#include "core/source/expanded_source.hpp"
#include "core/source/source_file.hpp"

#include <filesystem>
#include <span>

namespace clkit::detail {

/// Appends `root` with every include inlined. Conditions are left to the compiler, so a missing file or a
/// cycle becomes an `#error` in place, which counts only where the compiler reaches it.
/// @throws BuildError above max_source_bytes.
void expand_includes(const SourceFile& root, std::span<const std::filesystem::path> folders,
                     ExpandedSource& output);

}  // namespace clkit::detail
