#include "core/source/definitions.hpp"

#include "core/source/compiler_flags.hpp"
#include "core/source/macro_expansion.hpp"
#include "core/source/source_lines.hpp"
#include "core/support/text.hpp"

#include <algorithm>
#include <set>

namespace clkit::detail {
namespace {

void append_words(std::string_view code, TokenList& words) {
    for (MacroToken& token : macro_tokens(code)) {
        words.push_back(std::move(token.text));
    }
}

int brace_change(std::string_view word) {
    return (word == "{" ? 1 : 0) - (word == "}" ? 1 : 0);
}

/// The words outside all brackets, with the brackets themselves, and without attributes.
TokenList outline_of(std::span<const std::string> words) {
    TokenList outline;
    int depth = 0;
    for (const std::string& word : words) {
        depth -= word == ")" || word == "]" || word == "}" ? 1 : 0;
        if (depth == 0) {
            outline.push_back(word);
        }
        depth += word == "(" || word == "[" || word == "{" ? 1 : 0;
        constexpr std::size_t attribute_length = 3;
        if (outline.size() >= attribute_length && outline.back() == ")" &&
            outline[outline.size() - attribute_length] == "__attribute__") {
            outline.resize(outline.size() - attribute_length);
        }
    }
    return outline;
}

/// The names in an outline that come just before one of `signs`.
TokenList names_before(const TokenList& outline, std::initializer_list<std::string_view> signs) {
    TokenList names;
    for (std::size_t at = 1; at < outline.size(); ++at) {
        if (is_identifier(outline[at - 1]) && std::ranges::find(signs, outline[at]) != signs.end()) {
            names.push_back(outline[at - 1]);
        }
    }
    return names;
}

Definition::Kind kind_of_outline(const TokenList& outline) {
    const auto has = [&](std::string_view word) { return std::ranges::find(outline, word) != outline.end(); };
    const bool is_tagged = has("struct") || has("union") || has("enum");
    constexpr std::size_t forward_declaration_length = 3;
    if (has("typedef")) {
        return Definition::Kind::type;
    }
    if (has("=")) {
        return Definition::Kind::variable;
    }
    if (outline.back() == "}") {
        const auto body = std::ranges::find(outline, "{");
        const bool follows_tag = std::any_of(
            body - std::min<std::ptrdiff_t>(2, body - outline.begin()), body,
            [](const std::string& word) { return word == "struct" || word == "union" || word == "enum"; });
        return follows_tag ? Definition::Kind::type : Definition::Kind::function;
    }
    const std::string_view last = outline.size() > 1 ? outline[outline.size() - 2] : std::string_view{")"};
    if (last == ")") {
        return Definition::Kind::prototype;
    }
    return is_tagged && (last == "}" || outline.size() == forward_declaration_length)
               ? Definition::Kind::type
               : Definition::Kind::variable;
}

TokenList names_of(const Definition& definition) {
    const TokenList outline = outline_of(definition.words);
    switch (definition.kind) {
        case Definition::Kind::function: return names_before(outline, {"("});
        case Definition::Kind::prototype: return {};
        default: return names_before(outline, {"{", "[", "=", ",", ";"});
    }
}

bool is_library_line_mark(const SourceLine& line) {
    return line.operand.find(" \"clkit/") != std::string::npos;
}

}  // namespace

bool Definition::has(std::string_view word) const {
    return std::ranges::find(words, word) != words.end();
}

bool is_assembly(std::string_view word) {
    return is_one_of(word, {"asm", "__asm", "__asm__"});
}

std::vector<Definition> split_definitions(const TokenList& words) {
    std::vector<Definition> definitions;
    auto start = words.begin();
    int depth = 0;
    for (auto word = words.begin(); word != words.end(); ++word) {
        depth += brace_change(*word);
        if (depth != 0 || (*word != ";" && *word != "}")) {
            continue;
        }
        const TokenList outline = outline_of({start, word + 1});
        const Definition::Kind kind = outline.empty() ? Definition::Kind::function : kind_of_outline(outline);
        if (*word == ";" || kind == Definition::Kind::function) {
            definitions.push_back({kind, {start, word + 1}});
            start = word + 1;
        }
    }
    return definitions;
}

Definitions::Definitions(std::string_view text, std::string_view flags) {
    for (const CompilerFlag& flag : split_flags(flags)) {
        if (flag.kind == CompilerFlag::Kind::define) {
            add_macro(flag.name + flag.parameters + ' ' + flag.value);
        }
    }
    TokenList code;
    bool is_in_library = false;
    for (const SourceLine& line : split_lines(text)) {
        is_in_library = line.directive == "line" ? is_library_line_mark(line) : is_in_library;
        if (is_in_library) {
            continue;
        }
        if (line.directive == "define") {
            add_macro(line.operand);
        } else if (line.directive.empty()) {
            append_words(line.code, code);
        }
    }
    add_code(code);
}

void Definitions::add_macro(std::string_view text) {
    const std::string_view name = leading_identifier(text);
    by_name_.emplace(name, definitions_.size());
    append_words(text.substr(name.size()), definitions_.emplace_back().words);
}

void Definitions::add_code(const TokenList& code) {
    // What follows the last definition, such as a macro that defines kernels, becomes one more.
    TokenList ended = code;
    ended.insert(ended.end(), {"(", ")", ";"});
    std::size_t words_taken = 0;
    const std::size_t first = definitions_.size();
    for (Definition& definition : split_definitions(ended)) {
        for (const std::string& name : names_of(definition)) {
            by_name_.emplace(name, definitions_.size());
        }
        words_taken += definition.words.size();
        definitions_.push_back(std::move(definition));
    }
    braces_match_ = words_taken == ended.size();
    if (!braces_match_) {
        definitions_.push_back({Definition::Kind::function,
                                {ended.begin() + static_cast<std::ptrdiff_t>(words_taken), ended.end()}});
    }

    for (const Definition& definition : std::span{definitions_}.subspan(first)) {
        const DefinitionList macros = macros_in(outline_of(definition.words));
        file_scope_macros_.insert(file_scope_macros_.end(), macros.begin(), macros.end());
        const bool has_macro_for_name =
            definition.kind == Definition::Kind::function && !macros_in(names_of(definition)).empty();
        if (has_macro_for_name ||
            std::ranges::any_of(macros, [](const Definition* macro) { return macro->has("{"); })) {
            generators_.push_back(&definition);
        }
    }
}

DefinitionList Definitions::all() const {
    DefinitionList list(definitions_.size());
    std::ranges::transform(definitions_, list.begin(),
                           [](const Definition& definition) { return &definition; });
    return list;
}

DefinitionList Definitions::named(std::string_view name) const {
    DefinitionList list;
    for (auto [at, end] = by_name_.equal_range(name); at != end; ++at) {
        list.push_back(&definitions_[at->second]);
    }
    return list;
}

DefinitionList Definitions::closure(DefinitionList roots, bool only_macros) const {
    std::set<const Definition*> seen{roots.begin(), roots.end()};
    for (std::size_t next = 0; next < roots.size(); ++next) {
        for (const std::string& word : roots[next]->words) {
            for (const Definition* used : named(word)) {
                if ((!only_macros || used->kind == Definition::Kind::macro) && seen.insert(used).second) {
                    roots.push_back(used);
                }
            }
        }
    }
    return roots;
}

DefinitionList Definitions::macros_in(const TokenList& words) const {
    const Definition user{Definition::Kind::macro, words};
    DefinitionList macros = closure({&user}, true);
    macros.erase(macros.begin());
    return macros;
}

DefinitionList Definitions::reach(std::string_view function) const {
    DefinitionList roots = named(function);
    if (!braces_match_ ||
        std::ranges::find(roots, Definition::Kind::function, &Definition::kind) == roots.end()) {
        return all();
    }
    std::ranges::copy_if(generators_, std::back_inserter(roots), [own = roots](const Definition* generator) {
        return std::ranges::find(own, generator) == own.end();
    });
    const DefinitionList reached = closure(roots, false);
    const bool pastes_names =
        std::ranges::any_of(reached, [](const Definition* used) { return used->has("##"); });
    return pastes_names ? all() : reached;
}

}  // namespace clkit::detail
