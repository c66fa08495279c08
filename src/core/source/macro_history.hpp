// What a macro may mean at some line of a program whose conditions only the compiler can evaluate.
//
// Where a macro may have one of several definitions, each of its `#define`s and `#undef`s is followed by a
// marker: a macro that holds that definition's number. A condition on markers then lets the compiler choose
// among expansions that were all made beforehand.
#pragma once

#include "core/source/macro_expansion.hpp"
#include "core/source/source_lines.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

struct PossibleExpansion {
    std::string condition;  ///< For an `#if`. Exactly one expansion's condition holds.
    MacroTokens tokens;
};

/// The macros that expansions have depended on.
struct MacroUse {
    std::set<std::string> consulted;
    /// These had several definitions. Their markers come too late for the pass that finds that out.
    std::set<std::string> marked;

    friend bool operator==(const MacroUse&, const MacroUse&) = default;
};

class MacroHistory {
public:
    explicit MacroHistory(MacroUse& use) : use_{use} {}

    /// For a macro that is defined before the text starts. `text` is what follows the name in a `#define`.
    void predefine(const std::string& name, std::string_view text);

    /// Takes the text's next line, and returns the lines that must follow it to keep the markers right.
    std::string follow(const SourceLine& line);

    /// For conditionals that do not go through follow().
    void enter_branch() { open_branches_.push_back(++branch_count_); }
    void leave_branch();

    /// Whether `text` has `word`, or names a macro that may lead to it.
    [[nodiscard]] bool may_reach(std::string_view text, std::string_view word) const;

    /// @throws BuildError if there are too many.
    std::vector<PossibleExpansion> expansions(std::string_view text);

private:
    /// Nothing stands for an undefined macro.
    using Text = std::optional<std::string>;
    /// A text and its number. Number 0 is what the macro is at the start.
    using Meaning = std::map<Text, std::size_t>::const_iterator;

    struct Change {
        Meaning meaning;
        std::size_t branch;
    };

    struct Macro {
        std::map<Text, std::size_t> meanings;
        std::vector<Change> changes;
        /// After a `pop_macro`, any of its meanings may be back.
        bool was_restored = false;
    };

    Macro& macro_named(const std::string& name);
    std::string change(const std::string& name, const Text& text);
    std::string follow_pragma(std::string_view operand);
    [[nodiscard]] std::vector<Meaning> possible_meanings(const Macro& macro) const;

    MacroUse& use_;
    std::map<std::string, Macro> macros_;
    /// In rising order. Branch 0 is the text outside all conditionals.
    std::vector<std::size_t> open_branches_{0};
    std::size_t branch_count_ = 0;
};

}  // namespace clkit::detail
