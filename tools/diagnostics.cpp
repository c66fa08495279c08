#include "diagnostics.hpp"

#include "values.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>
#include <set>
#include <utility>

namespace clkit::tool {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::array<std::string_view, 4> severities{"fatal error: ", "error: ", "warning: ", "note: "};

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> option_names{{
    {"BuildOptions::include_folder", "-I"},
    {"LoadOptions::max_pixels", "--max-pixels"},
    {"rounded_up()", "--round-up"},
    {"local() to the range", "--local"},
}};

/// Where the digits that start at `at` end; `npos` if there are none.
std::size_t after_digits(std::string_view text, std::size_t at) {
    const std::size_t end = text.find_first_not_of("0123456789", at);
    return end != at ? end : npos;
}

struct Located {
    std::string_view location;
    std::string_view message;
};

/// Splits `file:1:2: message`. Within a macro, PoCL writes `file:1:2 <Spelling=file:3:4>: message`.
std::optional<Located> split_location(std::string_view line) {
    for (std::size_t colon = line.find(':'); colon != npos; colon = line.find(':', colon + 1)) {
        const std::size_t line_end = after_digits(line, colon + 1);
        const std::size_t end =
            line_end != npos && line[line_end] == ':' ? after_digits(line, line_end + 1) : npos;
        // Remarks about no place at all have line 0.
        if (end == npos || line[colon + 1] == '0') {
            continue;
        }
        const std::string_view rest = line.substr(end);
        const std::string_view separator = rest.starts_with(" <Spelling=") ? ">: " : ": ";
        if (const std::size_t at = rest.find(separator); at != npos && (at == 0 || separator != ": ")) {
            return Located{line.substr(0, end), rest.substr(at + separator.size())};
        }
    }
    return std::nullopt;
}

/// PoCL puts the severity before the location.
std::string_view leading_severity(std::string_view line) {
    for (const std::string_view severity : severities) {
        if (line.starts_with(severity)) {
            return severity;
        }
    }
    return {};
}

}  // namespace

Diagnostics read_build_log(std::string_view log) {
    Diagnostics diagnostics;
    std::set<std::string> seen;
    for (const std::string_view line : split(log, '\n')) {
        const std::string_view severity = leading_severity(line);
        if (const std::optional<Located> located = split_location(line.substr(severity.size()))) {
            const std::string message =
                fmt::format("{}: {}{}\n", located->location, severity, located->message);
            // PoCL logs each warning twice.
            if (severity.empty() || seen.insert(message).second) {
                diagnostics.text += message;
                diagnostics.located += message;
            }
        } else if (!line.empty()) {
            diagnostics.text.append(line).append("\n");
        }
    }
    return diagnostics;
}

std::string with_option_names(std::string message) {
    for (const auto& [function, option] : option_names) {
        for (auto at = message.find(function); at != npos; at = message.find(function, at)) {
            message.replace(at, function.size(), option);
        }
    }
    return message;
}

}  // namespace clkit::tool
