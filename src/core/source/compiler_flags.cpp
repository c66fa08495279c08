#include "core/source/compiler_flags.hpp"

#include "core/support/text.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

constexpr std::string_view flag_blanks = " \t\r\n";

std::string_view take_blanks(std::string_view& rest) {
    const std::string_view blanks = rest.substr(0, rest.find_first_not_of(flag_blanks));
    rest.remove_prefix(blanks.size());
    return blanks;
}

/// A single quote can also be an apostrophe in a path, or start a character in a macro.
bool opens_quote(std::string_view word, std::string_view rest) {
    const bool is_shell_quote = rest.starts_with("'\"") || rest.starts_with("'<") ||
                                (rest.starts_with('\'') && (word.empty() || word == "-I"));
    return (rest.starts_with('"') || is_shell_quote) && rest.find(rest.front(), 1) != std::string_view::npos;
}

std::string take_flag_word(std::string_view& rest, bool& is_quoted) {
    std::string word;
    char quote = 0;
    for (; !rest.empty(); rest.remove_prefix(1)) {
        if (quote == 0 && flag_blanks.find(rest.front()) != std::string_view::npos) {
            break;
        }
        // Any other backslash belongs to a path on Windows.
        if (quote != '\'' && (rest.starts_with("\\\"") || rest.starts_with("\\ "))) {
            rest.remove_prefix(1);
            word += rest.front();
            is_quoted = true;
        } else if (quote == 0 ? opens_quote(word, rest) : rest.front() == quote) {
            quote = quote == 0 ? rest.front() : '\0';
            is_quoted = true;
        } else {
            word += rest.front();
        }
    }
    return word;
}

bool has_operand_next(std::string_view rest) {
    take_blanks(rest);
    return !rest.empty() && (!rest.starts_with('-') || rest.starts_with("- "));
}

void read_definition(std::string_view definition, CompilerFlag& flag) {
    const std::string_view head = definition.substr(0, definition.find('='));
    flag.name = leading_identifier(head);
    flag.parameters = head.substr(flag.name.size());
    flag.value = head.size() == definition.size() ? "1" : definition.substr(head.size() + 1);
}

}  // namespace

std::vector<CompilerFlag> split_flags(std::string_view flags) {
    constexpr std::size_t option_length = 2;
    std::vector<CompilerFlag> split;
    while (!flags.empty()) {
        const std::string_view start = flags;
        CompilerFlag& flag = split.emplace_back();
        take_blanks(flags);
        std::string word = take_flag_word(flags, flag.is_quoted);
        if ((word == "-I" || word == "-D") && has_operand_next(flags)) {
            take_blanks(flags);
            word += take_flag_word(flags, flag.is_quoted);
        }
        if (word.starts_with("-I") && word.size() > option_length) {
            flag.kind = CompilerFlag::Kind::include_folder;
            flag.value = word.substr(option_length);
            while (has_operand_next(flags)) {
                flag.value += take_blanks(flags);
                flag.value += take_flag_word(flags, flag.is_quoted);
            }
        } else if (word.starts_with("-D")) {
            flag.kind = CompilerFlag::Kind::define;
            read_definition(std::string_view{word}.substr(option_length), flag);
        } else if (word.starts_with("-include") || word.starts_with("--include") ||
                   word.starts_with("-imacros") || word.starts_with("--imacros")) {
            flag.kind = CompilerFlag::Kind::forced_include;
        }
        flag.spelling = start.substr(0, start.size() - flags.size());
    }
    return split;
}

}  // namespace clkit::detail
