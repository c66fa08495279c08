#include "core/source/expanded_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace clkit::detail {

void ExpandedSource::append(std::string_view lines) {
    text_ += lines;
    line_count_ += static_cast<std::size_t>(std::ranges::count(lines, '\n'));
}

void ExpandedSource::continue_at(const std::string& file, std::size_t number) {
    append(fmt::format("#line {} {}\n", number, string_literal(file)));
    stretches_.push_back({line_count_ + 1, file, number});
}

bool ExpandedSource::has_file(std::string_view file) const {
    return std::ranges::find(stretches_, file, &Stretch::file) != stretches_.end();
}

std::string ExpandedSource::locate(std::string_view log, std::string_view marker) const {
    std::string located;
    for (std::size_t at = log.find(marker); at != std::string_view::npos; at = log.find(marker)) {
        located += log.substr(0, at);
        log.remove_prefix(at + marker.size());
        std::uint32_t line = 0;
        const char* const end = std::from_chars(log.data(), log.data() + log.size(), line).ptr;
        const auto next = std::ranges::upper_bound(stretches_, line, {}, &Stretch::first_line);
        if (next == stretches_.begin()) {
            located += marker;
        } else {
            const Stretch& stretch = *std::prev(next);
            located +=
                fmt::format("{}:{}", stretch.file, stretch.first_line_in_file + line - stretch.first_line);
            log.remove_prefix(static_cast<std::size_t>(end - log.data()));
        }
    }
    return located.append(log);
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char character : text) {
        if (character == '"' || character == '\\') {
            literal += '\\';
        }
        literal += character == '\n' || character == '\r' ? ' ' : character;
    }
    return literal + '"';
}

}  // namespace clkit::detail
