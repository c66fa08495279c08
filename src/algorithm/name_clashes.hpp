// Keeping the names of a user's preamble apart from those of the built-in kernels that follow it in one
// program.
#pragma once

#include <string>
#include <string_view>

namespace clkit::detail {

/// Preprocessor lines to put around all of the user's text.
struct NameFence {
    /// Gives other names to the functions and types that the built-in kernels have too.
    std::string opening;
    /// Takes those names back, and ends the user's macros.
    std::string closing;

    void add(std::string_view preamble);
};

}  // namespace clkit::detail
