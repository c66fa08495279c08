// Compiling a user's file.
#pragma once

#include <clkit/core/program.hpp>

#include <optional>
#include <string>
#include <vector>

namespace clkit::tool {

struct CompilerOptions {
    std::vector<std::string> defines;
    std::vector<std::string> include_folders;
    std::vector<std::string> flags;

    /// @throws UsageError if the library refuses one.
    [[nodiscard]] BuildOptions build_options() const;
};

/// Prints the compiler's errors and warnings. Gives nothing if the build fails.
std::optional<Program> compile(const Context& context, const std::string& source,
                               const BuildOptions& options);

}  // namespace clkit::tool
