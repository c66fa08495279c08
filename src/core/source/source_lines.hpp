// Splitting OpenCL C into lines and recognising its preprocessor directives, without evaluating them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

/// One line as the preprocessor sees it: backslashes and block comments carry it over line ends.
struct SourceLine {
    std::string_view text;  ///< With its line ends.
    std::size_t number = 0;
    std::string code;              ///< Without comments, splices and the blanks around it.
    bool ends_in_comment = false;  ///< The text ends before a block comment does.
    std::string directive;         ///< Such as "include", or empty.
    std::string operand;           ///< What follows the directive, without comments.

    [[nodiscard]] bool opens_conditional() const { return directive.starts_with("if"); }
    [[nodiscard]] bool continues_conditional() const { return directive.starts_with("el"); }
    [[nodiscard]] bool closes_conditional() const { return directive == "endif"; }
    [[nodiscard]] bool is_pragma_once() const { return directive == "pragma" && operand == "once"; }
};

/// UTF-8 without a byte order mark, in which every line ends with one line feed. Takes UTF-16 with a mark
/// too.
std::string normalized(std::string_view source);

/// Takes normalized text.
std::vector<SourceLine> split_lines(std::string_view source);

/// The macro of an include guard that encloses all the code and is defined before any include, or nothing.
std::string guard_macro(std::span<const SourceLine> lines);

}  // namespace clkit::detail
