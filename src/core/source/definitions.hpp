// A program's macros, functions, types and variables, and which of them a kernel can reach.
//
// Conditions are not evaluated, so a name may have several definitions, and all of them count.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

using TokenList = std::vector<std::string>;

struct Definition {
    enum class Kind { macro, function, type, variable, prototype };

    Kind kind = Kind::macro;
    TokenList words;  ///< All its tokens. A macro's start after its name.

    [[nodiscard]] bool has(std::string_view word) const;
};

using DefinitionList = std::vector<const Definition*>;

[[nodiscard]] bool is_assembly(std::string_view word);

/// Splits tokens at file scope into definitions. Tokens that end none are dropped.
[[nodiscard]] std::vector<Definition> split_definitions(const TokenList& words);

class Definitions {
public:
    /// Takes a program with its includes in place. The library's own headers are left out.
    Definitions(std::string_view text, std::string_view flags);
    Definitions(const Definitions&) = delete;
    Definitions& operator=(const Definitions&) = delete;

    [[nodiscard]] DefinitionList all() const;
    [[nodiscard]] DefinitionList named(std::string_view name) const;

    /// All that `function` may use, and itself. Where macros hide the structure, that is the whole program.
    [[nodiscard]] DefinitionList reach(std::string_view function) const;

    /// The macros that `words` may expand, directly or through others.
    [[nodiscard]] DefinitionList macros_in(const TokenList& words) const;

    /// The macros that are used at file scope, where they may define anything.
    [[nodiscard]] const DefinitionList& file_scope_macros() const noexcept { return file_scope_macros_; }

private:
    void add_macro(std::string_view text);
    void add_code(const TokenList& code);
    [[nodiscard]] DefinitionList closure(DefinitionList roots, bool only_macros) const;

    std::vector<Definition> definitions_;
    std::multimap<std::string, std::size_t, std::less<>> by_name_;
    DefinitionList file_scope_macros_;
    /// These have macros at file scope that expand to functions, whose names are then unknown.
    DefinitionList generators_;
    bool braces_match_ = true;
};

}  // namespace clkit::detail
