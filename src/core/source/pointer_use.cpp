#include "core/source/pointer_use.hpp"

#include "core/driver/type_names.hpp"
#include "core/support/text.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

bool is_type_qualifier(std::string_view word) {
    return is_one_of(word, {"const", "volatile", "restrict", "__restrict", "__restrict__", "global",
                            "__global", "unsigned", "signed", "typedef"});
}

bool is_global(std::string_view word) {
    return is_one_of(word, {"global", "__global"});
}

std::size_t builtin_alignment(std::string_view type) {
    return parse_type(type.starts_with("atomic_") ? type.substr(type.find('_') + 1) : type).size;
}

/// Follows one typedef or macro to built-in types.
std::size_t named_alignment(const Definitions& definitions, const std::string& type) {
    std::size_t alignment = builtin_alignment(type);
    for (const Definition* definition : definitions.named(type)) {
        for (const std::string& word : definition->words) {
            if (word != type && word != ";" && !is_type_qualifier(word)) {
                const std::size_t own = builtin_alignment(word);
                alignment = std::max(alignment, own != 0 ? own : max_type_alignment);
            }
        }
    }
    return alignment != 0 ? alignment : max_type_alignment;
}

/// The names before a `*`, which spell a type unless it multiplies.
struct Pointee {
    std::size_t alignment = max_type_alignment;  ///< 1 if such a pointer cannot lead into a buffer.
    bool is_surely_a_type = false;
};

Pointee pointee_before(const Definitions& definitions, const TokenList& words, std::size_t star) {
    Pointee pointee;
    bool has_type = false;
    for (std::size_t at = star; at > 0 && is_identifier(words[at - 1]); --at) {
        const std::string& word = words[at - 1];
        if (is_one_of(word, {"local", "__local", "private", "__private", "constant", "__constant"})) {
            return {.alignment = 1};
        }
        if (!has_type) {
            has_type = !is_type_qualifier(word);
            // A bare `unsigned` is an int.
            pointee.alignment = has_type ? named_alignment(definitions, word) : sizeof(int);
        }
        const auto names_global = [](const Definition* named) {
            return named->kind != Definition::Kind::function && std::ranges::any_of(named->words, is_global);
        };
        pointee.is_surely_a_type |= is_global(word) || word == "void" || builtin_alignment(word) != 0 ||
                                    std::ranges::any_of(definitions.named(word), names_global);
    }
    return pointee;
}

/// A cast may hide behind a typedef or a macro, and compilers convert to any declared pointer without one.
std::size_t alignment_in(const Definitions& definitions, const Definition& definition,
                         const TokenList& spared_parameters) {
    const TokenList& words = definition.words;
    const bool names_pointer = definition.kind == Definition::Kind::type && !definition.has("{");
    const auto body = std::ranges::find(words, "{");
    std::size_t alignment = 1;
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (is_assembly(words[at]) || words[at].starts_with("vloada_") || words[at].starts_with("vstorea_")) {
            return max_type_alignment;
        }
        if (words[at] != "*") {
            continue;
        }
        const auto next = std::find_if_not(words.begin() + static_cast<std::ptrdiff_t>(at) + 1, words.end(),
                                           is_type_qualifier);
        const bool is_cast = next == words.end() || *next == ")" || names_pointer;
        const bool is_spared = next < body && std::ranges::count(spared_parameters, *next) != 0;
        const Pointee pointee = pointee_before(definitions, words, at);
        if (is_cast || (pointee.is_surely_a_type && !is_spared)) {
            alignment = std::max(alignment, pointee.alignment);
        }
    }
    return alignment;
}

/// Whether each use of `name` from `begin` on is an element whose address is not taken.
bool is_only_indexed(const std::string& name, TokenList::const_iterator begin, const TokenList& words) {
    for (auto at = std::find(begin, words.end(), name); at != words.end();
         at = std::find(at + 1, words.end(), name)) {
        const auto follows = [&](std::string_view word) { return at != words.begin() && at[-1] == word; };
        const bool is_member = follows(".") || follows("->");
        const bool is_element = follows("*") || (at + 1 != words.end() && at[1] == "[");
        const auto before = std::find_if(std::make_reverse_iterator(at), words.rend(),
                                         [](const std::string& word) { return word != "(" && word != "*"; });
        if (!is_member && (!is_element || (before != words.rend() && *before == "&"))) {
            return false;
        }
    }
    return true;
}

TokenList indexed_parameters(const Definitions& definitions, const Definition& kernel) {
    const DefinitionList macros = definitions.macros_in(kernel.words);
    if (std::ranges::any_of(macros,
                            [](const Definition* macro) { return macro->has("&") || macro->has("##"); })) {
        return {};
    }
    TokenList names;
    const auto body = std::ranges::find(kernel.words, "{");
    for (auto at = kernel.words.begin(); at + 1 < body; ++at) {
        const auto is_indexed_in = [&](const Definition* macro) {
            return is_only_indexed(*at, macro->words.begin(), macro->words);
        };
        if (is_identifier(*at) && is_one_of(at[1], {",", ")"}) && is_only_indexed(*at, body, kernel.words) &&
            std::ranges::all_of(macros, is_indexed_in)) {
            names.push_back(*at);
        }
    }
    return names;
}

}  // namespace

PointerUse find_pointer_use(const Definitions& definitions, std::string_view kernel) {
    const DefinitionList named = definitions.named(kernel);
    const Definition* own =
        named.size() == 1 && named.front()->kind == Definition::Kind::function ? named.front() : nullptr;
    PointerUse use{
        .alignment = 1,
        .indexed_parameters = own != nullptr ? indexed_parameters(definitions, *own) : TokenList{}};
    for (const Definition* definition : definitions.reach(kernel)) {
        const TokenList& spared = definition == own ? use.indexed_parameters : TokenList{};
        use.alignment = std::max(use.alignment, alignment_in(definitions, *definition, spared));
    }
    return use;
}

}  // namespace clkit::detail
