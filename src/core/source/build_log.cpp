#include "core/source/build_log.hpp"

#include <clkit/core/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <set>
#include <utility>

namespace clkit {
namespace detail {
namespace {

constexpr std::array<std::pair<std::string_view, Severity>, 4> severity_labels{{
    {"fatal error: ", Severity::error},
    {"error: ", Severity::error},
    {"warning: ", Severity::warning},
    {"note: ", Severity::note},
}};

// Each of these takes something from the start of `text`, or leaves it as it is.

bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

std::optional<Severity> take_severity(std::string_view& text) {
    for (const auto& [label, severity] : severity_labels) {
        if (take_prefix(text, label)) {
            return severity;
        }
    }
    return std::nullopt;
}

/// Takes `:12`.
std::optional<std::size_t> take_coordinate(std::string_view& text) {
    if (!text.starts_with(':')) {
        return std::nullopt;
    }
    std::size_t number = 0;
    const auto [end, failure] = std::from_chars(text.data() + 1, text.data() + text.size(), number);
    if (failure != std::errc{}) {
        return std::nullopt;
    }
    text = text.substr(static_cast<std::size_t>(end - text.data()));
    return number;
}

/// Takes `file:1:2: `. Within a macro, PoCL writes `file:1:2 <Spelling=file:3:4>: `.
std::optional<Diagnostic> take_location(std::string_view& text) {
    constexpr auto npos = std::string_view::npos;
    for (std::size_t colon = text.find(':'); colon != npos; colon = text.find(':', colon + 1)) {
        std::string_view rest = text.substr(colon);
        const std::optional<std::size_t> line = take_coordinate(rest);
        const std::optional<std::size_t> column = take_coordinate(rest);
        if (const std::size_t end = rest.find(">: "); rest.starts_with(" <Spelling=") && end != npos) {
            rest.remove_prefix(end + 1);
        }
        if (line && column && take_prefix(rest, ": ")) {
            const std::string_view file = std::exchange(text, rest).substr(0, colon);
            // LLVM writes `<unknown>:0:0` for no location.
            return *line == 0 ? Diagnostic{} : Diagnostic{std::string{file}, *line, *column};
        }
    }
    return std::nullopt;
}

/// Clang puts the severity after the location, and PoCL puts it before.
std::optional<Diagnostic> parse_message(std::string_view line) {
    std::optional<Severity> severity = take_severity(line);
    Diagnostic diagnostic = take_location(line).value_or(Diagnostic{});
    if (!severity) {
        severity = take_severity(line);
    }
    if (!severity) {
        return std::nullopt;
    }
    diagnostic.severity = *severity;
    diagnostic.message = line;
    return diagnostic;
}

}  // namespace

std::vector<Diagnostic> parse_build_log(std::string_view log) {
    std::vector<Diagnostic> diagnostics;
    std::set<std::string_view> warnings;
    while (!log.empty()) {
        const std::string_view line = log.substr(0, log.find_first_of("\r\n"));
        log.remove_prefix(std::min(line.size() + 1, log.size()));
        // PoCL logs each warning twice.
        if (line.empty() || (line.starts_with("warning: ") && !warnings.insert(line).second)) {
            continue;
        }
        if (std::optional<Diagnostic> diagnostic = parse_message(line)) {
            diagnostics.push_back(std::move(*diagnostic));
        } else if (!diagnostics.empty()) {
            diagnostics.back().details.append(line).append("\n");
        }
    }
    return diagnostics;
}

}  // namespace detail

std::vector<Diagnostic> BuildError::diagnostics() const {
    return detail::parse_build_log(log());
}

std::string_view to_string(Severity severity) noexcept {
    return severity == Severity::note ? "note" : severity == Severity::warning ? "warning" : "error";
}

std::string to_string(const Diagnostic& diagnostic) {
    const std::string location =
        diagnostic.line == 0 ? ""
                             : fmt::format("{}:{}:{}: ", diagnostic.file, diagnostic.line, diagnostic.column);
    return fmt::format("{}{}: {}", location, to_string(diagnostic.severity), diagnostic.message);
}

}  // namespace clkit
