#include "core/source/source_lines.hpp"

#include "core/support/text.hpp"

#include <algorithm>

namespace clkit::detail {
namespace {

/// Only comments and strings can hold more than ASCII, so a question mark serves for the rest.
std::string narrowed_utf16(std::string_view units, bool little_endian) {
    constexpr unsigned char last_ascii = 0x7F;
    std::string narrow;
    for (; units.size() >= 2; units.remove_prefix(2)) {
        const char low = units[little_endian ? 0 : 1];
        const char high = units[little_endian ? 1 : 0];
        narrow += high == 0 && static_cast<unsigned char>(low) <= last_ascii ? low : '?';
    }
    return narrow;
}

constexpr std::string_view line_splice = "\\\n";

/// Consumes `token` if it comes next, even with its characters on spliced lines.
bool take_token(std::string_view& rest, std::string_view token) {
    std::string_view after = rest;
    for (; !token.empty() && after.starts_with(token.front()); token.remove_prefix(1)) {
        after.remove_prefix(1);
        while (token.size() > 1 && after.starts_with(line_splice)) {
            after.remove_prefix(line_splice.size());
        }
    }
    rest = token.empty() ? after : rest;
    return token.empty();
}

struct LineCode {
    std::string text;  ///< With a space for each comment.
    bool ends_in_comment;
};

LineCode take_line(std::string_view& rest) {
    enum class Inside { code, line_comment, block_comment, literal };
    Inside inside = Inside::code;
    char quote = 0;
    std::string code;
    const auto take = [&](std::string_view token) { return take_token(rest, token); };
    while (!rest.empty() && (inside == Inside::block_comment || !take("\n"))) {
        if (rest.starts_with(line_splice)) {
            rest.remove_prefix(line_splice.size());
            continue;
        }
        if (inside == Inside::code && take("//")) {
            inside = Inside::line_comment;
        } else if (inside == Inside::code && take("/*")) {
            inside = Inside::block_comment;
        } else if (inside == Inside::block_comment && take("*/")) {
            inside = Inside::code;
            code += ' ';
        } else if (inside == Inside::literal && take("\\\\")) {
            code += "\\\\";
        } else if (inside == Inside::literal && take(std::string{'\\', quote})) {
            code += {'\\', quote};
        } else {
            const char next = rest.front();
            rest.remove_prefix(1);
            if (inside == Inside::code || inside == Inside::literal) {
                code += next;
            }
            if (inside == Inside::code && (next == '"' || next == '\'')) {
                inside = Inside::literal;
                quote = next;
            } else if (inside == Inside::literal && next == quote) {
                inside = Inside::code;
            }
        }
    }
    return {code, inside == Inside::block_comment};
}

/// X in `#ifndef X` and `#if !defined(X)`.
std::string tested_absent(const SourceLine& line) {
    if (line.directive == "ifndef") {
        return line.operand;
    }
    constexpr std::string_view negation = "!defined";
    std::string test = line.operand;
    std::erase_if(test,
                  [](char character) { return character == ' ' || character == '(' || character == ')'; });
    return line.directive == "if" && test.starts_with(negation) ? test.substr(negation.size()) : "";
}

}  // namespace

std::string normalized(std::string_view source) {
    constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
    constexpr std::string_view little_endian_mark = "\xFF\xFE";
    constexpr std::string_view big_endian_mark = "\xFE\xFF";
    if (source.starts_with(little_endian_mark) || source.starts_with(big_endian_mark)) {
        return normalized(
            narrowed_utf16(source.substr(big_endian_mark.size()), source.starts_with(little_endian_mark)));
    }
    source.remove_prefix(source.starts_with(utf8_mark) ? utf8_mark.size() : 0);
    std::string text;
    text.reserve(source.size() + 1);
    char previous = 0;
    for (const char character : source) {
        // A null would end the source early for some drivers.
        if (character != '\0' && (character != '\n' || previous != '\r')) {
            text += character == '\r' ? '\n' : character;
        }
        previous = character;
    }
    // The extra line keeps a final backslash from swallowing whatever follows the file.
    return text.append(text.ends_with('\n') ? "" : "\n").append(text.ends_with("\\\n") ? "\n" : "");
}

std::vector<SourceLine> split_lines(std::string_view source) {
    std::vector<SourceLine> lines;
    for (std::size_t number = 1; !source.empty();) {
        const std::string_view start = source;
        const LineCode taken = take_line(source);
        const std::string_view code = trimmed(taken.text);
        SourceLine& line = lines.emplace_back();
        line.text = start.substr(0, start.size() - source.size());
        line.number = number;
        line.code = code;
        line.ends_in_comment = taken.ends_in_comment;
        if (code.starts_with('#')) {
            const std::string_view words = trimmed(code.substr(1));
            line.directive = leading_identifier(words);
            line.operand = trimmed(words.substr(line.directive.size()));
        }
        number += static_cast<std::size_t>(std::ranges::count(line.text, '\n'));
    }
    return lines;
}

std::string guard_macro(std::span<const SourceLine> lines) {
    std::string macro;
    bool is_defined = false;
    int depth = 0;
    for (const SourceLine& line : lines) {
        if (line.code.empty() || line.is_pragma_once()) {
            continue;
        }
        if (depth == 0) {
            if (!macro.empty() || (macro = tested_absent(line)).empty()) {
                return {};
            }
        } else if ((depth == 1 && line.continues_conditional()) ||
                   (!is_defined && line.directive == "include")) {
            return {};
        }
        is_defined = is_defined ||
                     (depth == 1 && line.directive == "define" && leading_identifier(line.operand) == macro);
        depth += (line.opens_conditional() ? 1 : 0) - (line.closes_conditional() ? 1 : 0);
    }
    return is_defined ? macro : "";
}

}  // namespace clkit::detail
