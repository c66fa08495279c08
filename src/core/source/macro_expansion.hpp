// C's macro expansion, for text that clkit must read as the compiler will.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

constexpr std::string_view has_include_operator = "__has_include";

struct MacroToken {
    std::string text;
    bool follows_space = false;
    /// It names a macro and came out of that macro, so it is never expanded.
    bool is_painted = false;
};

using MacroTokens = std::vector<MacroToken>;

/// Takes text without comments.
MacroTokens macro_tokens(std::string_view text);

/// With one space wherever there were blanks.
std::string spelling_of(std::span<const MacroToken> tokens);

/// What follows a macro's name in its `#define`, or nothing for a name that is no macro.
using MacroLookup = std::function<std::optional<std::string_view>(const std::string& name)>;

/// Leaves the operands of `defined` and of `__has_include(<name>)` alone. The result is empty if a call does
/// not fit its macro, or if all replacements together take more than `max_bytes`.
MacroTokens expand_macros(std::string_view text, const MacroLookup& lookup,
                          std::size_t max_bytes = std::size_t{1} << 20);

}  // namespace clkit::detail
