#include "core/format/tuning_format.hpp"

#include <clkit/core/error.hpp>

#include "core/support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <span>

namespace clkit::detail {
namespace {

constexpr std::string_view tuning_magic = "clkit-tuning ";

/// Removes the part before the first of `ends` from `text`, and that end too.
std::string_view take_until(std::string_view& text, std::string_view ends) {
    const std::string_view part = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

std::optional<std::size_t> whole_number(std::string_view text) {
    std::size_t number = 0;
    const char* const end = text.data() + text.size();
    const auto [rest, failure] = std::from_chars(text.data(), end, number);
    return failure == std::errc{} && rest == end ? std::optional{number} : std::nullopt;
}

std::size_t parse_tuning_version(std::string_view line) {
    const std::size_t version = line.starts_with(tuning_magic)
                                    ? whole_number(trimmed(line.substr(tuning_magic.size()))).value_or(0)
                                    : 0;
    if (version == 0) {
        throw Error{"it does not start with 'clkit-tuning' and a version"};
    }
    return version;
}

void add_tuning_entry(TuningText& tuning, std::string_view line, std::size_t number) {
    const auto refuse = [number](std::string_view reason) {
        throw Error{fmt::format("line {} {}", number, reason)};
    };
    if (std::ranges::any_of(line, [](unsigned char byte) { return byte < ' ' && byte != '\t'; })) {
        refuse("has a control character");
    }
    if (line.find('=') == std::string_view::npos) {
        refuse("has no '='");
    }
    const std::string_view name = trimmed(take_until(line, "="));
    if (name.empty() ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") != std::string_view::npos) {
        refuse("does not start with a name of small letters, digits, '_' and '.'");
    }
    if (!tuning.settings.emplace(name, trimmed(line)).second) {
        refuse(fmt::format("repeats '{}'", name));
    }
}

std::string take_tuning_entry(TuningText& tuning, const std::string& name) {
    auto entry = tuning.settings.extract(name);
    if (entry.empty()) {
        throw Error{fmt::format("it has no '{}' line", name)};
    }
    return std::move(entry.mapped());
}

}  // namespace

TuningText parse_tuning(std::string_view text) {
    if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    TuningText tuning;
    tuning.version = parse_tuning_version(take_until(text, "\n"));
    if (tuning.version > tuning_version) {
        return tuning;
    }
    for (std::size_t number = 2; !text.empty(); ++number) {
        const std::string_view line = trimmed(take_until(text, "\n"));
        if (!line.empty() && !line.starts_with('#')) {
            add_tuning_entry(tuning, line, number);
        }
    }
    tuning.device = take_tuning_entry(tuning, "device");
    tuning.path = take_tuning_entry(tuning, "path");
    return tuning;
}

std::string format_tuning(const TuningText& tuning) {
    std::string text = fmt::format("{}{}\ndevice = {}\npath = {}\n\n", tuning_magic, tuning.version,
                                   tuning.device, tuning.path);
    for (const auto& [name, value] : tuning.settings) {
        text += fmt::format("{} = {}\n", name, value);
    }
    return text;
}

std::optional<Numbers> parse_numbers(std::string_view value) {
    Numbers numbers{};
    for (std::size_t& number : numbers) {
        const std::optional<std::size_t> parsed = whole_number(take_until(value, " \t"));
        if (!parsed) {
            break;
        }
        number = *parsed;
        if ((value = trimmed(value)).empty()) {
            return numbers;
        }
    }
    return std::nullopt;
}

std::string format_numbers(const Numbers& numbers) {
    std::span<const std::size_t> shown{numbers};
    while (shown.size() > 1 && shown.back() == 0) {
        shown = shown.first(shown.size() - 1);
    }
    return fmt::to_string(fmt::join(shown, " "));
}

}  // namespace clkit::detail
