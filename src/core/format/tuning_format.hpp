// The text of a tuning file, which docs/tuning.md defines. Nothing here touches a device or the disk.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace clkit::detail {

constexpr std::size_t tuning_version = 1;
constexpr std::size_t max_tuning_bytes = std::size_t{64} << 10;

struct TuningText {
    /// Of a file with a later version nothing else is read.
    std::size_t version = tuning_version;
    std::string device;
    std::string path;
    /// Values stay text, so that those of another release survive being rewritten.
    std::map<std::string, std::string, std::less<>> settings;

    friend bool operator==(const TuningText&, const TuningText&) = default;
};

/// @throws Error whose message is only the cause, such as "line 3 has no '='".
TuningText parse_tuning(std::string_view text);

/// Takes values that are trimmed and have no control characters, as parse_tuning() gives them.
std::string format_tuning(const TuningText& tuning);

/// The value of a setting. Those that need fewer numbers end in zeros.
using Numbers = std::array<std::size_t, 4>;

/// Nothing unless `value` is one to four whole numbers.
std::optional<Numbers> parse_numbers(std::string_view value);
std::string format_numbers(const Numbers& numbers);

}  // namespace clkit::detail
