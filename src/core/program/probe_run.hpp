// Asking the compiler about a program, through a small kernel that writes the answers.
#pragma once

#include <clkit/core/context.hpp>

#include <cstddef>
#include <span>
#include <string>

namespace clkit::detail {

/// Builds `source` and runs one work-item of its kernel `clkit_probe`, which fills the buffer that it takes.
/// False if the source does not compile.
bool run_probe(const Context& context, const std::string& source, const std::string& flags,
               std::span<std::byte> answers);

}  // namespace clkit::detail
