// One text for the driver, and the way back from its lines to those of the files that it was made of.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clkit::detail {

class ExpandedSource {
public:
    /// Takes whole lines.
    void append(std::string_view lines);

    /// The next line appended is line `number` of `file`.
    void continue_at(const std::string& file, std::size_t number);

    /// The text has an include that only the driver can resolve, such as `#include_next`.
    void leave_include() noexcept { leaves_includes_ = true; }
    [[nodiscard]] bool leaves_includes() const noexcept { return leaves_includes_; }

    [[nodiscard]] const std::string& text() const noexcept { return text_; }

    /// The user's compiler flags, without those whose work the text has taken over.
    [[nodiscard]] const std::string& flags() const noexcept { return flags_; }
    void add_flag(std::string_view flag) { flags_ += flag; }

    [[nodiscard]] bool has_file(std::string_view file) const;

    /// A compiler's log with the original files and lines, also from a driver that ignores `#line`, and
    /// instead puts `marker` before a line number of the whole text.
    [[nodiscard]] std::string locate(std::string_view log, std::string_view marker) const;

private:
    struct Stretch {
        std::size_t first_line;
        std::string file;
        std::size_t first_line_in_file;
    };

    std::string text_;
    std::string flags_;
    std::size_t line_count_ = 0;
    bool leaves_includes_ = false;
    std::vector<Stretch> stretches_;
};

/// A string literal of OpenCL C.
std::string string_literal(std::string_view text);

}  // namespace clkit::detail
