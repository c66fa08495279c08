#include "core/source/macro_expansion.hpp"

#include "core/source/expanded_source.hpp"
#include "core/support/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

namespace clkit::detail {
namespace {

constexpr int max_argument_depth = 200;

std::size_t macro_token_length(std::string_view text) {
    if (std::isdigit(static_cast<unsigned char>(text.front())) != 0) {
        const auto is_in_number = [](char next) { return is_identifier_character(next) || next == '.'; };
        return static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_number) - text.begin());
    }
    if (const std::string_view identifier = leading_identifier(text); !identifier.empty()) {
        return identifier.size();
    }
    if (text.front() == '"' || text.front() == '\'') {
        for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
            if (text[at] == text.front()) {
                return at + 1;
            }
        }
    }
    constexpr std::array<std::string_view, 11> operators{"...", "->", "##", "&&", "||", "<<",
                                                         ">>",  "<=", ">=", "==", "!="};
    const auto found =
        std::ranges::find_if(operators, [&](std::string_view sign) { return text.starts_with(sign); });
    return found != operators.end() ? found->size() : 1;
}

struct MacroDefinition {
    explicit MacroDefinition(std::string_view text) : takes_arguments{text.starts_with('(')} {
        const std::size_t body_start = takes_arguments ? text.find(')') + 1 : 0;
        bool follows_name = false;
        for (const MacroToken& token : macro_tokens(text.substr(0, body_start))) {
            is_variadic = is_variadic || token.text == "...";
            // In `rest...`, the further arguments have a name of their own.
            if (token.text == "..." && !follows_name) {
                parameters.emplace_back("__VA_ARGS__");
            }
            follows_name = is_identifier(token.text);
            if (follows_name) {
                parameters.push_back(token.text);
            }
        }
        body = macro_tokens(text.substr(body_start));
    }

    bool takes_arguments;
    bool is_variadic = false;
    std::vector<std::string> parameters;
    MacroTokens body;
};

bool ends_with_tokens(const MacroTokens& tokens, std::initializer_list<std::string_view> ending) {
    return tokens.size() >= ending.size() &&
           std::ranges::equal(std::span{tokens}.last(ending.size()), ending, {}, &MacroToken::text);
}

class MacroExpander {
public:
    struct Failure {};

    MacroExpander(const MacroLookup& lookup, std::size_t max_bytes)
        : lookup_{lookup}, max_bytes_{max_bytes} {}

    MacroTokens expand(const MacroTokens& tokens, int depth) {
        if (depth > max_argument_depth) {
            throw Failure{};
        }
        Input input{{"", {tokens.rbegin(), tokens.rend()}}};
        MacroTokens output;
        bool is_in_header_name = false;
        while (peek(input) != nullptr) {
            MacroToken token = take(input);
            is_in_header_name = ends_with_tokens(output, {has_include_operator, "(", "<"}) ||
                                (is_in_header_name && token.text != ">");
            const bool is_literal =
                token.is_painted || is_in_header_name || token.text == has_include_operator ||
                ends_with_tokens(output, {"defined"}) || ends_with_tokens(output, {"defined", "("});
            const std::optional<std::string_view> text = is_literal ? std::nullopt : lookup_(token.text);
            if (!text || (text->starts_with('(') && (peek(input) == nullptr || peek(input)->text != "("))) {
                output.push_back(std::move(token));
                continue;
            }
            const MacroDefinition macro{*text};
            MacroTokens replacement = substitute(macro, take_arguments(macro, input), depth);
            if (!replacement.empty()) {
                replacement.front().follows_space = token.follows_space;
            }
            active_.insert(token.text);
            input.push_back({token.text, {replacement.rbegin(), replacement.rend()}});
        }
        return output;
    }

private:
    /// What is left to read of one macro's replacement, with the next token last.
    struct Replacement {
        std::string macro;
        MacroTokens rest;
    };
    using Input = std::vector<Replacement>;

    const MacroToken* peek(Input& input) {
        while (!input.empty() && input.back().rest.empty()) {
            active_.erase(input.back().macro);
            input.pop_back();
        }
        return input.empty() ? nullptr : &input.back().rest.back();
    }

    MacroToken take(Input& input) {
        if (peek(input) == nullptr) {
            throw Failure{};
        }
        MacroToken token = std::move(input.back().rest.back());
        input.back().rest.pop_back();
        token.is_painted = token.is_painted || active_.contains(token.text);
        return token;
    }

