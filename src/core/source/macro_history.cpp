#include "core/source/macro_history.hpp"

#include <clkit/core/error.hpp>

#include "core/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr std::size_t max_expansions = 4096;

std::string marker_of(std::string_view macro) {
    return fmt::format("CLKIT_DEFINITION_{}", macro);
}

}  // namespace

void MacroHistory::predefine(const std::string& name, std::string_view text) {
    Macro& macro = macros_[name];
    macro.meanings = {{std::string{text}, 0}};
    macro.changes = {{macro.meanings.begin(), 0}};
}

std::string MacroHistory::follow(const SourceLine& line) {
    if (line.continues_conditional() || line.closes_conditional()) {
        leave_branch();
    }
    if (line.opens_conditional() || line.continues_conditional()) {
        enter_branch();
    }
    if (line.directive == "define" || line.directive == "undef") {
        const std::string name{leading_identifier(line.operand)};
        return change(name, line.directive == "define" ? Text{line.operand.substr(name.size())} : Text{});
    }
    return line.directive == "pragma" ? follow_pragma(line.operand) : "";
}

void MacroHistory::leave_branch() {
    open_branches_.resize(std::max<std::size_t>(open_branches_.size() - 1, 1));
}

MacroHistory::Macro& MacroHistory::macro_named(const std::string& name) {
    Macro& macro = macros_[name];
    if (macro.changes.empty()) {
        macro.changes.push_back({macro.meanings.emplace(Text{}, 0).first, 0});
    }
    return macro;
}

std::string MacroHistory::change(const std::string& name, const Text& text) {
    Macro& macro = macro_named(name);
    const Meaning meaning = macro.meanings.try_emplace(text, macro.meanings.size()).first;
    macro.changes.push_back({meaning, open_branches_.back()});
    return use_.marked.contains(name)
               ? fmt::format("#undef {0}\n#define {0} {1}\n", marker_of(name), meaning->second)
               : "";
}

std::string MacroHistory::follow_pragma(std::string_view operand) {
    const std::string_view pragma = leading_identifier(operand);
    if (pragma != "push_macro" && pragma != "pop_macro") {
        return {};
    }
    const std::string name{leading_identifier(operand.substr(operand.find('"') + 1))};
    macro_named(name).was_restored |= pragma == "pop_macro";
    return use_.marked.contains(name) ? fmt::format("#pragma {}(\"{}\")\n", pragma, marker_of(name)) : "";
}

std::vector<MacroHistory::Meaning> MacroHistory::possible_meanings(const Macro& macro) const {
    std::vector<Meaning> meanings;
    std::set<std::size_t> numbers;
    for (auto latest = macro.changes.rbegin(); latest != macro.changes.rend(); ++latest) {
        if (numbers.insert(latest->meaning->second).second) {
            meanings.push_back(latest->meaning);
        }
        // To get here, the compiler must have seen a change in a branch that is still open.
        if (!macro.was_restored && std::ranges::binary_search(open_branches_, latest->branch)) {
            break;
        }
    }
    return meanings;
}

bool MacroHistory::may_reach(std::string_view text, std::string_view word) const {
    std::set<std::string> visited;
    for (std::vector<std::string_view> pending{text}; !pending.empty();) {
        const MacroTokens tokens = macro_tokens(pending.back());
        pending.pop_back();
        for (const MacroToken& token : tokens) {
            if (token.text == word) {
                return true;
            }
            const auto macro = macros_.find(token.text);
            if (macro != macros_.end() && visited.insert(token.text).second) {
                for (const Meaning meaning : possible_meanings(macro->second)) {
                    if (const Text& definition = meaning->first) {
                        pending.emplace_back(*definition);
                    }
                }
            }
        }
    }
    return false;
}

std::vector<PossibleExpansion> MacroHistory::expansions(std::string_view text) {
    // A depth-first search: each choice is between the meanings of a macro that the choices before it led to.
    struct Choice {
        std::string name;
        std::vector<Meaning> untried;  ///< The last one is being tried.
        bool is_forced;
    };
    std::vector<Choice> choices;
    const MacroLookup lookup = [&](const std::string& name) -> std::optional<std::string_view> {
        const auto macro = macros_.find(name);
        if (macro == macros_.end()) {
            return std::nullopt;
        }
        auto choice = std::ranges::find(choices, name, &Choice::name);
        if (choice == choices.end()) {
            const std::vector<Meaning> meanings = possible_meanings(macro->second);
            choice = choices.insert(choice, {name, meanings, meanings.size() == 1});
        }
        return choice->untried.back()->first;
    };

    std::vector<PossibleExpansion> found;
    do {
        if (found.size() == max_expansions) {
            throw BuildError{fmt::format(
                "Cannot tell which file '{}' names: conditions give its macros more than {} combinations",
                text, max_expansions)};
        }
        MacroTokens tokens = expand_macros(text, lookup);
        std::vector<std::string> tests;
        for (const Choice& choice : choices) {
            use_.consulted.insert(choice.name);
            if (!choice.is_forced) {
                use_.marked.insert(choice.name);
                tests.push_back(
                    fmt::format("{} == {}", marker_of(choice.name), choice.untried.back()->second));
            }
        }
        found.push_back({tests.empty() ? "1" : fmt::to_string(fmt::join(tests, " && ")), std::move(tokens)});
        while (!choices.empty() && choices.back().untried.size() == 1) {
            choices.pop_back();
        }
        if (!choices.empty()) {
            choices.back().untried.pop_back();
        }
    } while (!choices.empty());
    return found;
}

}  // namespace clkit::detail
