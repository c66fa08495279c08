// The code that a compiler sees once its preprocessor is done.
#pragma once

#include "core/source/source_lines.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// The number of `#if`, `#elif` and `#else` lines.
std::size_t count_branches(std::span<const SourceLine> lines);

/// Only the compiler can evaluate conditions. This program has the directives of `lines`, and a kernel
/// `clkit_probe` that writes a `uint` for each branch, which is 1 if the branch is taken.
std::string branch_probe_source(std::span<const SourceLine> lines);

/// The tokens of the branches that are `taken`, with macros expanded. Empty if they cannot be known, as when
/// the driver is left to include a file.
std::vector<std::string> active_code(std::span<const SourceLine> lines, std::span<const std::uint32_t> taken,
                                     std::string_view flags);

}  // namespace clkit::detail