    std::vector<MacroTokens> take_arguments(const MacroDefinition& macro, Input& input) {
        if (!macro.takes_arguments) {
            return {};
        }
        take(input);
        std::vector<MacroTokens> arguments(1);
        int depth = 0;
        for (MacroToken token = take(input); depth > 0 || token.text != ")"; token = take(input)) {
            depth += (token.text == "(" ? 1 : 0) - (token.text == ")" ? 1 : 0);
            const bool takes_the_rest = macro.is_variadic && arguments.size() == macro.parameters.size();
            if (token.text == "," && depth == 0 && !takes_the_rest) {
                arguments.emplace_back();
            } else {
                arguments.back().push_back(std::move(token));
            }
        }
        if (macro.is_variadic && arguments.size() < macro.parameters.size()) {
            arguments.emplace_back();
        }
        if (arguments.size() != std::max<std::size_t>(macro.parameters.size(), 1)) {
            throw Failure{};
        }
        return arguments;
    }

    MacroTokens substitute(const MacroDefinition& macro, const std::vector<MacroTokens>& arguments,
                           int depth) {
        const MacroTokens& body = macro.body;
        const auto is_paste = [&](std::size_t at) { return at < body.size() && body[at].text == "##"; };
        const auto argument_at = [&](std::size_t at) -> const MacroTokens* {
            const auto found = at < body.size() ? std::ranges::find(macro.parameters, body[at].text)
                                                : macro.parameters.end();
            return found != macro.parameters.end() ? &arguments[found - macro.parameters.begin()] : nullptr;
        };
        MacroTokens result;
        for (std::size_t at = 0; at < body.size(); ++at) {
            if (is_paste(at)) {
                continue;
            }
            // `, ## __VA_ARGS__` pastes nothing.
            const bool joins_previous = !result.empty() && is_paste(at - 1) && result.back().text != ",";
            const bool follows_space = body[at].follows_space;
            MacroTokens piece{body[at]};
            if (body[at].text == "#" && argument_at(at + 1) != nullptr) {
                piece = {{string_literal(spelling_of(*argument_at(++at)))}};
            } else if (const MacroTokens* argument = argument_at(at)) {
                piece = joins_previous || is_paste(at + 1) ? *argument : expand(*argument, depth + 1);
            }
            // An empty argument stays as an empty token until the pasting is done.
            piece.resize(std::max<std::size_t>(piece.size(), 1));
            piece.front().follows_space = follows_space;
            count_bytes(piece);
            if (joins_previous) {
                result.back() = {result.back().text + piece.front().text, result.back().follows_space};
            }
            result.insert(result.end(), piece.begin() + (joins_previous ? 1 : 0), piece.end());
        }
        std::erase_if(result, [](const MacroToken& token) { return token.text.empty(); });
        return result;
    }

    void count_bytes(const MacroTokens& tokens) {
        for (const MacroToken& token : tokens) {
            if ((replaced_bytes_ += sizeof token + token.text.size()) > max_bytes_) {
                throw Failure{};
            }
        }
    }

    const MacroLookup& lookup_;
    std::size_t max_bytes_;
    /// The macros whose replacements are being read.
    std::set<std::string> active_;
    std::size_t replaced_bytes_ = 0;
};

}  // namespace

MacroTokens macro_tokens(std::string_view text) {
    MacroTokens tokens;
    for (std::string_view rest = trimmed(text); !rest.empty();) {
        const std::size_t length = macro_token_length(rest);
        tokens.push_back({std::string{rest.substr(0, length)}, rest.data() != text.data()});
        text = rest.substr(length);
        rest = trimmed(text);
    }
    return tokens;
}

std::string spelling_of(std::span<const MacroToken> tokens) {
    std::string text;
    for (const MacroToken& token : tokens) {
        text.append(token.follows_space && !text.empty() ? " " : "").append(token.text);
    }
    return text;
}

MacroTokens expand_macros(std::string_view text, const MacroLookup& lookup, std::size_t max_bytes) {
    try {
        return MacroExpander{lookup, max_bytes}.expand(macro_tokens(text), 0);
    } catch (const MacroExpander::Failure&) {
        return {};
    }
}

}  // namespace clkit::detail
