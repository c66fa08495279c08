// A step of `clkit filter`. Parsing opens no file and no device.
#include "fuzz.hpp"

#include "common/status.hpp"
#include "filter/steps.hpp"

#include <array>

void fuzz::run(std::string_view input) {
    using namespace clkit::tool;
    // The first byte chooses the name, or else leaves it to the input.
    const std::size_t index = take_byte(input);
    const std::string name{index < all_steps().size() ? all_steps()[index].syntax.name : ""};
    const std::array steps{name + std::string{take_until(input, '\0')}};
    try {
        require(parse_steps(steps).stage_count() == 1, "a step is one stage");
    } catch (const UsageError& error) {
        const std::string_view message = error.what();
        require(message.starts_with("There is no step '") || (message.starts_with("Step '" + steps[0]) &&
                                                              message.find("Usage: ") != std::string::npos),
                "a refusal quotes the step, and shows its usage");
    }
}
