/// @file
/// A compiler's messages, in one form for every driver.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace clkit {

/// How serious a Diagnostic is.
enum class Severity {
    note,     ///< Explains the message before it.
    warning,  ///< Does not stop the build.
    error,    ///< Stops the build.
};

/// One message of a build's log. Later releases may add members.
struct Diagnostic {
    std::string file;        ///< Empty if the message has no location.
    std::size_t line = 0;    ///< From 1, or 0 if the message has no location.
    std::size_t column = 0;  ///< From 1, or 0 if the message has no location.
    Severity severity = Severity::error;
    std::string message;
    /// The log's whole lines from here to the next message, such as the source's line and a caret.
    std::string details;
};

/// The enumerator's name.
[[nodiscard]] std::string_view to_string(Severity severity) noexcept;

/// `file:line:column: severity: message`, the form that editors follow. It has no details and no line end.
[[nodiscard]] std::string to_string(const Diagnostic& diagnostic);

}  // namespace clkit
