// A compiler's log, mapped back through a text of several stretches, and compared with a table of every line.
#include "fuzz.hpp"

#include "core/source/expanded_source.hpp"

namespace {

constexpr std::string_view marker = "<kernel>:";
/// Stands for the marker in the input.
constexpr char marker_shorthand = '@';

struct Location {
    std::string file;
    std::size_t line = 0;  ///< 0 before the first file.
};

/// `locations` has an entry for each line of the text, from 1. Later lines belong to the last file.
std::string expected_log(std::string_view log, const std::vector<Location>& locations) {
    std::string expected;
    while (!log.empty()) {
        const std::string_view rest = log.starts_with(marker) ? log.substr(marker.size()) : "";
        const std::string number{rest.substr(0, rest.find_first_not_of("0123456789"))};
        const std::size_t line = std::strtoull(number.c_str(), nullptr, 10);
        const std::size_t known = std::min(line, locations.size() - 1);
        const auto& [file, line_in_file] = locations[known];
        const bool is_mapped = line_in_file != 0 && line <= UINT32_MAX;
        expected +=
            is_mapped ? file + ':' + std::to_string(line_in_file + line - known) : std::string(1, log[0]);
        log.remove_prefix(is_mapped ? marker.size() + number.size() : 1);
    }
    return expected;
}

}  // namespace

void fuzz::run(std::string_view input) {
    clkit::detail::ExpandedSource source;
    std::vector<Location> locations(2);
    for (unsigned stretches = take_byte(input) % 8; stretches > 0; --stretches) {
        const std::string file{take_until(input, '\0')};
        std::size_t line = take_byte(input) + 1;
        source.continue_at(file, line);
        for (unsigned count = take_byte(input) % 16; count > 0; --count) {
            source.append("code\n");
            locations.push_back({file, line++});
        }
        locations.push_back({file, line});  // The next directive, or the end of the text.
    }
    std::string log;
    for (const char character : input) {
        log += character == marker_shorthand ? marker : std::string_view{&character, 1};
    }
    require(source.locate(log, marker) == expected_log(log, locations), "only line numbers are changed");
}
