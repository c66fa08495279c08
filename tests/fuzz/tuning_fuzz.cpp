// A tuning file, as it is and after a valid start. It is refused, or else it survives being rewritten.
#include "fuzz.hpp"

#include <clkit/core/error.hpp>

#include "core/format/tuning_format.hpp"

#include <sstream>

namespace {

using namespace clkit::detail;

/// One to four whole numbers with blanks between them, as a stream reads them.
std::optional<Numbers> expected_numbers(const std::string& value) {
    if (value.empty() || value.find_first_not_of("0123456789 \t") != std::string::npos) {
        return std::nullopt;
    }
    std::istringstream words{value};
    Numbers numbers{};
    for (std::size_t& number : numbers) {
        if (!words.eof()) {
            words >> number;
        }
    }
    return words.eof() && !words.fail() ? std::optional{numbers} : std::nullopt;
}

void check(std::string_view text) {
    TuningText tuning;
    try {
        tuning = parse_tuning(text);
    } catch (const clkit::Error& error) {
        const std::string_view cause = error.what();
        fuzz::require(cause.starts_with("line ") || cause.starts_with("it "), "a refusal gives the position");
        return;
    }
    fuzz::require(parse_tuning(format_tuning(tuning)) == tuning, "rewriting loses nothing");
    for (const auto& [name, value] : tuning.settings) {
        const std::optional<Numbers> numbers = parse_numbers(value);
        fuzz::require(numbers == expected_numbers(value), "a value has the numbers that it shows");
        fuzz::require(!numbers || parse_numbers(format_numbers(*numbers)) == numbers,
                      "numbers survive rewriting");
    }
}

}  // namespace

void fuzz::run(std::string_view input) {
    check(input);
    check("clkit-tuning 1\ndevice = Abacus\npath = cpu\n" + std::string{input});
}
