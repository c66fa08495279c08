// The flags that bear on includes: `-I` and `-D`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

struct CompilerFlag {
    enum class Kind {
        include_folder,
        define,
        forced_include,  ///< `-include` or `-imacros`, whose file only the driver reads.
        other
    };

    Kind kind = Kind::other;
    std::string_view spelling;  ///< As it was given, with the blanks before it.
    std::string value;          ///< The folder or the macro's text, without quotes.
    std::string name;           ///< Of the macro.
    std::string parameters;     ///< Of a function-like macro, with their parentheses.
    bool is_quoted = false;
};

/// Quotes and backslashes keep words together, as in a shell. A folder with spaces needs neither, since it
/// runs up to the next flag. The result points into `flags`.
std::vector<CompilerFlag> split_flags(std::string_view flags);

}  // namespace clkit::detail
